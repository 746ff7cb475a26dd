"""The three linear maps of a chain of splits, on symbolic vectors.

A vector of m coefficients is a list of values, each a register's worth. An m×m Toeplitz matrix is
a list of twice as many, which hold its diagonals t[-m..m).
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from codegen.splits import Polynomial, Split

from .arithmetic import Arithmetic, Value
from .filters import filters

Chain = Sequence[Split]
Block = list[Value]


def descend(
    chain: Chain, block: Block, step: Callable[[Split, Block], Iterator[Block]]
) -> Iterator[Block]:
    """Yields the leaves depth first, so that code is made in the order in which it is needed."""
    if not chain:
        yield block
        return
    for child in step(chain[0], block):
        yield from descend(chain[1:], child, step)


def split_vector(lanes: Arithmetic, chain: Chain, vector: Block) -> Iterator[Block]:
    def step(split: Split, block: Block) -> Iterator[Block]:
        size = len(block) // split.ways
        for form in split.forms:
            yield [
                lanes.combine(list(zip(form, block[column::size][::-1], strict=True)))
                for column in range(size)
            ]

    return descend(chain, vector, step)


def apply_filter(lanes: Arithmetic, factors: Sequence[Polynomial], column: Block, at: int) -> Value:
    if not factors:
        return column[at]
    *earlier, last = factors
    return lanes.total(
        apply_filter(lanes, earlier, column, at + i).times(tap)
        for i, tap in sorted(enumerate(last), key=lambda term: (abs(term[1]), term[0]))
        if tap
    )


def split_matrix(lanes: Arithmetic, chain: Chain, matrix: Block) -> Iterator[Block]:
    def step(split: Split, block: Block) -> Iterator[Block]:
        size = len(block) // (2 * split.ways)
        for child in filters(split):
            columns = [
                [apply_filter(lanes, child.factors, block[column::size], half) for half in (0, 1)]
                for column in range(size)
            ]
            yield [column[half].times(child.scale) for half in (0, 1) for column in columns]

    return descend(chain, matrix, step)


def join_thirds(lanes: Arithmetic, two: Value, one: Value, minus_one: Value) -> Block:
    """T3's rows from three of its points. Those at -1 and 2 owe a third, so they add first."""
    thirds, whole = lanes.add(minus_one, two), lanes.add(one, two.times(3))
    return [lanes.add(one, thirds), lanes.add(whole, thirds.times(-1)), lanes.add(whole, thirds)]


def join(lanes: Arithmetic, chain: Chain, leaves: Iterator[Block]) -> Block:
    """Assembles the product from those of the leaves, adding each child as soon as it is whole."""
    if not chain:
        return next(leaves)
    split = chain[0]
    sums: dict[tuple[int, int], Value] = {}
    remaining = split.forms
    if split.name == "T3":
        remaining = remaining[3:]
        children = [join(lanes, chain[1:], leaves) for _ in range(3)]
        for column, values in enumerate(zip(*children, strict=True)):
            sums |= {(row, column): x for row, x in enumerate(join_thirds(lanes, *values))}
    for _, group in groupby(remaining, key=lambda form: [abs(x) for x in form]):
        forms = list(group)
        children = [join(lanes, chain[1:], leaves) for _ in forms]
        for column, values in enumerate(zip(*children, strict=True)):
            for row, weights in enumerate(zip(*forms, strict=True)):
                if weights[0]:
                    term = lanes.total(v.times(w) for v, w in zip(values, weights, strict=True))
                    earlier = sums.get((row, column))
                    sums[row, column] = lanes.add(earlier, term) if earlier else term
    return [sums[place] for place in sorted(sums)]
