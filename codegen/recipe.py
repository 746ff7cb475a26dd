"""The notation for a chain of splits, such as T3.T4.K2.K2.S16.

It names the splits from the outside in, and then the side of the schoolbook leaf.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import prod

from codegen.splits import SPLITS, Split

MOST_SPLITS, MOST_LEAF = 9, 128
"""Far beyond any fast recipe. They bound the time that generating one takes."""


class RecipeError(ValueError):
    """A recipe that cannot give the right product. The message says why."""


def ways(splits: Iterable[Split]) -> int:
    return prod(split.ways for split in splits)


def points(splits: Iterable[Split]) -> int:
    return prod(split.points for split in splits)


@dataclass(frozen=True)
class Recipe:
    splits: tuple[Split, ...]
    leaf: int

    @staticmethod
    def parse(text: str, known: Mapping[str, Split] = SPLITS) -> "Recipe":
        *names, leaf = text.split(".")
        if not re.fullmatch(r"S[1-9][0-9]*", leaf):
            raise RecipeError(f"{text} must end with the side of its leaf, such as S16")
        if unknown := [name for name in names if name not in known]:
            raise RecipeError(f"{text} has '{unknown[0]}'; the splits are {', '.join(known)}")
        if len(names) > MOST_SPLITS or len(leaf) > 4 or int(leaf[1:]) > MOST_LEAF:
            raise RecipeError(f"{text} is past {MOST_SPLITS} splits, or a leaf of S{MOST_LEAF}")
        return Recipe(tuple(known[name] for name in names), int(leaf[1:]))

    def __str__(self) -> str:
        return ".".join([*(split.name for split in self.splits), f"S{self.leaf}"])

    @property
    def side(self) -> int:
        """The coefficients of an operand."""
        return self.leaf * ways(self.splits)

    @property
    def lost_bits(self) -> int:
        return sum(split.lost_bits for split in self.splits)

    def require(self, n: int, spare_bits: int | None) -> None:
        """`spare_bits` is None if the arithmetic halves exactly."""
        if self.side < n:
            raise RecipeError(f"{self} covers {self.side} of {n} coefficients")
        if spare_bits is not None and self.lost_bits > spare_bits:
            raise RecipeError(f"{self} loses {self.lost_bits} bits of {spare_bits} spare")

    def require_sense(self, n: int) -> None:
        """What a user's recipe must meet besides."""
        if not self.splits:
            raise RecipeError(f"{self} needs a split before its leaf")
        if self.side >= 2 * n:
            raise RecipeError(f"{self} covers {self.side} coefficients, twice the {n} or more")
