"""Finds an implementation's three functions and four sizes."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from kemrank.cli.peers.discovery import headers, names, rivals
from kemrank.cli.peers.discovery.compiler import Compiler, Unit
from kemrank.cli.peers.discovery.files import some
from kemrank.cli.peers.discovery.headers import Header
from kemrank.cli.peers.discovery.names import Names
from kemrank.cli.peers.discovery.rivals import BrokenError
from kemrank.errors import UsageError

API = Path("api.h")
_MOST_HEADERS = 40
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Interface:
    header: Header | None
    functions: Names
    sizes: Names
    near: list[Unit]
    """The sources, as far out as those that define the functions."""


def _choose(what: str, options: Iterable[tuple[str, object]]) -> UsageError:
    lines = (f"{key} = {json.dumps(v, default=str, ensure_ascii=False)}" for key, v in options)
    return UsageError(f"it has several {what}; choose one with {some(lines, joint=' or ')}")


def _narrow(items: list[_Item], *tests: Callable[[_Item], object]) -> list[_Item]:
    """Each test in turn keeps those that pass it, unless none does."""
    for test in tests:
        items = list(filter(test, items)) or items
    return items


class _Search:
    def __init__(self, compiler: Compiler) -> None:
        self.compiler, self.tree, self.code = compiler, compiler.tree, compiler.tree.code
        self.usual = self.code.functions or tuple(self.code.prefix + n for n in names.FUNCTIONS)
        self._headers: dict[Path, Header] = {}
        self.named = self._named_header()

    def _read(self, path: Path) -> Header:
        if path not in self._headers:
            self._headers[path] = headers.read(self.compiler, path, self.usual)
        return self._headers[path]

    def _named_header(self) -> Header | None:
        path = self.code.header or API
        if not (self.code.folder / path).is_file():
            return None
        header = self._read(path)
        if header.unit.problem:
            raise BrokenError(header.unit.problem)
        return header if self.code.header or header.sizes or header.functions else None

    def _sized(self, paths: Iterable[Path]) -> list[Path]:
        return [
            path
            for path in sorted(set(paths))
            if path.suffix == ".h" and names.MENTION_OF_SIZES.search(self.tree.text(path))
        ]

    def _candidates(self, units: Sequence[Unit]) -> list[Header]:
        if self.named and (self.named.sizes or self.code.sizes):
            return [self.named]
        paths = self._sized([*self.tree.files, *(p for unit in units for p in unit.includes)])
        if len(paths) > _MOST_HEADERS:
            raise _choose("headers", (("header", path) for path in paths))
        return [self._read(path) for path in paths]

    def _refuse_a_collection(self) -> None:
        """Before all of it is compiled."""
        apis = self._sized(path for path in self.tree.files if path.name == API.name)
        homes = [path.parent for path in apis if self.tree.code_in(path.parent)]
        if len(homes) > 1:
            raise UsageError(
                "it holds several implementations; choose one by ending `path` in "
                + some(homes, joint=" or ")
            )

    def _offered(self) -> list[Names]:
        """The functions that may be timed, or none if any may."""
        if self.code.functions:
            return [self.named.usual if self.named else self.usual]
        if not self.named:
            return []
        declared = self.named.functions
        if self.named.usual in declared:
            return [self.named.usual]
        return [each for each in declared if each[0].startswith(self.code.prefix)]

    def _blame(self, units: Sequence[Unit]) -> None:
        """Raises the failure of a unit that might have held a KEM."""
        for unit, written in rivals.broken(self.compiler, units).items():
            if any(map(names.is_keygen, written)):
                raise BrokenError(unit.problem, unit)

    def _defined(self, units: Sequence[Unit]) -> list[Names]:
        symbols = {name for unit in units for name in unit.table.defines}
        offered = self._offered()
        if self.named and not offered and symbols.issuperset(self.named.usual):
            return [self.named.usual]
        if len(offered) != 1:
            self._blame(units)
        if not offered and symbols:
            found = names.functions(symbols)
            offered = [each for each in found if each[0].startswith(self.code.prefix)]
            offered += [header.usual for header in self._candidates(units)]
        return [each for each in dict.fromkeys(offered) if symbols.issuperset(each)]

    def _functions(self, rings: Iterator[list[Path]]) -> tuple[Names, list[Unit]]:
        near: list[Unit] = []
        for ring in rings:
            near = list(dict.fromkeys([*near, *self.compiler.compile(ring)]))
            found = self._defined(near)
            if len(found) == 1:
                return found[0], near
            if found:
                raise _choose("KEMs", (self._key_for(each, found, near) for each in found))
            self._blame(near)
            if not self.named and self.code.sources is None:
                self._refuse_a_collection()
        # A library among the flags may have them. If not, the linker says so.
        offered = self._offered()
        if len(offered) > 1:
            raise _choose("KEMs", (("functions", each) for each in offered))
        return offered[0] if offered else self.named.usual if self.named else self.usual, near

    def _key_for(self, one: Names, found: list[Names], near: list[Unit]) -> tuple[str, object]:
        for header in () if self.named else self._candidates(near):
            if [each for each in found if each in header.functions] == [one]:
                return "header", header.path
        return "functions", one

    def _sizes(self, functions: Names, near: list[Unit]) -> tuple[Header | None, Names]:
        included = {p for u in near if functions[0] in u.table.defines for p in u.includes}
        candidates = _narrow(
            [h for h in self._candidates(near) if h.sizes or self.code.sizes],
            lambda header: functions in header.functions,
            lambda header: header.path in included,
        )
        if self.code.sizes:
            return candidates[0] if len(candidates) == 1 else None, self.code.sizes
        stem, nist = names.stem(functions), tuple(self.code.prefix + n for n in names.SIZES)
        readings = _narrow(
            [(header, sizes) for header in candidates for sizes in header.sizes],
            lambda pair: pair[0].usual == functions and pair[1] == nist and self.named,
            lambda pair: stem and pair[0].sizes[pair[1]] == stem,
            lambda pair: (own := pair[0].sizes[pair[1]]) and own in stem,
        )
        if len(readings) > 1:
            valued = {headers.values(self.compiler, *pair): pair for pair in reversed(readings)}
            readings = [pair for value, pair in valued.items() if value][::-1] or readings[:1]
        if len({header.path for header, _ in readings}) > 1:
            raise _choose("headers", (("header", header.path) for header, _ in readings))
        if len(readings) > 1:
            raise _choose("sets of sizes", (("sizes", sizes) for _, sizes in readings))
        if readings:
            return readings[0]
        for header in self._headers.values():
            if header.unit.problem:
                raise BrokenError(header.unit.problem)
        raise UsageError(
            f"no header defines {', '.join(names.SIZES)} or their like; name one in `header`, "
            "or give the four in `sizes`"
        )

    def find(self, rings: Iterator[list[Path]]) -> Interface:
        functions, near = self._functions(rings)
        if self.code.header and self.named:
            near = self._without_other_headers(functions, near, self.named)
        header, sizes = self._sizes(functions, near)
        return Interface(header, functions, sizes, near)

    def _without_other_headers(
        self, functions: Names, near: list[Unit], header: Header
    ) -> list[Unit]:
        """Where files define the same functions, a header each, the chosen header picks its own."""
        definers = [unit for unit in near if functions[0] in unit.table.defines]
        reached = {header.path, *header.unit.includes}
        others = [
            unit
            for unit in definers
            if header.path not in unit.includes
            and any(self._read(path).sizes for path in self._sized(unit.includes - reached))
        ]
        return [unit for unit in near if unit not in others] if others != definers else near


def find(compiler: Compiler, rings: Iterator[list[Path]]) -> Interface:
    """Takes from `rings` until the functions are there."""
    return _Search(compiler).find(rings)
