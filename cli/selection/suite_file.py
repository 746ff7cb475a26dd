"""Suites that users write in TOML. docs/suites.md gives the format."""

import difflib
import shlex
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from kemrank.cli.builds.toolchain import BuildOptions, split
from kemrank.cli.catalogue import Catalogue, Task
from kemrank.cli.peers.discovery import files
from kemrank.cli.peers.names import RESERVED
from kemrank.cli.peers.own import Own
from kemrank.cli.selection import toml_file
from kemrank.cli.selection.multipliers import spell
from kemrank.cli.selection.suites import SUITES, Suite, families_of
from kemrank.errors import UsageError
from kemrank.manifest import library
from kemrank.reports import hybrids, sets
from kemrank.reports.patterns import FAMILY

FORMAT = 1
MOST_NAMES = 256
MOST_BUILDS = 100
BACKENDS = tuple(library.load().backends)
"""Of every architecture, since one file may serve several machines."""


def _as_list(value: object) -> object:
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list):
        return values
    return [each.strip().lower() if isinstance(each, str) else each for each in values]


def _as_words(value: object) -> object:
    is_words = isinstance(value, list) and all(isinstance(word, str) for word in value)
    return shlex.join(value) if isinstance(value, list) and is_words else value


def _as_patterns(value: object) -> object:
    return [value] if isinstance(value, str) else value


_Text = Annotated[str, Field(max_length=1024)]
_Flags = Annotated[str, Field(max_length=16384), BeforeValidator(_as_words)]
_Identifier = Annotated[_Text, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
_Size = Annotated[int, Field(ge=1, lt=1 << 28)] | _Identifier
_List = Annotated[list[_Text], Field(min_length=1, max_length=MOST_NAMES)]
_Patterns = Annotated[_List, BeforeValidator(_as_patterns)]
Names = Annotated[_List, BeforeValidator(_as_list)]
Label = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_+-]*$", max_length=40)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Build(_Table):
    cc: _Text | None = None
    cflags: _Flags = ""


class _Implementation(_Table):
    name: Label
    path: _Text
    set: Label | None = None
    level: Annotated[int, Field(ge=1, le=5)] | None = None
    version: Annotated[str, Field(min_length=1, max_length=80)] | None = None
    sources: _Patterns | None = None
    exclude: _Patterns | None = None
    header: _Text | None = None
    functions: Annotated[list[_Identifier], Field(min_length=3, max_length=3)] | None = None
    sizes: Annotated[list[_Size], Field(min_length=4, max_length=4)] | None = None
    cflags: _Flags = ""
    prefix: Annotated[_Text, Field(pattern=r"^([A-Za-z_][A-Za-z0-9_]*)?$")] = ""


class _File(_Table):
    format: Annotated[int, Field(ge=1)] = FORMAT
    measure: Names = ["schemes"]
    sets: Names = ["*"]
    backends: Names = ["*"]
    operations: Names = ["*"]
    multipliers: Annotated[dict[_Text, Names], Field(max_length=MOST_NAMES)] = {}
    seconds: Annotated[float, Field(gt=0, le=1e6)] | None = None
    builds: Annotated[list[_Build], Field(max_length=MOST_BUILDS)] = []
    implementations: Annotated[list[_Implementation], Field(max_length=MOST_NAMES)] = []


_TABLES: dict[object, type[_Table]] = {"builds": _Build, "implementations": _Implementation}


def _suggestion(name: str, choices: Iterable[str]) -> str:
    known = list(dict.fromkeys(choices))
    close = difflib.get_close_matches(name.lower(), known, n=1)
    return (f"did you mean {close[0]!r}? " if close else "") + f"choose from {', '.join(known)}"


def _place(location: Sequence[int | str]) -> str:
    return "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in location).lstrip(".")


def _explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    *parents, key = problem["loc"]
    if parents and key in _File.model_fields and parents[0] in (*_TABLES, "multipliers"):
        return f"{key!r} belongs above the first [table], not in {parents[0]}"
    if problem["type"] == "missing":
        return f"{_place(parents)} needs the key {key!r}"
    if problem["type"] != "extra_forbidden":
        return f"{_place(problem['loc'])}: {problem['msg']}, not {problem['input']!r:.60}"
    if not parents and key in ("cc", "cflags", "compiler", "compilers", "flags"):
        return f"unknown key {key!r}; give each build a [[builds]] table, with cc and cflags"
    fields = (_TABLES[parents[0]] if parents else _File).model_fields
    return f"unknown key {_place(problem['loc'])!r}; {_suggestion(str(key), fields)}"


def _parse(path: Path, text: str | None) -> _File:
    table = toml_file.read(path, text)
    if not table:
        raise UsageError("the file is empty")
    if isinstance(version := table.get("format"), int) and version > FORMAT:
        raise UsageError(f"format {version} needs a newer kemrank; this one reads {FORMAT}")
    try:
        file = _File.model_validate(table)
    except ValidationError as error:
        raise UsageError(_explain(error)) from None
    if misplaced := [key for key in file.multipliers if key in _File.model_fields]:
        raise UsageError(f"{misplaced[0]!r} belongs above the first [table], not in multipliers")
    for name in file.measure:
        if name not in SUITES:
            raise UsageError(f"measure: unknown suite {name!r}; {_suggestion(name, SUITES)}")
    _expect("backends", file.backends, BACKENDS)
    return file


def _code(entry: _Implementation, beside: Path) -> files.Code:
    try:
        folder = (beside / entry.path).resolve()
    except (ValueError, RuntimeError) as error:  # A null character, or a loop of links.
        raise UsageError(f"path {entry.path!r}: {error}") from None
    if not folder.is_dir():
        raise UsageError(f"{folder} is no folder")
    if entry.header is not None and not (folder / entry.header).is_file():
        raise UsageError(f"header: {folder} has no file {entry.header!r}")
    nearest = islice(files.walk(folder), files.MOST_FILES)
    if entry.sources is None and not any(path.suffix in files.CODE for path in nearest):
        raise UsageError(f"{folder} has no C or assembly file to build")
    return files.Code(
        folder,
        files.matching(folder, "sources", entry.sources) if entry.sources else None,
        files.matching(folder, "exclude", entry.exclude or ()),
        files.tidy(folder, Path(entry.header)) if entry.header else None,
        entry.prefix,
        tuple(entry.functions or ()),
        tuple(map(str, entry.sizes or ())),
        split("cflags", entry.cflags),
    )


def _own(entry: _Implementation, beside: Path) -> Own:
    name = entry.set or entry.name
    if entry.name in RESERVED:
        raise UsageError(f"the name {entry.name!r} belongs to one of --peers")
    if entry.level is None and name not in sets.KNOWN:
        raise UsageError(
            f"{name!r} is no set of ours; give its `level`, or name one of ours in `set`: "
            + _suggestion(name, sets.KNOWN)
        )
    if entry.level is not None and (ours := sets.recognise(name)):
        raise UsageError(f"{ours} is a set of ours; write set = {ours!r} and leave out `level`")
    return Own(entry.name, name, entry.level, _code(entry, beside), entry.version)


def _implementations(file: _File, beside: Path) -> tuple[Own, ...]:
    found: list[Own] = []
    for number, entry in enumerate(file.implementations, 1):
        try:
            own = _own(entry, beside)
            for other in found:
                if (other.set, other.name) == (own.set, own.name):
                    raise UsageError(f"{own.set} already has one named {own.name!r}")
                if other.set == own.set and other.level != own.level:
                    raise UsageError(f"{own.set} already has level {other.level}")
        except UsageError as error:
            raise UsageError(f"implementations[{number}]: {error}") from None
        found.append(own)
    return tuple(found)


def _matches(globs: Iterable[str], *names: str) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs for name in names)


def _expect(key: str, globs: Iterable[str], known: Sequence[str]) -> None:
    for glob in globs:
        if not _matches([glob], *known):
            raise UsageError(f"{key}: nothing matches {glob!r}; {_suggestion(glob, known)}")


class _Selection:
    def __init__(self, path: Path, file: _File) -> None:
        self.path, self.file = path, file
        self.multipliers = {
            key.lower(): list(map(spell, names)) for key, names in file.multipliers.items()
        }

    def _candidates(self, catalogue: Catalogue) -> list[Task]:
        wanted = {task for name in self.file.measure for task in SUITES[name].tasks(catalogue)}
        # Its KEMs have the operations of prepared keys only if it names one: `*` does not.
        named = any("prep" in glob for glob in self.file.operations)
        kems = {task.id for task in wanted if task.kind == "kem"}
        return [
            task
            for task in catalogue.tasks
            if task in wanted or (named and task.is_prepared and task.id in kems)
        ]

    def _multipliers_of(self, scheme: str, family: str) -> list[str]:
        """`saber` names both a set and its family, and stands for the family."""
        return self.multipliers.get(scheme) or self.multipliers.get(family) or ["*"]

    def tasks(self, catalogue: Catalogue) -> list[Task]:
        families = families_of([catalogue])

        def keep(task: Task) -> bool:
            scheme, backend, multiplier = task.id.set, task.id.backend, task.id.multiplier
            family, half = families.get(scheme, ""), hybrids.half(scheme)
            multipliers = self._multipliers_of(half, families.get(half, ""))
            return (
                _matches(self.file.sets, scheme, FAMILY + family)
                and _matches(self.file.backends, backend)
                and _matches(self.file.operations, task.operation)
                and (not multiplier or _matches(multipliers, multiplier))
            )

        return list(filter(keep, self._candidates(catalogue)))

    def verify(self, catalogues: Sequence[Catalogue]) -> None:
        try:
            self._verify(catalogues)
        except UsageError as error:
            raise UsageError(f"{self.path}: {error}") from None

    def _verify(self, catalogues: Sequence[Catalogue]) -> None:
        families = families_of(catalogues)
        tasks = [task for each in catalogues for task in self._candidates(each)]
        scopes = [task.id.set for task in tasks]
        _expect("sets", self.file.sets, scopes + [FAMILY + name for name in families.values()])
        _expect("operations", self.file.operations, [task.operation for task in tasks])
        for key, names in self.multipliers.items():
            offered = [
                entry.multiplier
                for each in catalogues
                for entry in each.implementations
                if key in (entry.set, families[entry.set])
            ]
            if not offered:
                choices = _suggestion(key, [*families.values(), *families])
                raise UsageError(f"multipliers: unknown family or set {key!r}; {choices}")
            _expect(f"multipliers.{key}", names, offered)
        if self.file.implementations and all(task.kind != "kem" for task in tasks):
            raise UsageError("implementations need `measure` to include schemes or quick")
        if not any(map(self.tasks, catalogues)):
            runnable = dict.fromkeys(task.id.backend for task in tasks)
            raise UsageError(f"it selects nothing; the back ends here are {', '.join(runnable)}")


def load(path: Path, text: str | None = None) -> Suite:
    try:
        file = _parse(path, text)
        implementations = _implementations(file, path.parent)
        selection = _Selection(path, file)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    inherited = {k: v for name in file.measure for k, v in SUITES[name].multipliers.items()}
    return Suite(
        selection.tasks,
        hurried=all(SUITES[name].hurried for name in file.measure),
        builds=tuple(BuildOptions(build.cc, build.cflags) for build in file.builds),
        seconds=file.seconds,
        x25519=any(SUITES[name].x25519 for name in file.measure),
        implementations=implementations,
        operations=tuple(file.operations),
        multipliers={**inherited, **selection.multipliers},
        verify=selection.verify,
    )
