"""Where the sources and the cache are, in a clone and in an installed package."""

import os
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parents[2]
"""The folder that holds meson.build and vectors/. Installed, it is the package itself."""

IS_CLONE = (SOURCES / "pyproject.toml").exists()
PACKAGE = SOURCES / "python" / "kemrank" if IS_CLONE else SOURCES

_FOLDERS = (
    "cli",
    "cores",
    "manifest",
    "tunings",
    "codegen",
    "model",
    "reports",
    "include",
    "common",
    "polymul",
    "schemes",
    "harness",
    "peers",
    "wasm",
    "hardware",
    "cross",
    "vectors",
)
_MADE = {"__pycache__", "node_modules", "modules", "cjs"}


def package_files() -> dict[str, Path]:
    """Every file of the installed package, by its path there."""
    found = {path.name: path for path in PACKAGE.iterdir() if path.is_file()}
    found |= {name: SOURCES / name for name in ("meson.build", "meson.options", "LICENSE")}
    for folder in _FOLDERS:
        for path in (SOURCES / folder).rglob("*"):
            if path.is_file() and _MADE.isdisjoint(path.relative_to(SOURCES).parts):
                found[path.relative_to(SOURCES).as_posix()] = path
    return dict(sorted(found.items()))


def cache() -> Path:
    """The folder for builds and modelled figures. Deleting it loses no results."""
    if chosen := os.environ.get("KEMRANK_CACHE"):
        folder = Path(chosen).absolute()
    elif IS_CLONE:
        folder = SOURCES / ".kemrank"
    else:
        usual = Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache")
        folder = Path(os.environ.get("XDG_CACHE_HOME") or usual) / "kemrank"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
