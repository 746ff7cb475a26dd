"""Reads library.toml, and each family's and strategy's file. The fields below are their keys."""

import sys
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

ROOT = Path(__file__).resolve().parent.parent
KECCAK = "keccak"
Value = TypeVar("Value")


@dataclass(frozen=True)
class Backend:
    name: str
    isa: str
    hashes: Sequence[str]
    architecture: str | None = None
    needs: Sequence[str] = ()
    borrows: str | None = None
    lanes: Sequence[str] = ()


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
    rank: int = 1
    """The side of its matrix."""
    hash: str = KECCAK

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
    """The one to follow. Without it, an implementation follows that of its tuning."""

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

    def proposals(self, ring: Ring, backend: Backend, options: Mapping[str, str]) -> Iterator[str]:
        """Recipes that it accepts, the most promising first."""
        for recipe in _function(self.recipes)(ring, backend) if self.recipes else ():
            if not self.following(recipe).refusal(ring, backend, options):
                yield recipe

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
