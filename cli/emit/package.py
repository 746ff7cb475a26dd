"""Puts a header, a self-test, a Makefile and a README around a multiplier's sources."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kemrank import __version__
from kemrank.cli.builds import revision
from kemrank.cli.builds.toolchain import TRIPLET
from kemrank.cli.emit.folder import SOURCES
from kemrank.cli.emit.sources import CONFIG, Sources
from kemrank.cli.setup import paths
from kemrank.manifest.library import Backend, Ring

SELF_TEST = "selftest"


@dataclass(frozen=True)
class Multiplier:
    name: str
    """A C identifier, which starts each public name."""
    id: str
    ring: Ring
    backend: Backend
    """The one whose code it is."""
    table: str
    """The symbol of its `struct kr_multiplier`."""
    method: str


def _templates(name: str) -> dict[str, str]:
    """By the file that each gives."""
    same = {each: each for each in ("README.md", "Makefile", f"{SELF_TEST}.c")}
    return same | {f"{name}.h": "api.h", f"{name}.c": "api.c"}


def top_files(name: str) -> list[str]:
    return [*_templates(name), "LICENSE"]


def _modulus(ring: Ring) -> str:
    powers = {0: "1", 1: "x"}
    terms = sorted(ring.tail, reverse=True)
    lower = (f" {'-' if sign > 0 else '+'} {powers.get(at, f'x^{at}')}" for at, sign in terms)
    return f"x^{ring.n}{''.join(lower)}"


def _for_make(text: str) -> str:
    return text.replace("$", "$$").replace("#", r"\#")


def _for_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~]", r"\\\g<0>", " ".join(text.split()))


def texts(multiplier: Multiplier, sources: Sources, origin: str) -> dict[str, str]:
    """Every file, by its path in the folder. `origin` says where the multiplier was timed."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"make": _for_make, "markdown": _for_markdown}
    ring = multiplier.ring
    offered = {"small": ring.max_small > 0, "full": ring.needs_full}
    facts = vars(multiplier) | {
        "NAME": multiplier.name.upper(),
        "tail": ring.tail,
        "modulus": _modulus(ring),
        "products": [kind for kind, has in offered.items() if has],
        "multiply": {"small": f"{multiplier.name}_mul_small", "full": f"{multiplier.name}_mul"},
        "sources": sources,
        "flags": shlex.join(sources.flags),
        "origin": origin,
        "version": f"{__version__}, commit {revision.commit()}",
        "triplet": TRIPLET,
    }
    templates = _templates(multiplier.name) | {f"{SOURCES}/{CONFIG}": CONFIG}
    return {
        **{f: environment.get_template(f"{t}.jinja").render(facts) for f, t in templates.items()},
        **{f"{SOURCES}/{name}": text for name, text in sources.files.items()},
        "LICENSE": (paths.SOURCES / "LICENSE").read_text(encoding="utf-8"),
    }
