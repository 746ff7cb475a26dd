"""The user's own implementations: folders of C with the NIST interface, named in a suite file."""

import hashlib
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from kemrank.cli.builds import toolchain as toolchains
from kemrank.cli.builds.builder import OPTIMISATION
from kemrank.cli.peers.linking import Form, Guest, link, peer_id
from kemrank.errors import UsageError

_GENERATORS = ("rng.c", "randombytes.c")
_MAIN = re.compile(rb"^(int|void)\s+main\s*\(", re.MULTILINE)


@dataclass(frozen=True)
class Own:
    name: str
    set: str
    level: int | None
    """Only for a set that is not ours."""
    folder: Path
    sources: tuple[Path, ...]
    cflags: tuple[str, ...]
    prefix: str
    version: str | None

    @property
    def id(self) -> str:
        return peer_id(self.set, self.name)


def find_sources(folder: Path, patterns: list[str] | None) -> tuple[Path, ...]:
    """What the patterns match; by default the folder's code, less generators and programs."""
    if not (folder / "api.h").is_file():
        raise UsageError(f"{folder} has no api.h" if folder.is_dir() else f"{folder} is no folder")
    if patterns is None:
        found = [
            path
            for path in sorted(folder.glob("[!.]*.[csS]"))
            if path.name not in _GENERATORS and not _MAIN.search(path.read_bytes())
        ]
        if not found:
            raise UsageError(f"{folder} has no C or assembly file to build")
        return tuple(found)
    found = []
    for pattern in patterns:
        try:
            matches = sorted(path.resolve() for path in folder.glob(pattern) if path.is_file())
        except (ValueError, NotImplementedError, IndexError):
            raise UsageError(f"sources: {pattern!r} is no pattern relative to {folder}") from None
        if not matches:
            raise UsageError(f"sources: nothing in {folder} matches {pattern!r}")
        found += matches
    return tuple(dict.fromkeys(found))


def _fingerprint(own: Own) -> str:
    digest = hashlib.sha256()
    for path in [*own.sources, *sorted(own.folder.glob("*.h"))]:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return f"sources {digest.hexdigest()[:12]}"


def build(toolchain: toolchains.Toolchain, own: Own, out: Path, form: Form) -> Guest:
    """Built afresh for every run, so that no stale object is ever timed."""
    stem = out / f"{own.name}.{own.set}"
    flags = [*toolchain.cflags, *own.cflags]
    file = link(toolchain, form, stem, own.folder, [*map(str, own.sources), *flags], own.prefix)
    version = own.version or _fingerprint(own)
    shown = shlex.join([OPTIMISATION, *flags])
    return Guest(own.set, own.name, file, version, shown, pinned=False, level=own.level)
