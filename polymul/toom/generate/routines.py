"""The straight-line code of each stage of a chain.

Splits treat every position within a part alike, so a routine handles one column (a vector from each
part) and its caller loops over the columns. Before the transposition a vector holds eight
neighbouring coefficients of one polynomial; after it, one coefficient of eight polynomials.

Routines take and return a sample vector, which carries the lost bits or bound of data in memory.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import TypeVar, cast

from codegen.graph import Node, zero
from codegen.recipe import ways
from codegen.splits import Split

from .arithmetic import INT16_MAX, Bounded, Sum, Vector, combination
from .chains import BASE, LANES, Chain, Ring
from .steps import Product, add, evaluate_parts, interpolate, known, stored
from .vectors import load, store, transpose

X = TypeVar("X", bound=Vector)


def worst(values: Iterable[X]) -> X:
    return max(values, key=lambda value: value.wear)


def evaluate_all(splits: Sequence[Split], a: list[X], limit: int = INT16_MAX) -> list[list[X]]:
    """The leaves, in depth-first order and within the limit.

    A Karatsuba split at most doubles a bound. Reducing ahead of a run of them touches the fewest
    values.
    """
    if all(split.is_karatsuba for split in splits):
        a = [value.within(limit >> len(splits)) for value in a]
    if not splits:
        return [a]
    points = evaluate_parts(splits[0], a)
    return [leaf for point in points for leaf in evaluate_all(splits[1:], point, limit)]


def spread(ring: Ring, chain: Chain, operand: X, limit: int) -> tuple[list[Node], X]:
    """Evaluates a column by the outer splits, and transposes each batch of leaves.

    Parts that reach beyond the padded polynomial come from `tail`. Spare lanes repeat a leaf.
    """
    stride, whole = chain.part // LANES, ring.padded // chain.part
    parts = [
        operand.at(load("in", i * stride) if i < whole else load("tail", (i - whole) * stride))
        for i in range(ways(chain.outer))
    ]
    leaves = [leaf for (leaf,) in evaluate_all(chain.outer, parts, limit)]
    leaves += leaves[-1:] * (-len(leaves) % LANES)
    stores = []
    for batch in range(chain.batches):
        rows = transpose([leaf.node for leaf in leaves[batch * LANES :][:LANES]])
        stores += [store("out", batch * chain.part + i, row) for i, row in enumerate(rows)]
    return stores, worst(leaves)


def gather(ring: Ring, chain: Chain, product: X) -> tuple[list[Node], Vector]:
    """Transposes a column of both halves of each product back, and undoes the outer splits.

    A negacyclic product is also folded. Modulo an odd q, Montgomery's factor is taken out.
    """
    guides: list[Node] = []

    def leaves() -> Iterator[Product[X]]:
        for batch in range(chain.batches):
            starts = (2 * batch * chain.part, (2 * batch + 1) * chain.part)
            halves = [transpose([load("in", i + j) for j in range(LANES)]) for i in starts]
            for low, high in zip(*halves, strict=True):
                guides.extend((low, high))
                yield stored([product.at(low), product.at(high)])

    parts = ways(chain.outer)
    result: Sequence[Vector]
    if ring.wraps:
        c = interpolate(chain.outer, leaves(), [None] * (2 * parts))
        if ring.wrap == -1:
            c = add(c[:parts], c[parts:], -1)
        result = c
    else:
        first, *rest = chain.outer
        source, size = leaves(), 2 * ways(rest)
        products = [interpolate(rest, source, [None] * size) for _ in range(first.points)]
        result = interpolate_by_matrix(ring, first, cast("list[list[Bounded]]", products))
    nodes = [value.node for value in result]
    stores = [store("out", i * chain.part // LANES, node) for i, node in enumerate(nodes)]
    return guides + stores, worst(result)


def interpolate_by_matrix(
    ring: Ring, split: Split, products: Sequence[Sequence[Bounded]]
) -> list[Bounded]:
    """Undoes the first split, folds the product and multiplies it by 2^16, modulo an odd q.

    There each scaling step of an interpolation costs three multiplications. One matrix, applied in
    32 bits, is cheaper, and needs no reduction but its last.
    """
    part = len(products[0]) // 2

    def factor(point: int, half: int, power: int) -> Fraction:
        """What a half of a point's product adds to the result's part number `power`."""
        total = Fraction(0)
        for i, tap in enumerate(split.taps[point]):
            folds, place = divmod(i + half, split.ways)
            total += tap * ring.wrap**folds * (place == power)
        return total

    c = {}
    for column in range(part):
        for power in range(split.ways):
            terms = [
                (2**32 * factor(point, half, power), product[half * part + column])
                for point, product in enumerate(products)
                for half in (0, 1)
            ]
            c[power * part + column] = combination(terms).within(ring.q - 1)
    return [c[i] for i in sorted(c)]


def evaluate_inner(split: Split, part: int, columns: int, operand: X) -> list[Node]:
    """Writes the points that are not plain parts, in order, `2 * part` vectors apart."""
    stores = []
    for column in range(columns):
        parts = [operand.at(load("in", i * part + column)) for i in range(split.ways)]
        points = [point for (point,) in evaluate_parts(split, parts) if point not in parts]
        stores += [store("out", 2 * i * part + column, x.node) for i, x in enumerate(points)]
    return stores


def interpolate_inner(
    split: Split, part: int, columns: int, product: X, slots: Sequence[int]
) -> tuple[list[Node], X]:
    """Reads the product at each point from its slot of `2 * part` vectors."""
    stores = []
    for column in range(columns):
        leaves = (
            stored([product.at(load("in", (2 * slot + half) * part + column)) for half in (0, 1)])
            for slot in slots
        )
        c = interpolate([split], leaves, [None] * (2 * split.ways))
        stores += [store("out", i * part + column, value.node) for i, value in enumerate(c)]
    return stores, worst(c)


def base_product(
    splits: Sequence[Split], lhs: X, rhs: X, terms: int, term_stride: int
) -> tuple[list[Node], Vector]:
    """A dot product of 16×16 products in each lane. The 32nd coefficient is zero."""
    wide = isinstance(lhs, Bounded)
    guides: list[Node] = []

    def operands(pointer: str, sample: X) -> Iterator[tuple[list[X], ...]]:
        starts = islice(range(0, terms * term_stride, term_stride), terms)
        polynomials = ([sample.at(load(pointer, i + j)) for j in range(BASE)] for i in starts)
        return zip(*(evaluate_all(splits, a) for a in polynomials), strict=True)

    def schoolbook(
        a_terms: Sequence[list[X]],
        b_terms: Sequence[list[X]],
        onto: Sequence[Sum | None],
        sign: int,
    ) -> list[Sum]:
        c = list(onto)
        for a, b in zip(a_terms, b_terms, strict=True):
            for i, j in tiles(len(a)):
                c[i + j] = total = Sum.multiply_add(c[i + j], a[i].node, b[j].node, sign, wide)
                guides.extend(total.nodes)
        return known(c)

    pairs = zip(operands("a", lhs), operands("b", rhs), strict=True)
    leaves: Iterator[Product[Sum]] = (partial(schoolbook, a, b) for a, b in pairs)
    sums = interpolate(splits, leaves, [None] * (2 * BASE - 1))
    c: list[Vector]
    if isinstance(lhs, Bounded):
        c = [total.montgomery(lhs.q, terms * BASE * lhs.wear * rhs.wear) for total in sums]
    else:
        c = [lhs.at(total.nodes[0]) for total in sums]
    nodes = [value.node for value in c] + [zero()]
    return guides + [store("out", i, node) for i, node in enumerate(nodes)], worst(c)


def tiles(size: int) -> list[tuple[int, int]]:
    """Pairs of indices in an order whose operands and sums fit the registers."""
    rows = min(size, 8)
    return [(top + i, j) for top in range(0, size, rows) for j in range(size) for i in range(rows)]
