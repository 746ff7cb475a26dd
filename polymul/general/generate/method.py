"""Vets a recipe, ranks others by their counted operations, and writes a multiplier's source."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

from codegen.recipe import Recipe, RecipeError
from manifest.library import Backend
from manifest.ring import Ring

from . import chains, ntt, proposals
from .program import Product, source

BATCHES = (slice(10), slice(10, 60))
"""Of the proposals, those that are counted for a default, and those that a search adds."""
RIVALS_OF_OUR_NTT = 4


def lanes_of(backend: Backend) -> int:
    return {"ref": 1, "x86": 32 if "avx512f" in backend.needs else 16}.get(backend.isa, 8)


@cache
def products(ring: Ring, lanes: int, strategy: str, recipe: str) -> list[Product]:
    """A RecipeError says why the recipe cannot give the right product."""
    kinds = [True] * bool(ring.max_small) + [False] * ring.needs_full
    made = [Product(ring, lanes, small) for small in kinds]
    for product in made:
        if strategy == "schoolbook":
            chains.schoolbook(product)
        elif strategy == "ntt":
            ntt.ntt(product, ntt.Recipe.parse(recipe))
        else:
            splits = Recipe.parse(recipe)
            splits.require_sense(max(ring.n, 2 * lanes, 16))
            {"toom": chains.toom, "tmvp": chains.tmvp}[strategy](product, splits)
    return made


@cache
def _proposals(ring: Ring, lanes: int, for_ntt: bool) -> Sequence[str]:
    return (proposals.transforms if for_ntt else proposals.chains)(ring, lanes)


def candidates(strategy: str, ring: Ring, backend: Backend) -> Iterator[str]:
    """Legal recipes, the cheapest of each batch first."""
    lanes = lanes_of(backend)
    for batch in BATCHES:
        costs = {}
        for recipe in _proposals(ring, lanes, strategy == "ntt")[batch]:
            with suppress(RecipeError):
                costs[recipe] = sum(each.cost for each in products(ring, lanes, strategy, recipe))
        yield from sorted(costs, key=costs.__getitem__)


def transforms(ring: Ring, backend: Backend) -> Iterator[str]:
    """For a scheme's ring, whose own NTT was written by hand and is seldom beaten."""
    return islice(candidates("ntt", ring, backend), RIVALS_OF_OUR_NTT)


def describe(strategy: str, ring: Ring, backend: Backend, recipe: str) -> str:
    """A RecipeError says why the strategy cannot follow the recipe, or cannot serve the ring."""
    lanes = lanes_of(backend)
    if not recipe and strategy != "schoolbook":
        for first in _proposals(ring, lanes, strategy == "ntt")[:1]:
            products(ring, lanes, strategy, first)
        raise RecipeError("it needs a recipe")
    products(ring, lanes, strategy, recipe)
    return f"{recipe or strategy}, by the general generator"


def text(strategy: str, ring: Ring, backend: Backend, recipe: str) -> str:
    made = products(ring, lanes_of(backend), strategy, recipe)
    return source(strategy, recipe or strategy, made)
