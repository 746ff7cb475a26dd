"""The user's own implementations: folders of C with a KEM's interface, named in a suite file."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from kemrank.cli.builds import toolchain as toolchains
from kemrank.cli.builds.builder import OPTIMISATION
from kemrank.cli.builds.tools import failure
from kemrank.cli.peers.discovery import project
from kemrank.cli.peers.discovery.files import Code, some
from kemrank.cli.peers.discovery.rivals import BrokenError
from kemrank.cli.peers.linking import Form, Guest, peer_id
from kemrank.cli.setup import paths
from kemrank.errors import UsageError

_NEEDS_FEATURES = re.compile("target specific option mismatch|(needs|requires) target feature")


@dataclass(frozen=True)
class Own:
    name: str
    set: str
    level: int | None
    """Only for a set that is not ours."""
    code: Code
    version: str | None

    @property
    def id(self) -> str:
        return peer_id(self.set, self.name)


def build(toolchain: toolchains.Toolchain, own: Own, out: Path, form: Form) -> tuple[Guest, str]:
    """The guest, and an account of what it holds. It is built afresh for every run, so that no
    stale object is ever timed."""
    stem = f"{own.name}.{own.set}"
    file = out / f"{stem}{form.suffix}"
    try:
        with TemporaryDirectory(dir=out) as scratch:
            built = project.build(toolchain, own.code, form, file, Path(scratch))
    except BrokenError as broken:
        said = [str(failure(f"building {stem}", str(broken), paths.cache() / f"{stem}.log"))]
        if _NEEDS_FEATURES.search(str(broken)) and not toolchain.cross:
            said.append('it may need cflags = "-march=native"')
        if broken.suspect:
            said.append(f"if {broken.suspect.source} is no part of it, name that in `exclude`")
        raise UsageError("; ".join(said)) from None
    except (UsageError, OSError) as error:
        raise UsageError(f"building {stem} failed: {error}") from None
    version = own.version or f"sources {built.digest[:12]}"
    flags = shlex.join([OPTIMISATION, *built.flags])
    files = tuple(built.files)
    account = f"{own.id}: its keygen is {built.keygen}, and its files are {some(files, 40)}."
    if built.broken:
        account += f" Left out, as unused and failing to compile: {some(built.broken)}."
    return Guest(own.set, own.name, file, version, flags, False, own.level, files=files), account
