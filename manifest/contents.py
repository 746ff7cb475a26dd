"""What the whole library holds on one architecture, under Meson's options."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from . import tuning
from .library import ROOT, Backend, Set, Strategy, load

KECCAK = "keccak"


@dataclass(frozen=True)
class Implementation:
    set: Set
    backend: Backend
    strategy: Strategy

    @property
    def id(self) -> str:
        return f"{self.set.name}/{self.backend.name}/{self.strategy.multiplier}"

    @property
    def plan(self) -> str:
        """Names the generated code of its multiplier, which sets of one ring share."""
        ring, recipe = self.set.ring.name, self.strategy.recipe.replace(".", "_")
        return f"{ring}_{self.strategy.name}_{recipe}" if recipe else ring


@dataclass(frozen=True)
class KernelList:
    """One module's kernels in one back end."""

    scope: str
    """The set that lists them, or "keccak"."""
    backend: Backend
    owner: str
    """The kind of module: "hash", "scheme" or "multiplier"."""
    module: str
    """The name of that hash, set or strategy."""
    names: Sequence[str]

    @property
    def id(self) -> str:
        multiplier = f"/{self.module}" if self.owner == "multiplier" else ""
        return f"{self.scope}/{self.backend.name}{multiplier}"


class Contents:
    def __init__(self, architecture: str, options: Mapping[str, str]) -> None:
        """`options` are Meson's, as they are written after -D."""
        self.library, self.options = load(), options
        self.backends = [
            each
            for each in self.library.backends.values()
            if each.architecture in (architecture, None) and self._wanted("backends", each.name)
        ]
        self.sets = [s for s in self.library.sets.values() if self._wanted("sets", s.name)]
        self.strategies = [
            s for s in self.library.strategies.values() if self._wanted("multipliers", s.name)
        ]

    def _wanted(self, option: str, name: str) -> bool:
        """Meson takes both a,b and ['a', 'b']."""
        names = re.findall(r"[\w-]+", self.options.get(option, ""))
        return not names or name in names

    def needs(self, backend: Backend) -> Sequence[str]:
        on_simde = backend.name == "avx512" and self.options.get("simde", "").lower() == "true"
        return (self.library.backends["avx2"] if on_simde else backend).needs

    def shake_of(self, backend: Backend) -> Backend | None:
        """Whose Keccak expands a back end's coins: its own, or that of the next simpler one."""
        simpler = self.backends[self.backends.index(backend) :]
        return next((each for each in simpler if KECCAK in each.hashes), None)

    def _pairs(self) -> Iterator[tuple[Set, Backend]]:
        for each in self.sets:
            for backend in self.backends:
                if backend.isa in each.family.isas and each.hash in backend.hashes:
                    yield each, backend

    @cached_property
    def implementations(self) -> list[Implementation]:
        """Within a set, faster back ends come first, and in each the default multiplier."""
        found = []
        for each, backend in self._pairs():
            ours = each.fastest_on.get(backend.name, each.fastest)
            default = self.defaults.get((each.name, backend.name), ours)
            serving = [s for s in self.strategies if s.serves(each.ring, backend)]
            entries = [Implementation(each, backend, strategy) for strategy in serving]
            entries += [
                e for e in self._following(each, backend) if e.id not in self.refused_recipes
            ]
            found += sorted(entries, key=lambda entry: entry.strategy.multiplier != default)
        return found

    @cached_property
    def defaults(self) -> dict[tuple[str, str], str]:
        """By set and back end, the multipliers of the option `tuning`, and of ids in `recipes`."""
        words = []
        if file := self.options.get("tuning"):
            words = tuning.ids(tomllib.loads((ROOT / file).read_text(encoding="utf-8-sig")))
        words.append(self.options.get("recipes", ""))  # The later wins, and --tuning comes as this.
        ids = re.findall(r"([\w-]+)/([\w-]+)/([\w:.]+)", " ".join(words))
        return {(name, backend): multiplier for name, backend, multiplier in ids}

    def unmet_defaults(self) -> Iterator[str]:
        """Why any of `defaults` cannot be had, for a set and back end that are in this build."""
        held = {entry.id for entry in self.implementations}
        for each, backend in self._pairs():
            multiplier = self.defaults.get((each.name, backend.name))
            if multiplier and (name := f"{each.name}/{backend.name}/{multiplier}") not in held:
                yield f"{name}: {self.refused_recipes.get(name, 'there is no such implementation')}"

    def _following(self, each: Set, backend: Backend) -> Iterator[Implementation]:
        """The recipes that are asked of the set, whether or not they can be had."""
        asked = re.findall(r"([\w-]+)=([\w:.]+)", self.options.get("recipes", ""))
        wanted = [multiplier for scope, multiplier in asked if each.is_in(scope)]
        wanted.append(self.defaults.get((each.name, backend.name), ""))
        able = {s.name: s for s in self.strategies if s.recipes and s.serves(each.ring, backend)}
        for name, _, recipe in (multiplier.partition(":") for multiplier in dict.fromkeys(wanted)):
            if recipe and name in able:
                yield Implementation(each, backend, able[name].following(recipe))

    @cached_property
    def refused_recipes(self) -> dict[str, str]:
        """By id, why a back end cannot follow a recipe."""
        reasons = {}
        for each, backend in self._pairs():
            for entry in self._following(each, backend):
                try:
                    entry.strategy.method(each.ring, backend, self.options)
                except ValueError as error:
                    reasons[entry.id] = str(error)
        return reasons

    @cached_property
    def kernel_lists(self) -> list[KernelList]:
        """Where sets share kernels, as ML-KEM does Kyber's, only the first of them lists those."""
        found: dict[object, KernelList] = {}
        hashes = self.library.hash_kernels
        for backend in self.backends:
            if KECCAK in backend.hashes:
                found[backend.name] = KernelList(KECCAK, backend, "hash", KECCAK, hashes[KECCAK])
        for each, backend in self._pairs():
            shape = (each.family.name, each.ring.name, each.rank, each.hash, each.bytes.ct)
            modules: list[tuple[object, str, str, Sequence[str] | None]] = [
                (each.hash, "hash", each.hash, None if each.hash == KECCAK else hashes[each.hash]),
                (shape, "scheme", each.name, each.family.kernels),
                *(
                    ((each.ring.name, s.name), "multiplier", s.name, each.ring.pick(s.kernels))
                    for s in self.strategies
                    if s.serves(each.ring, backend)
                ),
            ]
            for shared, owner, module, names in modules:
                if names:
                    listed = KernelList(each.name, backend, owner, module, names)
                    found.setdefault((backend.name, shared), listed)
        return list(found.values())

    def absences(self) -> Iterator[tuple[Set, Strategy, str]]:
        for each in self.sets:
            for strategy in self.strategies:
                if reason := each.ring.pick(strategy.absent):
                    yield each, strategy, reason
