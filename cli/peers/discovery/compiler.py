"""Asks the compiler what each source file includes, defines and needs."""

import hashlib
import re
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from kemrank.cli.builds.builder import OPTIMISATION
from kemrank.cli.builds.toolchain import Toolchain
from kemrank.cli.builds.tools import job_count, tool_environment
from kemrank.cli.hosts.parallel import in_parallel
from kemrank.cli.peers.discovery import symbols
from kemrank.cli.peers.discovery.files import Tree, some, tidy
from kemrank.cli.peers.linking import HEADERS
from kemrank.errors import UsageError

MOST_SOURCES = 500


@dataclass(eq=False)
class Unit:
    """A source file, compiled alone."""

    source: Path
    places: list[Path] = field(default_factory=list)
    """The folders of headers that the flags do not reach."""
    includes: set[Path] = field(default_factory=set)
    """Without the system's headers."""
    problem: str = ""
    """The compiler's output, if it failed."""
    file: Path = Path()
    digest: bytes = b""
    table: symbols.Table = field(default_factory=symbols.Table)


def word(path: Path) -> str:
    """A path that no tool takes for an option."""
    return f"./{path}" if str(path).startswith(("-", "@")) else str(path)


class Compiler:
    def __init__(
        self, toolchain: Toolchain, tree: Tree, flags: Sequence[str], scratch: Path
    ) -> None:
        self.toolchain, self.tree, self.flags, self.scratch = toolchain, tree, flags, scratch
        self.units: dict[Path, Unit] = {}
        self._numbers = count()
        self._environment = tool_environment() | {"LC_ALL": "C"}
        self._nm = self.run([*toolchain.cc, "-print-prog-name=nm"]).stdout.strip()
        named = re.findall(r"\0-I\0?(/[^\0]*)", "\0".join(["", *flags]))
        self._own_places = [*map(Path, named)]

    def run(self, command: Sequence[str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            cwd=self.tree.folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="surrogateescape",
        )

    def new_file(self, suffix: str, text: str = "") -> Path:
        file = self.scratch / f"{next(self._numbers)}{suffix}"
        file.write_text(text, errors="surrogateescape")
        return file

    def cc(
        self, source: Path, places: Iterable[Path], *options: str
    ) -> subprocess.CompletedProcess[str]:
        return self.run(
            [
                *(*self.toolchain.cc, OPTIMISATION, *HEADERS, word(source), *self.flags),
                *(f"-I{word(place)}" for place in places),
                *("-Wno-unused-command-line-argument", *options),
            ]
        )

    def scan(self, unit: Unit, stand_in: Path | None = None) -> None:
        """Finds the unit's headers. A stand-in is a file that includes the unit's."""
        folder = self.tree.folder
        if unit.source.suffix in (".s", ".S"):
            unit.places.append(unit.source.parent)  # for the assembler's .include
        while True:
            rule = self.new_file(".d")
            self.cc(stand_in or unit.source, unit.places, "-M", "-MG", "-MTx", f"-MF{rule}")
            text = rule.read_text(errors="surrogateescape") if rule.exists() else ""
            words = re.findall(r"(?:\\[ #]|\S)+", text.replace("\\\n", " "))[2:]
            read = [Path(re.sub(r"\\([ #])|\$(\$)", r"\1\2", each)) for each in words]
            read = [
                path
                for path in read
                if not path.is_absolute() or any(map(path.is_relative_to, self._own_places))
            ]
            unit.includes = {tidy(folder, path) for path in read if (folder / path).is_file()}
            absent = next((str(path) for path in read if not (folder / path).exists()), None)
            holders = self.tree.holders(unit.source, absent) if absent else []
            if len(holders) > 1:
                options = some((f'"-I{place}"' for place in holders), joint=" or ")
                unit.problem = (
                    f"{unit.source}: error: several folders have {absent}; "
                    f"choose one with cflags = {options}"
                )
            if len(holders) != 1 or holders[0] in unit.places:
                return
            unit.places += holders

    def make(self, unit: Unit, *options: str) -> Path:
        """An object file, which is sound unless the unit then has a problem."""
        file = self.new_file(".o")
        done = self.cc(unit.source, unit.places, *options, "-c", "-o", str(file))
        if done.returncode:
            unit.problem = done.stdout + done.stderr or f"{unit.source}: error: the compiler died"
        return file

    def _compile(self, source: Path) -> Unit:
        unit = Unit(source)
        self.scan(unit)
        if not unit.problem:
            unit.file = self.make(unit)
        if not unit.problem:
            lto = any(flag.startswith("-flto") for flag in self.flags)
            plain = self.make(unit, "-fno-lto") if lto else unit.file
            unit.digest = hashlib.sha256(plain.read_bytes()).digest()
            unit.table = symbols.read(self._nm, plain)
        return unit

    def compile(self, sources: Sequence[Path]) -> list[Unit]:
        """Each source is compiled once, however often it is asked for."""
        new = [source for source in sources if source not in self.units]
        if len(self.units) + len(new) > MOST_SOURCES:
            raise UsageError(
                f"there are over {MOST_SOURCES} source files to choose from; let `path` name the "
                "folder of one implementation, or name its files in `sources`"
            )
        with closing(in_parallel(self._compile, new, jobs=job_count())) as finished:
            found = dict(finished)
        self.units |= {source: found[source] for source in new}
        return [self.units[source] for source in sources]
