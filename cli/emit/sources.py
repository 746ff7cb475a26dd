"""Takes from a build the files that one multiplier is compiled from, and nothing else.

The symbols of the objects say which sources it needs, and the preprocessor says which headers.
"""

import codecs
import os
import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kemrank.cli.builds import selection
from kemrank.cli.builds.builder import Builder
from kemrank.cli.builds.toolchain import TRIPLET
from kemrank.cli.builds.tools import failure
from kemrank.cli.peers.discovery import symbols
from kemrank.cli.setup import paths
from kemrank.errors import UsageError

CONFIG = "config.h"
"""The header that stands for the build's -D flags. Each source starts by including it."""
WIPER = "common/wipe_stack.c"
_API_HEADERS = ("polymul/ring.h",)
_NOT_BAKED = ("KR_CHECK_BOUNDS", "_FILE_OFFSET_BITS")
"""The assertions of the first branch on secrets, and the second is Meson's."""
_OF_THE_BUILD = re.compile(r"-(W(?![alp],)|g|MD$|c$|fdiagnostics|fcolor|fpch|pipe$)")
_TAKE_A_VALUE = ("-MQ", "-MF", "-o", "-include", "-D", "-I")
_MARKER = re.compile(rb'^# (\d+) "(.*)"((?: \d)*)$', re.MULTILINE)
_INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+)"')


@dataclass
class Command:
    """What a compiler command holds, less what only serves the build's folder."""

    macros: dict[str, str] = field(default_factory=dict)
    folders: list[Path] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)

    @staticmethod
    def of(compilation: selection.Compilation, builder: Builder) -> "Command":
        found, words = (
            Command(),
            iter(shlex.split(compilation.command)[len(builder.toolchain.cc) : -1]),
        )
        for word in words:
            option = word if word in _TAKE_A_VALUE else word[:2]
            value = next(words) if word in _TAKE_A_VALUE else word[2:]
            if option == "-D":
                name, equals, text = value.partition("=")
                found.macros |= {} if name in _NOT_BAKED else {name: text if equals else "1"}
            elif option == "-I":
                found.folders.append(builder.folder / value)
            elif option == "-include" and not Path(value).is_relative_to(builder.folder):
                found.flags += [option, value]
            elif word not in _TAKE_A_VALUE and not _OF_THE_BUILD.match(word):
                found.flags.append(word)
        levels = [flag for flag in found.flags if flag.startswith("-O")]
        if levels[-1:] in (["-O2"], ["-O3"]):  # These imply -fgcse, and Clang would warn of it.
            found.flags = [flag for flag in found.flags if flag != "-fgcse"]
        return found


@dataclass(frozen=True)
class Sources:
    files: dict[str, str]
    """The text of each, by its name in one flat folder."""
    macros: dict[str, str]
    flags: list[str]
    symbols: list[str]
    """The external names that the files define."""


def _needed(table: str, defined: dict[Path, symbols.Table]) -> list[Path]:
    """The objects that a linker would take for the table, with its own first."""
    homes = {name: file for file, each in defined.items() for name in each.defines}
    if table not in homes:
        raise UsageError(f"the build does not define {table}, so it cannot be emitted")
    found = [homes[table]]
    for file in found:
        found += sorted({homes[name] for name in defined[file].needs & homes.keys()} - {*found})
    return found


class _Flattener:
    """Copies files into one folder, so that they need no -I."""

    def __init__(self, builder: Builder, command: Command) -> None:
        self.builder, self.command = builder, command
        self.names: dict[Path, str] = {}
        self.included: dict[tuple[Path, int], Path] = {}
        """By file and line. Macros give the names of generated headers."""

    def _name(self, file: Path) -> str | None:
        for top in (self.builder.folder.resolve(), paths.SOURCES):
            if file.is_relative_to(top):
                return re.sub(r"[^\w.-]", "_", file.relative_to(top).as_posix())
        return None

    def _markers(self, source: Path) -> Iterator[tuple[int, Path, list[bytes]]]:
        macros = [f"-D{name}={text}" for name, text in self.command.macros.items()]
        folders = [f"-I{folder}" for folder in self.command.folders]
        words = [*self.builder.toolchain.cc, *self.command.flags, *macros, *folders]
        done = subprocess.run([*words, "-E", "-x", "c", str(source)], capture_output=True)
        if done.returncode:
            said = done.stderr.decode(errors="replace")
            raise failure(f"reading {source.name}", said, paths.cache() / "emit.log")
        files: dict[bytes, Path] = {}
        for line, name, marks in _MARKER.findall(done.stdout):
            if name not in files:
                files[name] = Path(os.fsdecode(codecs.escape_decode(name)[0])).resolve()
            yield int(line), files[name], marks.split()

    def add(self, source: Path) -> None:
        """The source, and each header of ours that it reads."""
        entered = [source.resolve()]
        read = set(entered)
        for line, file, marks in self._markers(source):
            if b"1" in marks:
                entered.append(file)
                read |= {file} if b"3" not in marks and file.is_file() else set()
            elif b"2" in marks:
                self.included[file, line - 1] = entered.pop()
        self.names |= {file: name for file in read if (name := self._name(file))}

    def _target(self, file: Path, number: int, line: str) -> Path | None:
        if named := _INCLUDE.match(line):  # The preprocessor does not enter a guarded file again.
            places = (folder / named[1] for folder in (file.parent, *self.command.folders))
            return next((place.resolve() for place in places if place.is_file()), None)
        return self.included.get((file, number))

    def _lines(self, file: Path) -> Iterator[str]:
        if file.suffix == ".c":
            yield f'#include "{CONFIG}"\n'
        for number, line in enumerate(file.read_text(encoding="utf-8").split("\n"), 1):
            target = self._target(file, number, line)
            yield f'#include "{self.names[target]}"' if target in self.names else line

    def files(self) -> dict[str, str]:
        return {name: "\n".join(self._lines(file)) for file, name in sorted(self.names.items())}


def _merge(commands: Sequence[Command]) -> Command:
    """One command for all of the sources. A ring's own file lacks only the back end's flags."""
    merged = Command(flags=commands[0].flags)
    for command in commands:
        for name, text in command.macros.items():
            if merged.macros.setdefault(name, text) != text:
                raise UsageError(f"its sources differ in {name}, so they cannot share {CONFIG}")
        merged.folders += [folder for folder in command.folders if folder not in merged.folders]
    return merged


def gather(builder: Builder, part: str, table: str) -> Sources:
    """Of the `struct kr_multiplier` that has the name `table`, in a part of the build."""
    nm = f"{TRIPLET}-nm" if builder.toolchain.cross else "nm"
    with builder.holding([part]) as objects:
        defined = {file: symbols.read(nm, file) for file in objects}
        needed = _needed(table, defined)
        made = {
            builder.folder / each.output: each for each in selection.compilations(builder.folder)
        }
        command = _merge([Command.of(made[file], builder) for file in needed])
        flattener = _Flattener(builder, command)
        for file in needed:
            flattener.add(made[file].source)
        for name in (WIPER, *_API_HEADERS):
            flattener.add(paths.SOURCES / name)
        names = {name for file in needed for name in defined[file].defines}
        names.add(f"kr_common_{command.macros['KR_BACKEND']}_wipe_stack")
        ours = sorted(name for name in names if name.startswith("kr_"))
        return Sources(flattener.files(), command.macros, command.flags, ours)
