"""The files of an implementation's folder. Every path is relative to it, and keeps its links."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from kemrank.errors import UsageError

CODE = (".c", ".s", ".S")
MOST_FILES = 5000
HERE = Path()
_ASIDE = re.compile(
    r"\..*|(tests?|bench\w*|examples?|(nist)?kats?|fuzz\w*|proofs?|docs?|build)([-_].*)?",
    re.IGNORECASE,
)
"""Subfolders that hold no part of an implementation."""
_SHARED = ("common", "include", "shared")
_LEVELS_UP = 3
_LINK_TEXT = re.compile(rb"[\w./+-]{1,255}")


@dataclass(frozen=True)
class Code:
    """What a suite file says about the code. Whatever it leaves open is looked for."""

    folder: Path
    sources: tuple[Path, ...] | None = None
    exclude: tuple[Path, ...] = ()
    header: Path | None = None
    prefix: str = ""
    functions: tuple[str, ...] = ()
    sizes: tuple[str, ...] = ()
    cflags: tuple[str, ...] = ()


def some(names: Iterable[object], most: int = 12, joint: str = ", ") -> str:
    shown = list(dict.fromkeys(map(str, names)))
    return joint.join(shown[:most]) + (f" and {len(shown) - most} more" if shown[most:] else "")


def tidy(folder: Path, path: Path) -> Path:
    """Without detours through `..`, unless a link gives them a meaning."""
    short = Path(os.path.normpath(path))
    return short if (folder / short).parent.resolve() == (folder / path).parent.resolve() else path


def matching(folder: Path, key: str, patterns: Iterable[str]) -> tuple[Path, ...]:
    found: list[Path] = []
    for pattern in patterns:
        try:
            matches = sorted(islice(folder.glob(pattern), MOST_FILES + 1))
        except (ValueError, NotImplementedError, IndexError, RecursionError):
            raise UsageError(f"{key}: {pattern!r} is no pattern relative to {folder}") from None
        if len(found) + len(matches) > MOST_FILES:
            raise UsageError(f"{key}: the patterns match over {MOST_FILES:,} files")
        matches = [path for path in matches if path.is_file() or key == "exclude"]
        if not matches:
            raise UsageError(f"{key}: nothing in {folder} matches {pattern!r}")
        found += [tidy(folder, path.relative_to(folder)) for path in matches]
    return tuple(dict.fromkeys(found))


def walk(folder: Path, start: Path = HERE) -> Iterator[Path]:
    """The files from `start` down, each folder's own first."""
    seen = {(folder / start).resolve()}
    for parent, folders, names in os.walk(folder / start, followlinks=True):
        kept = sorted(name for name in folders if not _ASIDE.fullmatch(name))
        real = {os.path.realpath(Path(parent, name)): name for name in reversed(kept)}
        folders[:] = sorted(name for path, name in real.items() if Path(path) not in seen)
        seen |= set(map(Path, real))
        paths = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        yield from (path.relative_to(folder) for path in paths if path.is_file())


class Tree:
    """The files in and around the folder that the suite file has not excluded."""

    def __init__(self, code: Code) -> None:
        self.code, self.folder = code, code.folder

    def _kept(self, paths: Iterable[Path]) -> list[Path]:
        barred = set(self.code.exclude)
        return [path for path in paths if barred.isdisjoint((path, *path.parents))]

    def text(self, path: Path) -> str:
        return (self.folder / path).read_text(errors="replace")

    @cached_property
    def files(self) -> list[Path]:
        found = list(islice(walk(self.folder), MOST_FILES + 1))
        if len(found) > MOST_FILES:
            raise UsageError(
                f"{self.folder} holds over {MOST_FILES:,} files; let `path` name the folder of "
                "one implementation"
            )
        return self._kept(found)

    def code_in(self, place: Path) -> list[Path]:
        """Without its subfolders."""
        found = sorted((self.folder / place).glob("[!.]*"))
        return self._kept(place / p.name for p in found if p.suffix in CODE and p.is_file())

    def rings(self) -> Iterator[list[Path]]:
        """Where sources may be, from the nearest to the farthest."""
        if self.code.sources is not None:
            yield self._kept(self.code.sources)
            return
        home = self.code.header.parent if self.code.header else HERE
        beside_header = home != HERE and ".." not in home.parts and self.code_in(home)
        for place in (home, HERE) if beside_header else (HERE,):
            yield self.code_in(place)
            yield [p for p in self.files if p.suffix in CODE and p.is_relative_to(place)]

    def around(self, headers: Iterable[Path]) -> Iterator[list[Path]]:
        """The sources beside these headers, and then those below the ones of other folders."""
        places = sorted({path.parent for path in headers})
        yield [path for place in places for path in self.code_in(place)]
        others = (place for place in places if ".." in place.parts and place.name != "..")
        below = (path for place in others for path in islice(walk(self.folder, place), MOST_FILES))
        yield self._kept(path for path in dict.fromkeys(below) if path.suffix in CODE)

    def _places_for(self, source: Path, name: str) -> Iterator[Iterable[Path]]:
        if self.code.header:
            yield [self.code.header.parent]
        yield from ([parent] for parent in source.parents if parent.name != "..")
        yield (path.parent for path in self.code.sources or ())
        yield (parent for path in self.files for parent in path.parents)
        above = HERE
        for parent in self.folder.parents[:-1][:_LEVELS_UP]:
            if (self.folder / above / ".git").exists():
                return
            above /= ".."
            shared = [above / each for each in _SHARED if (parent / each).is_dir()]
            yield [*shared, above] if Path(name).parts[0] in _SHARED else shared
            for place in shared:
                yield (path.parent for path in islice(walk(self.folder, place), MOST_FILES))

    def holders(self, source: Path, name: str) -> list[Path]:
        """The nearest folders that have a header which the source includes in vain."""
        for places in self._places_for(source, name):
            found = {
                tidy(self.folder, place / name): place
                for place in dict.fromkeys(places)
                if (self.folder / place / name).is_file()
            }
            if kept := self._kept(found):
                return [found[header] for header in kept]
        return []


def _target(path: Path) -> Path:
    """What a link stood for, if a ZIP file or Git on Windows left only its text."""
    if path.is_file() and path.stat().st_size < 256:
        text = path.read_bytes().strip()
        if _LINK_TEXT.fullmatch(text) and (path.parent / text.decode()).exists():
            return path.parent / text.decode()
    return path


def with_links(folder: Path, scratch: Path) -> Path:
    """The folder, or a likeness of it in `scratch` if some of its links have become text."""
    if all(_target(folder / p) == folder / p for p in islice(walk(folder), MOST_FILES)):
        return folder

    def link(source: str, copy: str) -> None:
        Path(copy).symlink_to(_target(Path(source)))

    def hidden(parent: str, names: list[str]) -> list[str]:
        return [n for n in names if n[0] == "." or Path(parent, n) in scratch.parents]

    likeness = scratch / folder.relative_to(folder.anchor)
    shutil.copytree(folder, likeness, False, hidden, link, ignore_dangling_symlinks=True)
    for copy, _, _ in os.walk(likeness):
        Path(copy).chmod(0o700)
    for real, copy_above in zip(folder.parents[:_LEVELS_UP], likeness.parents, strict=False):
        with suppress(PermissionError):
            for entry in real.iterdir():
                if not (copy_above / entry.name).exists():
                    (copy_above / entry.name).symlink_to(entry)
    return likeness
