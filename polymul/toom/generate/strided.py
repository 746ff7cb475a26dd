"""A negacyclic product modulo 2^16, by splits that take every kth coefficient as a part.

With y = x^k, a(x) = a_0(y) + x·a_1(y) + ..., and each product of parts is negacyclic in y. So no
product is longer than its operands, and interpolation has half of the usual work. This is
known as striding.

The outer splits are T4.K2.K2, so coefficient 16u + 4k + t is position u of the parts (t, k).
Karatsuba turns the four k into nine combinations, and Toom-Cook the four t into seven points.
A batch for each point has eight of the combinations in its lanes. The last batch has the ninth
combination, with the points in its lanes.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, product

from codegen.graph import Node, lanewise
from codegen.splits import Split

from .arithmetic import Wrapping
from .chains import BASE, LANES
from .steps import Product, add, evaluate, interpolate_toom, known, stored
from .vectors import exchange, load, store, transpose

Polynomial = list[Wrapping]
Wrap = Callable[[Wrapping], Wrapping]

# The lane of each combination but the last, in the depth-first order of K2.K2.
COMBINATION_LANES = (0, 1, 2, 4, 5, 6, 3, 7)


def half_differences(x: Node, y: Node) -> Node:
    """The difference of x's two halves, and beside it that of y's."""
    return lanewise("sub", 16, *exchange(x, y, 64))


def spread(toom: Split) -> list[Node]:
    """Evaluates eight positions, from 16 vectors."""

    def at_points(vectors: Sequence[Node]) -> list[Node]:
        return [value.node for value in evaluate(toom, [Wrapping(x) for x in transpose(vectors)])]

    stores, differences, ninths = [], {}, []
    for u in (0, 4, 1, 5, 2, 6, 3, 7):
        x, y = load("in", 2 * u), load("in", 2 * u + 1)
        differences[u] = lanewise("sub", 16, x, y)
        points = at_points([x, y, differences[u], half_differences(x, y)])
        stores += [store("out", batch * BASE + u, point) for batch, point in enumerate(points)]
        if u >= 4:
            ninths.append(half_differences(differences[u - 4], differences[u]))
    points = at_points(ninths)
    rows = transpose(points + points[-1:])
    return stores + [store("out", toom.points * BASE + u, row) for u, row in enumerate(rows)]


def carry(low: Sequence[Wrapping], high: Sequence[Wrapping], wrap: Wrap) -> Polynomial:
    """low + y·high. The last value v of `high` comes round to the front as -wrap(v)."""
    return [low[0] - wrap(high[-1]), *add(low[1:], high[:-1], 1)]


def interleave(parts: Iterable[Sequence[Wrapping]]) -> Polynomial:
    return list(chain.from_iterable(zip(*parts, strict=True)))


def karatsuba(
    levels: int, leaves: Iterator[Product[Wrapping]], size: int, wrap: Wrap
) -> Polynomial:
    """Undoes so many levels of K2, for a product of `size` values."""
    if not levels:
        return next(leaves)([None] * size, 1)
    child = partial(karatsuba, levels - 1, leaves, size // 2, wrap)
    evens, odds = child(), child()
    both = add(evens, odds, 1)
    mixed = add(both, child(), -1) if levels > 1 else next(leaves)(both, -1)
    return interleave([carry(evens, odds, wrap), mixed])


def gather(toom: Split) -> tuple[list[Node], Wrapping]:
    """The whole result. After the transposes, a lane holds 32 neighbouring coefficients of it."""

    def products(batch: int) -> list[tuple[Node, ...]]:
        rows = [load("in", batch * BASE + u) for u in range(BASE)]
        return list(zip(transpose(rows[::2]), transpose(rows[1::2]), strict=True))

    def wrap(v: Wrapping) -> Wrapping:
        return v.at(lanewise("ext", 8, v.node, lanewise("neg", 16, v.node), immediate=14))

    points, ninths = [], products(toom.points)
    guides = list(chain(*zip(*ninths[: toom.points], strict=True)))
    for point in range(toom.points):
        lanes = products(point)
        pairs = [*(lanes[lane] for lane in COMBINATION_LANES), ninths[point]]
        leaves = (stored([Wrapping(node) for node in pair]) for pair in pairs)
        points.append(karatsuba(2, leaves, LANES, wrap))
        guides += chain(*zip(*lanes, strict=True))
        guides += [value.node for value in points[-1]]
    columns = [interpolate_toom(toom, column) for column in zip(*points, strict=True)]
    parts = list(zip(*columns, strict=True))
    folded = [carry(low, high, wrap) for low, high in zip(parts, parts[toom.ways :], strict=False)]
    c = interleave([*folded, parts[toom.ways - 1]])
    stores, width = [], len(c) // LANES
    for column in range(width):
        rows = transpose([value.node for value in c[column * LANES :][:LANES]])
        stores += [store("out", i * width + column, row) for i, row in enumerate(rows)]
    return guides + stores, max(c, key=lambda value: value.lost)


def evaluate_all(splits: Sequence[Split], a: Polynomial) -> list[Polynomial]:
    """The leaves, in depth-first order."""
    if not splits:
        return [a]
    ways = splits[0].ways
    columns = (evaluate(splits[0], a[i : i + ways]) for i in range(0, len(a), ways))
    return [leaf for p in zip(*columns, strict=True) for leaf in evaluate_all(splits[1:], [*p])]


def base_product(splits: Sequence[Split], terms: int, term_stride: int) -> list[Node]:
    """A dot product of negacyclic 16×16 products in each lane."""
    guides: list[Node] = []

    def operands(pointer: str) -> Iterator[tuple[Polynomial, ...]]:
        starts = range(0, terms * term_stride, term_stride)
        polynomials = ([Wrapping(load(pointer, i + j)) for j in range(BASE)] for i in starts)
        return zip(*(evaluate_all(splits, a) for a in polynomials), strict=True)

    def schoolbook(
        a_terms: Sequence[Polynomial],
        b_terms: Sequence[Polynomial],
        onto: Sequence[Wrapping | None],
        sign: int,
    ) -> Polynomial:
        c, size = list(onto), len(onto)
        for a, b in zip(a_terms, b_terms, strict=True):
            for i, j in product(range(size), repeat=2):
                wraps, k = divmod(i + j, size)
                op = "mla" if sign * (-1) ** wraps > 0 else "mls"
                factors, total = (a[i].node, b[j].node), c[k]
                args = (total.node, *factors) if total else factors
                guides.append(lanewise(op if total else "mul", 16, *args))
                c[k] = Wrapping(guides[-1])
        return known(c)

    pairs = zip(operands("a"), operands("b"), strict=True)
    c = karatsuba(len(splits), (partial(schoolbook, a, b) for a, b in pairs), BASE, lambda v: v)
    return guides + [store("out", i, value.node) for i, value in enumerate(c)]
