"""Chooses a length and a recipe for each depth, by their counted operations."""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from manifest import library
from manifest.ring import Ring
from polymul.general.generate import ntt, primes, proposals
from polymul.general.generate.arithmetic import montgomery_inverse
from polymul.general.generate.program import Product, round_up

LARGEST_BASE = 48
FRAME_BYTES = 512
"""Of one jump, besides its arrays."""


def _cost(product: Product) -> int:
    """A jump prepares four right operands and six left ones, for six sums of two products."""
    return 4 * product.rhs.cost + 6 * (
        product.lhs.cost + product.finish.cost + 2 * product.dot.cost
    )


def _products(ring: Ring, lanes: int, steps: int) -> Iterator[Product]:
    for leaf in range(lanes, 33, lanes):
        for blocks in range(-(-steps // leaf), steps * 3 // (2 * leaf) + 1):
            if (ring.q - 1) % blocks == 0 and max(
                primes.factors(blocks)
            ) <= proposals.LARGEST_FACTOR:
                cyclic = replace(ring, n=blocks * leaf, tail=((0, 1),), max_terms=2)
                product = Product(cyclic, lanes, small=False)
                ntt.ntt(product, ntt.Recipe((ring.q,), proposals.passes(blocks, 9), leaf))
                yield product


def _depths(levels: Iterable[Product], steps: int) -> Iterator[int]:
    """The stack in use during each level's products."""
    held = 0
    for depth, p in enumerate(levels):
        held += 2 * (4 * p.rhs_size + (steps >> depth)) + FRAME_BYTES
        yield held + 2 * (2 * p.lhs_size + p.acc_size + p.ring.padded) + FRAME_BYTES + p.stack_bytes


def header(ring: Ring, lanes: int) -> Iterator[str]:
    depth = ((2 * ring.n - 2) // LARGEST_BASE).bit_length()
    base = round_up(-(-(2 * ring.n - 1) >> depth), 16)
    levels = [min(_products(ring, lanes, base << d), key=_cost) for d in range(depth, 0, -1)]
    stack = max(_depths(levels, base << depth))
    yield "/* Written by polymul/inverse/generate. */"
    if lanes == 16:
        yield "#define KR_VECTOR_BYTES 32"
    yield '#include "polymul/general/leaves.h"\n'
    yield f"enum {{ STEPS = {base << depth}, BASE_STEPS = {base}, JUMPS_STACK = {stack} }};"
    yield f"enum {{ Q_INVERSE = {montgomery_inverse(ring.q)} }};\n"
    for product in levels:
        yield from product.text(f"cyclic_{product.ring.n}")
    rows = (f"{{&cyclic_{p.ring.n}, {p.ring.padded}}}" for p in levels)
    yield f"static const struct level levels[] = {{{', '.join(rows)}}};\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="polymul.inverse.generate", description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("ring", choices=library.load().rings)
    parser.add_argument("lanes", type=int, choices=(8, 16))
    args = parser.parse_args()
    lines = header(library.load().rings[args.ring], args.lanes)
    args.output.write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
