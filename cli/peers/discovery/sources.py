"""Picks the source files that an implementation's functions need, by their symbols."""

import re
from collections.abc import Iterable, Sequence

from kemrank.cli.peers.discovery import names, rivals
from kemrank.cli.peers.discovery.compiler import Compiler, Unit
from kemrank.cli.peers.discovery.files import some
from kemrank.cli.peers.discovery.interface import Interface
from kemrank.cli.peers.discovery.rivals import BrokenError
from kemrank.errors import UsageError

GENERATORS = frozenset(("randombytes", "PQCLEAN_randombytes", "PQCRYPTO_RUST_randombytes"))
"""Those of peers/coins.c, which take the place of the implementation's own."""
_GENERATOR_FILE = re.compile("rng|random", re.IGNORECASE)
_MACRO = re.compile(r"^\s*#\s*(define|undef)", re.MULTILINE)


def _several(symbol: str, units: Iterable[Unit]) -> UsageError:
    return UsageError(
        f"several files define {symbol}: {some(sorted(unit.source for unit in units))}; name the "
        "others in `exclude`, or the right files in `sources`"
    )


class Picker:
    def __init__(self, compiler: Compiler, interface: Interface) -> None:
        self.compiler, self.interface = compiler, interface
        self.explicit = compiler.tree.code.sources is not None
        self.picked: dict[Unit, Sequence[Unit]] = {}
        """Each with the units that it was picked from."""
        self.generators: set[str] = set()
        """Other names for `randombytes`, which are ours to define as well."""
        self.take(interface.functions, interface.near)
        for unit in interface.near:
            if unit.table.has_constructor and self._is_spare(unit) and not self._clashes(unit):
                self.picked[unit] = interface.near
        self.take((), interface.near)

    def _is_spare(self, unit: Unit) -> bool:
        """Whether it could be a part, and is not one yet. Programs, generators and other KEMs
        are no parts."""
        return not (
            unit in self.picked
            or unit.table.defines & {"main", *GENERATORS, *self.generators}
            or names.functions(unit.table.defines)
            or any(unit.source in p.includes or unit.digest == p.digest for p in self.picked)
        )

    def _clashes(self, unit: Unit) -> bool:
        return any(unit.table.strong & each.table.strong for each in self.picked)

    def _definers(self, symbol: str, units: Sequence[Unit]) -> list[Unit]:
        if symbol in GENERATORS or any(symbol in unit.table.strong for unit in self.picked):
            return []
        found = [unit for unit in units if symbol in unit.table.strong]
        if not found and not any(symbol in unit.table.weak for unit in self.picked):
            found = [unit for unit in units if symbol in unit.table.weak]
        if symbol.endswith("_randombytes") and all(
            _GENERATOR_FILE.search(unit.source.name) for unit in found
        ):
            if found:
                self.generators.add(symbol)
            return []
        parts = [unit for unit in found if "main" not in unit.table.defines]
        if parts or not (self.explicit or symbol in self.interface.functions):
            found = parts
        # A file that only gathers others is the same code as they are. With macros, it may not be.
        gathered = {
            path
            for unit in (found if len(found) > 1 else ())
            if not _MACRO.search(self.compiler.tree.text(unit.source))
            for path in unit.includes - {unit.source}
        }
        found = [unit for unit in found if unit.source not in gathered] or found
        return list({unit.digest: unit for unit in reversed(found)}.values())

    def take(self, symbols: Iterable[str], units: Sequence[Unit]) -> bool:
        """Picks from the units what defines the symbols, and from the near ones what that needs.
        Says whether anything has changed."""
        before = len(self.picked), len(self.generators)
        wanted = dict.fromkeys(symbols, units)
        while True:
            for unit, peers in self.picked.items():
                wanted = dict.fromkeys(unit.table.needs, self.interface.near) | wanted
                wanted = dict.fromkeys(unit.table.weak, peers) | wanted
            choices = {s: found for s in sorted(wanted) if (found := self._definers(s, wanted[s]))}
            if not choices:
                return before != (len(self.picked), len(self.generators))
            forced = {found[0]: wanted[s] for s, found in choices.items() if len(found) == 1}
            if not forced:
                raise _several(*next(iter(choices.items())))
            included = {path for unit in forced for path in unit.includes - {unit.source}}
            outer = {unit: peers for unit, peers in forced.items() if unit.source not in included}
            self.picked |= outer or forced

    def blame(self, symbols: Iterable[str], units: Iterable[Unit]) -> None:
        """Raises the failure of a unit that might have defined one of the symbols."""
        for unit, written in rivals.broken(self.compiler, units).items():
            if any(rivals.could_be(written, symbol) for symbol in symbols):
                raise BrokenError(unit.problem, unit)

    def verify(self) -> list[Unit]:
        """Fails if another file could stand in for a picked one. Gives the near ones that are
        left out because they do not compile."""
        linked = {*self.interface.functions}.union(
            *(unit.table.needs | unit.table.weak for unit in self.picked)
        )
        linked -= GENERATORS | self.generators
        for peers in {id(peers): peers for peers in self.picked.values()}.values():
            own = [unit for unit in self.picked if self.picked[unit] is peers]
            self.blame(linked & {name for unit in own for name in unit.table.defines}, peers)
            for other in filter(self._is_spare, peers):
                for unit in own:
                    if shared := linked & unit.table.strong & other.table.strong:
                        raise _several(min(shared), (unit, other))
        failed = rivals.broken(self.compiler, self.interface.near)
        for unit, written in failed.items():
            if self.explicit or "constructor" in written:
                raise BrokenError(unit.problem, unit)
        return list(failed)
