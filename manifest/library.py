"""Reads library.toml, and each family's and strategy's file. The fields below are their keys."""

import sys
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

ROOT = Path(__file__).resolve().parent.parent
Value = TypeVar("Value")


@dataclass(frozen=True)
class Backend:
    name: str
    isa: str
    hashes: Sequence[str]
    architecture: str | None = None
    needs: Sequence[str] = ()
    borrows: str | None = None


@dataclass(frozen=True)
class Ring:
    name: str
    family: str
    n: int
    q: int
    wrap: int
    max_terms: int = 1
    max_small: int = 1
    max_weight: int = 1
    needs_full: bool = True

    @property
    def log_q(self) -> int:
        """0 unless q is a power of two."""
        return self.q.bit_length() - 1 if self.q.bit_count() == 1 else 0

    def pick(self, table: Mapping[str, Value]) -> Value | None:
        """The entry for this ring, or else for its family."""
        return table.get(self.name, table.get(self.family))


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
    fastest: str
    """The default multiplier."""
    fastest_on: Mapping[str, str] = field(default_factory=dict)
    """Another default for some back ends."""
    rank: int = 1
    """The side of its matrix."""
    hash: str = "keccak"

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
    recipe: str = ""
    """A user's, in place of each ring's own."""

    @property
    def multiplier(self) -> str:
        """The last part of an id."""
        return f"{self.name}:{self.recipe}" if self.recipe else self.name

    def following(self, recipe: str) -> "Strategy":
        return replace(self, recipe=recipe)

    def serves(self, ring: Ring, backend: Backend) -> bool:
        return backend.isa in self.isas and ring.pick(self.methods) is not None

    def method(self, ring: Ring, backend: Backend, options: Mapping[str, str]) -> str:
        text = ring.pick(self.methods) or ""
        if not text.startswith("polymul."):
            return text
        return str(_function(text)(ring, backend, options, self.recipe))

    def candidates(self, ring: Ring, backend: Backend, options: Mapping[str, str]) -> list[str]:
        """Multipliers with other recipes that it accepts, the most promising first."""
        found, own = [], self.method(ring, backend, options).partition(",")[0]
        for recipe in _function(self.recipes)(ring, backend) if self.recipes else ():
            with suppress(ValueError):
                self.following(recipe).method(ring, backend, options)
                found += [self.following(recipe).multiplier] * (recipe != own)
        return found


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
    files: list[Path]


@cache
def load() -> Library:
    files: list[Path] = []

    def read(*parts: str) -> dict[str, Any]:
        files.append(ROOT.joinpath(*parts))
        return tomllib.loads(files[-1].read_text(encoding="utf-8"))

    top = read("manifest", "library.toml")
    rings = {name: Ring(name, **keys) for name, keys in top["rings"].items()}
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
        files,
    )
