"""Turns code with the NIST interface into a file that can be checked and timed."""

import hashlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kemrank.cli.builds.builder import OPTIMISATION
from kemrank.cli.builds.toolchain import Toolchain
from kemrank.cli.builds.tools import run_step, tool_environment
from kemrank.cli.setup import paths
from kemrank.reports.results import PEER_PREFIX, Peer

GLUE = paths.SOURCES / "peers"
HEADERS = ("-I.", "-idirafter", str(GLUE / "include"))

# Each object binds its own symbols, so equal names do not clash and no call takes a detour.
_BINDING = () if sys.platform == "darwin" else ("-Wl,-Bsymbolic,-z,defs,-z,noexecstack",)


@dataclass(frozen=True)
class Form:
    """The kind of file that `link` makes."""

    suffix: str
    arguments: tuple[str, ...]
    compiling: tuple[str, ...] = ()
    """The flags that its objects need."""


SHARED = Form(".so", ("-shared", *_BINDING), ("-fPIC", "-fvisibility=hidden"))
"""For the harness to load."""


def peer_id(set_name: str, name: str) -> str:
    return f"{set_name}/{PEER_PREFIX}{name}/own"


@dataclass(frozen=True)
class Guest:
    """A peer's implementation of one set, ready to load."""

    set: str
    name: str
    file: Path
    version: str
    flags: str
    pinned: bool
    """Whether it is one of --peers. If not, a suite file names it."""
    level: int | None = None
    """Only for a set that is not ours."""
    notes: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    prepared_notes: tuple[str, ...] = ()
    """For its rows with prepared keys."""
    alias: str = ""
    """Its id, if that is a hybrid's."""

    @property
    def id(self) -> str:
        return self.alias or peer_id(self.set, self.name)

    def record(self, notes: Sequence[str]) -> Peer:
        return Peer(
            version=self.version,
            flags=self.flags,
            binary_sha256=hashlib.sha256(self.file.read_bytes()).hexdigest(),
            notes=[*self.notes, *notes],
            files=list(self.files),
        )


def link_command(
    toolchain: Toolchain, form: Form, file: Path, arguments: Sequence[str]
) -> list[str]:
    """For the folder that holds api.h, where relative paths among the arguments start."""
    return [
        *(*toolchain.cc, OPTIMISATION, *HEADERS),
        *(str(GLUE / "adapter.c"), str(GLUE / "coins.c"), *arguments),
        *(*form.compiling, *form.arguments, "-lm", "-o", str(file)),
    ]


def link(
    toolchain: Toolchain, form: Form, stem: Path, folder: Path, arguments: Sequence[str]
) -> Path:
    file = stem.with_name(stem.name + form.suffix)
    command = link_command(toolchain, form, file, arguments)
    log = paths.cache() / f"{stem.name}.log"
    run_step(f"building {stem.name}", command, folder, log, tool_environment())
    return file
