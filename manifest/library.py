"""Reads library.toml, and each family's and strategy's file. The fields below are their keys."""

import sys
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from .ring import USERS
from .ring import Ring as Ring

ROOT = Path(__file__).resolve().parent.parent
KECCAK = "keccak"
GENERAL = "polymul.general.generate.method"
LEAST_FOR_OWN_CODE = 128
"""The n from which a strategy's own code takes a user's ring."""


class Cpu(NamedTuple):
    """An x86-64 processor, as CPUID names it. Any other is `Cpu()`."""

    vendor: str = ""
    family: int = 0
    model: int = 0


@dataclass(frozen=True)
class CpuKind:
    """schemes/api.c matches these in the same way."""

    vendor: str
    """Empty for any CPU."""
    family: int
    evidence: str
    models: Sequence[int] = ()
    """Without any, the whole family."""
    but: Sequence[str] = ()
    """The sets that were no faster."""

    def holds(self, cpu: Cpu) -> bool:
        is_family = (self.vendor, self.family) == (cpu.vendor, cpu.family)
        return not self.vendor or (is_family and (not self.models or cpu.model in self.models))


@dataclass(frozen=True)
class Backend:
    name: str
    isa: str
    hashes: Sequence[str]
    architecture: str | None = None
    needs: Sequence[str] = ()
    borrows: str | None = None
    lanes: Sequence[str] = ()
    rival: str | None = None
    faster_on: Sequence[CpuKind] = ()


class Sizes(NamedTuple):
    pk: int
    sk: int
    ct: int
    keygen_coins: int
    encaps_coins: int


@dataclass(frozen=True)
class Family:
    name: str
    submitted: str
    """The multiplier of the submission's reference code."""
    isas: Sequence[str]
    extended: bool = False
    """Whether its own code gains from the extensions of a back end that borrows."""
    without: Sequence[str] = ()
    """Back ends that would only repeat another's code."""
    kernels: Sequence[str] = ()


@dataclass(frozen=True)
class Set:
    name: str
    family: Family
    ring: Ring
    level: int
    """As claimed; for NTRU, in the local model."""
    bytes: Sizes
    macros: Mapping[str, int]
    """The family's sources are compiled with these."""
    rank: int = 1
    """The side of its matrix."""
    hash: str = KECCAK

    @staticmethod
    def of_ring(ring: Ring) -> "Set":
        """Stands for a user's ring, and has only products."""
        family = Family(USERS, "schoolbook", ("ref", "neon", "x86"))
        return Set(ring.name, family, ring, 0, Sizes(0, 0, 0, 0, 0), {})

    @property
    def is_kem(self) -> bool:
        return self.family.name != USERS

    def is_in(self, scope: str) -> bool:
        """`saber` names both a set and its family, and stands for the family."""
        return scope in (self.name, self.family.name)


@dataclass(frozen=True)
class Strategy:
    name: str
    isas: Sequence[str]
    methods: Mapping[str, str]
    """By ring or family: how it multiplies, in a few words. It serves no other ring.

    A value MODULE:FUNCTION names a function of the ring, the back end, Meson's options and the
    recipe. It raises a ValueError that says why, if it cannot follow that recipe."""
    absent: Mapping[str, str] = field(default_factory=dict)
    """By ring or family: why it cannot serve."""
    kernels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By ring or family."""
    recipes: str = ""
    """If it follows recipes, MODULE:FUNCTION, which proposes some for a ring and a back end."""
    general: bool = False
    """Whether polymul/general writes it for the rings and recipes that its own code cannot take."""
    recipe: str = ""
    """The one to follow. Without it, an implementation follows that of its tuning."""

    @property
    def multiplier(self) -> str:
        """The last part of an id."""
        return f"{self.name}:{self.recipe}" if self.recipe else self.name

    def following(self, recipe: str) -> "Strategy":
        return replace(self, recipe=recipe)

    def serves(self, ring: Ring, backend: Backend) -> bool:
        able = self.general if ring.general else ring.pick(self.methods) is not None
        return backend.isa in self.isas and able

    def _own_text(self, ring: Ring) -> str:
        """Of users' rings, a strategy's own code takes those that resemble Saber's and NTRU's."""
        alike = ring.log_q and ring.wrap and ring.n >= LEAST_FOR_OWN_CODE
        return ring.pick(self.methods) or "" if not ring.general or alike else ""

    def _own_method(self, ring: Ring, backend: Backend, options: Mapping[str, str]) -> str:
        """It is empty if that is left to polymul/general."""
        text = self._own_text(ring)
        if not text.startswith("polymul."):
            return "" if self.recipe else text
        try:
            return str(_function(text)(ring, backend, options, self.recipe))
        except ValueError:
            if not ring.general:
                raise
            return ""

    def is_general(self, ring: Ring, backend: Backend, options: Mapping[str, str]) -> bool:
        if not ring.general:
            return bool(self.recipe) and not self.has_recipe_for(ring)
        return not self._own_method(ring, backend, options)

    def has_recipe_for(self, ring: Ring) -> bool:
        """Whether its bare name follows a recipe, and is not code that was written by hand."""
        generated = ring.general or self._own_text(ring).startswith("polymul.")
        return bool(self.recipes) and generated

    def method(self, ring: Ring, backend: Backend, options: Mapping[str, str]) -> str:
        return self._own_method(ring, backend, options) or str(
            _function(f"{GENERAL}:describe")(self.name, ring, backend, self.recipe)
        )

    def proposals(self, ring: Ring, backend: Backend, options: Mapping[str, str]) -> Iterator[str]:
        """Recipes that it accepts, the most promising first."""
        seen = set()
        if self.recipes and self._own_text(ring):
            for recipe in _function(self.recipes)(ring, backend):
                rival = self.following(recipe)
                general = ring.general and rival.is_general(ring, backend, options)
                if not general and not rival.refusal(ring, backend, options):
                    seen.add(recipe)
                    yield recipe
        if self.recipes and ring.general:
            others = _function(f"{GENERAL}:candidates")(self.name, ring, backend)
            yield from (recipe for recipe in others if recipe not in seen)

    def refusal(self, ring: Ring, backend: Backend, options: Mapping[str, str]) -> str:
        """Why it cannot follow its recipe, or "" if it can."""
        try:
            self.method(ring, backend, options)
        except ValueError as error:
            return str(error)
        return ""


@cache
def _function(name: str) -> Any:
    module, _, function = name.partition(":")
    sys.path.insert(0, str(ROOT))  # Generators import `codegen` and `cores` from there.
    try:
        return getattr(import_module(module), function)
    finally:
        sys.path.remove(str(ROOT))


@dataclass(frozen=True)
class Library:
    backends: dict[str, Backend]
    rings: dict[str, Ring]
    sets: dict[str, Set]
    strategies: dict[str, Strategy]
    hash_kernels: Mapping[str, Sequence[str]]
    likeliest: Mapping[str, str]
    files: list[Path]

    def with_rings(self, rings: Iterable[Ring]) -> "Library":
        named = {ring.name: ring for ring in rings}
        sets = {name: Set.of_ring(ring) for name, ring in named.items()}
        return replace(self, rings=self.rings | named, sets=self.sets | sets)


@cache
def load() -> Library:
    files: list[Path] = []

    def read(*parts: str) -> dict[str, Any]:
        files.append(ROOT.joinpath(*parts))
        return tomllib.loads(files[-1].read_text(encoding="utf-8"))

    top = read("manifest", "library.toml")
    rings = {}
    for name, keys in top["rings"].items():
        tail = [(0, keys.pop("wrap"))] if "wrap" in keys else keys.pop("tail")
        rings[name] = Ring(name, tail=tuple((e, sign) for e, sign in tail), **keys)
    for keys in top["backends"].values():
        keys["faster_on"] = [CpuKind(**kind) for kind in keys.get("faster_on", ())]
    sets = {}
    for family_name in top["families"]:
        file = read("schemes", family_name, "family.toml")
        shared, members = file.pop("every_set", {}), file.pop("sets")
        family = Family(family_name, **file)
        for name, own in members.items():
            keys = shared | own
            keys |= {"ring": rings[keys["ring"]], "bytes": Sizes(**keys["bytes"])}
            sets[name] = Set(name, family, **keys)
    return Library(
        {name: Backend(name, **keys) for name, keys in top["backends"].items()},
        rings,
        sets,
        {n: Strategy(n, **read("polymul", n, "strategy.toml")) for n in top["strategies"]},
        top["hash_kernels"],
        top["likeliest"],
        files,
    )
