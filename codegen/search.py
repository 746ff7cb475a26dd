"""Lists the recipes that promise to be fastest, by counting their vector operations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from heapq import nsmallest
from typing import NamedTuple

from codegen.recipe import MOST_SPLITS, Recipe
from codegen.splits import Split

KEPT = 6
"""Of the partial recipes that agree in their side and their lost bits."""
MOST_EXCESS = 1.35
MULTIPLICATION = 2
"""Its cost, in additions."""


class Estimate(NamedTuple):
    cost: float
    """In operations on single coefficients."""
    text: str
    side: int
    lost_bits: int


@cache
def _linear_work(split: Split) -> float:
    """Per coefficient of a part: two evaluations, and an interpolation of twice the length.

    Points come in pairs that share half of their sums, which the weight of the taps allows for."""
    evaluation = sum(sum(map(bool, form)) - 1 for form in split.forms)
    scalings = sum(abs(x) > 1 for form in split.forms for x in form)
    taps = sum(bool(tap) for row in split.taps for tap in row)
    return 2 * (evaluation + scalings / 2) + taps + 2 * split.points


def _around(split: Split, inner: Estimate) -> Estimate:
    return Estimate(
        split.points * inner.cost + _linear_work(split) * inner.side,
        f"{split.name}.{inner.text}",
        split.ways * inner.side,
        split.lost_bits + inner.lost_bits,
    )


def _start(tail: str) -> Estimate:
    recipe = Recipe.parse(tail)
    estimate = Estimate(MULTIPLICATION * recipe.leaf**2, f"S{recipe.leaf}", recipe.leaf, 0)
    for split in reversed(recipe.splits):
        estimate = _around(split, estimate)
    return estimate


def _grow(tail: str, splits: Sequence[Split], n: int, spare_bits: int) -> Iterator[Estimate]:
    partial = [_start(tail)]
    for _ in range(MOST_SPLITS - tail.count(".")):
        alike = defaultdict(list)
        for each in (_around(split, inner) for inner in partial for split in splits):
            if each.side <= MOST_EXCESS * n and each.lost_bits <= spare_bits:
                alike[each.side, each.lost_bits].append(each)
        kept = [each for group in alike.values() for each in nsmallest(KEPT, group)]
        yield from (each for each in kept if each.side >= n)
        partial = [each for each in kept if each.side < n]


def cheapest(n: int, spare_bits: int, splits: Iterable[Split], tails: Iterable[str]) -> list[str]:
    """Recipes that cover n and end in one of the tails, the most promising first.

    Generators skip much of what lies beyond n, so the estimate discounts that."""
    usable = list(splits)
    found = [each for tail in tails for each in _grow(tail, usable, n, spare_bits)]
    return [each.text for each in sorted(found, key=lambda e: e.cost * (n / e.side) ** 0.5)]
