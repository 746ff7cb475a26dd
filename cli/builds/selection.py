"""Has a program hold only some parts of the library. meson.build has the other half of this."""

import json
import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from kemrank.cli.catalogue import Task
from kemrank.reports import files

HEADER, OBJECTS = "selection.h", "selection.rsp"


class Compilation(NamedTuple):
    source: Path
    output: str
    """The object, relative to the build folder."""
    command: str


def compilations(folder: Path) -> list[Compilation]:
    """Every compiler command of a configured build."""
    return [
        Compilation(Path(entry["directory"], entry["file"]), entry["output"], entry["command"])
        for entry in json.loads((folder / "compile_commands.json").read_bytes())
    ]


def parts_of(tasks: Iterable[Task]) -> set[str]:
    return {f"kernels/{task.id}" if task.is_kernel else task.id for task in tasks}


def target_of(program: str) -> str:
    """The form of a program that holds a selection."""
    path = Path(program)
    return str(path.with_stem(f"{path.stem}-selected"))


class Selection:
    """Use it only while holding the folder's lock. It passes over parts that the build lacks."""

    def __init__(self, folder: Path, parts: Collection[str]) -> None:
        self.folder = folder
        needs = json.loads((folder / "parts.json").read_bytes())
        units = {"api", *(unit for part in parts for unit in needs.get(part, "").split())}
        self.names = sorted(
            {*units, *(re.sub(r"\W", "_", part.replace("+", "p")) for part in parts)}
        )
        homes = {f"lib{unit}.a.p" for unit in units}
        self.objects = [
            each.output for each in compilations(folder) if each.output.partition("/")[0] in homes
        ]

    @property
    def own_objects(self) -> list[Path]:
        """Without those that every program has."""
        return [self.folder / name for name in self.objects if not name.startswith("libapi.")]

    def write(self) -> None:
        """Call this once the objects are built. Ninja sees only the header, so that must be newer
        than any of them for the program to be linked again."""
        header = self.folder / HEADER
        texts = {
            self.folder / OBJECTS: "".join(f"{name}\n" for name in self.objects),
            header: "".join(f"#define KR_HAS_{name}\n" for name in self.names),
        }
        newest = max((self.folder / name).stat().st_mtime_ns for name in self.objects)
        same = all(path.exists() and path.read_text() == text for path, text in texts.items())
        if not same or header.stat().st_mtime_ns <= newest:
            header.unlink(missing_ok=True)  # An interruption must not leave it looking current.
            for path, text in texts.items():
                files.write(path, text)
