"""The recipes that are worth trying for a ring, roughly the most promising first."""

from collections.abc import Iterator
from math import gcd, log2, prod

from codegen import search
from codegen.splits import SPLITS
from manifest.ring import Ring
from manifest.turns import in_turn

from . import ntt, primes
from .chains import divisor
from .leaves import unit
from .program import round_up

LARGEST_LEAF = 64
LARGEST_PRIME = 2**14
"""Larger ones leave no room for an addition."""
LARGEST_FACTOR = 19


def _leaves(lanes: int) -> range:
    step = max(unit(lanes), 8)
    return range(step, LARGEST_LEAF + 1, step)


def chains(ring: Ring, lanes: int) -> list[str]:
    """For Toom-Cook and Toeplitz products. Karatsuba alone serves where nothing else does."""
    usable = [s for s in SPLITS.values() if gcd(divisor(s), ring.q) == 1 or ring.log_q]
    sides = [side for side in _leaves(lanes) if side >= 16 and side % 16 == 0]
    lists = [search.cheapest(ring.n, 16 - ring.log_q, usable, [f"S{side}"]) for side in sides]
    depth = max(1, (-(-ring.n // LARGEST_LEAF) - 1).bit_length())
    plain = "K2." * depth + f"S{round_up(-(-ring.n >> depth), _leaves(lanes).step)}"
    return in_turn([[plain], *lists])


def passes(blocks: int, largest: int, even_first: bool = False) -> tuple[int, ...]:
    """A factor above 3 has a pass of its own. It goes first, where it needs no twiddle factors."""
    factors = primes.factors(blocks)[::-1]
    alone, shared = [f for f in factors if f > 3], [f for f in factors if f <= 3]
    for count in range(bool(shared), len(shared) + 1):
        merged = [1] * count
        for factor in shared:
            merged[merged.index(min(merged))] *= factor
        if max(merged, default=1) <= largest:
            break
    radices = [*alone, *sorted(merged, reverse=True)]
    return tuple(sorted(radices, key=lambda radix: even_first and radix % 2))


def _moduli(ring: Ring, order: int, bound: int) -> tuple[int, ...]:
    """q if it has the roots, and otherwise the fewest primes that do, and the smallest."""
    if primes.is_odd_prime(ring.q) and (ring.q - 1) % order == 0:
        return (ring.q,)
    able = [p for p in primes.with_roots(order, LARGEST_PRIME) if p != ring.q]
    counts = range(1, ntt.MOST_PRIMES + 1)
    windows = (able[i : i + count] for count in counts for i in range(len(able) - count + 1))
    return next((tuple(w) for w in windows if ntt.suffice(w, bound)), ())


def _shapes(ring: Ring, lanes: int) -> Iterator[tuple[int, int, ntt.Start, bool]]:
    """The blocks, their side, the polynomial, and whether that is the ring's own."""
    own = ntt.start_of(ring)
    for leaf in _leaves(lanes):
        if own and ring.n > leaf and ring.n % (leaf * (1 + own.paired)) == 0:
            yield ring.n // leaf, leaf, own, True
        least = max(2, -(-(2 * ring.n - 1) // leaf))
        for blocks in range(least, least * 4 // 3 + 1):
            yield blocks, leaf, ntt.CYCLIC, False


def _rough_cost(recipe: ntt.Recipe) -> float:
    layers = sum(log2(f) if f <= 3 else f / 3 + 1 for f in primes.factors(prod(recipe.radices)))
    return len(recipe.primes) * recipe.length * (5 * layers + recipe.leaf + 2 * len(recipe.radices))


def transforms(ring: Ring, lanes: int) -> list[str]:
    found = set()
    for blocks, leaf, start, own in _shapes(ring, lanes):
        if max(primes.factors(blocks)) <= LARGEST_FACTOR:
            bound = ntt.integer_bound(ring, not ring.needs_full, own)
            if moduli := _moduli(ring, start.order(blocks), bound):
                radices = (passes(blocks, largest, start.paired) for largest in (8, 16))
                found |= {ntt.Recipe(moduli, each, leaf) for each in radices}
    return [str(each) for each in sorted(found, key=lambda each: (_rough_cost(each), str(each)))]
