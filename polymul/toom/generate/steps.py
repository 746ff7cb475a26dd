"""The splits as short sequences of steps, on any values that add, subtract and scale by integers.

A polynomial is a list of values, constant term first. A split cuts it into `ways` parts, which are
the coefficients of a polynomial in z, and turns one product into `points` products of parts. The
steps compute the matrices of codegen/splits.py.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, combinations
from typing import Protocol, Self, TypeVar

from codegen import splits as matrices
from codegen.splits import Split


class Value(Protocol):
    def __add__(self, other: Self, /) -> Self: ...
    def __sub__(self, other: Self, /) -> Self: ...
    def __rmul__(self, factor: int, /) -> Self: ...
    def __truediv__(self, divisor: int, /) -> Self: ...


V = TypeVar("V", bound=Value)

# Adds a product to a polynomial, or subtracts it if the sign is -1. None stands for zero.
Product = Callable[[Sequence[V | None], int], list[V]]


SPLITS = {
    name: (matrices.karatsuba(split.ways, -1) if split.is_karatsuba else split).plain_first()
    for name, split in matrices.SPLITS.items()
    if name[0] in "KT"
}


def evaluate(split: Split, a: Sequence[V]) -> list[V]:
    """Karatsuba takes each part, then each difference of two. Toom-Cook takes these points:

    T3  0, ∞, 2, 1, −1
    T4  0, ∞, 1, −1, 2, −2, 1/2
    T5  0, ∞, 1, −1, 2, −2, 1/2, −1/2, 3

    The value at ±1/2 is that of the reversed polynomial at ±2.
    """
    if split.is_karatsuba:
        return [*a, *(x - y for x, y in combinations(a, 2))]
    values = [a[0], a[-1], *at_both_signs(a, 1)]
    if split.ways == 3:
        return [*values[:2], 2 * (values[2] + a[2]) - a[0], *values[2:]]
    values += at_both_signs(a, 2)
    if split.ways == 4:
        return [*values, horner(a[::-1], 2)]
    return [*values, *at_both_signs(a[::-1], 2), horner(a, 3)]


def horner(a: Sequence[V], z: int) -> V:
    return a[0] + z * horner(a[1:], z) if len(a) > 1 else a[0]


def at_both_signs(a: Sequence[V], z: int) -> list[V]:
    even, odd = horner(a[::2], z * z), z * horner(a[1::2], z * z)
    return [even + odd, even - odd]


# Interpolation finds the coefficients c0, c1, ... from the products at the points above. Modulo
# 2^16 a halving loses a top bit and a doubling wins one back. The steps are ordered so that T3
# loses one bit, and T4 and T5 three.


def interpolate_t3(w: Sequence[V]) -> list[V]:
    c0, c4, two, one, minus_one = w
    odd = (one - minus_one) / 2  # c1 + c3
    rest = one - c0  # c1 + c2 + c3 + c4
    c3 = ((two - minus_one) / 3 - rest) / 2 - 2 * c4
    return [c0, odd - c3, rest - c4 - odd, c3, c4]


def separate(x_y_z: V, x_4y_16z: V, z_4y_16x: V) -> tuple[V, V, V]:
    """Finds x, y and z from x + y + z, x + 4y + 16z and 16x + 4y + z."""
    y = (x_4y_16z + z_4y_16x - 17 * x_y_z) / -9
    z = (x_4y_16z - x_y_z - 3 * y) / 15
    return x_y_z - y - z, y, z


def interpolate_t4(w: Sequence[V]) -> list[V]:
    c0, c6, one, minus_one, two, minus_two, half = w
    odd1 = (one - minus_one) / 2  # c1 + c3 + c5
    odd2 = (two - minus_two) / 4  # c1 + 4 c3 + 16 c5
    even1 = one - c0 - c6 - odd1  # c2 + c4
    even2 = (two - c0 - 64 * c6 - 2 * odd2) / 4  # c2 + 4 c4
    c4 = (even2 - even1) / 3
    c2 = even1 - c4
    odd_half = (half - c6 - 64 * c0 - 16 * even1 + 12 * c4) / 2  # 16 c1 + 4 c3 + c5
    c1, c3, c5 = separate(odd1, odd2, odd_half)
    return [c0, c1, c2, c3, c4, c5, c6]


def interpolate_t5(w: Sequence[V]) -> list[V]:
    c0, c8, one, minus_one, two, minus_two, half, minus_half, three = w
    odd1 = (one - minus_one) / 2  # c1 + c3 + c5 + c7
    odd2 = (two - minus_two) / 4  # c1 + 4 c3 + 16 c5 + 64 c7
    odd_half = (half - minus_half) / 4  # 64 c1 + 16 c3 + 4 c5 + c7
    even1 = one - c0 - c8 - odd1  # c2 + c4 + c6
    even2 = (two - c0 - 256 * c8 - 2 * odd2) / 4  # c2 + 4 c4 + 16 c6
    even_half = (half - c8 - 256 * c0 - 2 * odd_half) / 4  # 16 c2 + 4 c4 + c6
    c2, c4, c6 = separate(even1, even2, even_half)
    mixed = (three - one - 2 * odd1) / 8 - c2 - 820 * c8 - 10 * c4 - 91 * c6
    u = (odd2 - odd1) / 3  # c3 + 5 c5 + 21 c7
    v = (mixed - 3 * u) / 15  # c5 + 14 c7, since mixed is 3 c3 + 30 c5 + 273 c7
    c7 = (odd_half - 64 * odd1 + 48 * u - 180 * v) / -1575
    c5 = v - 14 * c7
    c3 = u - 5 * c5 - 21 * c7
    return [c0, odd1 - c7 - c5 - c3, c2, c3, c4, c5, c6, c7, c8]


def interpolate_toom(split: Split, w: Sequence[V]) -> list[V]:
    return {3: interpolate_t3, 4: interpolate_t4, 5: interpolate_t5}[split.ways](w)


def evaluate_parts(split: Split, a: Sequence[V]) -> list[list[V]]:
    """The polynomial of a part's length at each point."""
    part = len(a) // split.ways
    columns = [evaluate(split, a[i::part]) for i in range(part)]
    return [list(point) for point in zip(*columns, strict=True)]


def known(values: Sequence[V | None]) -> list[V]:
    return [value for value in values if value is not None]


def add(onto: Sequence[V | None], values: Sequence[V], sign: int) -> list[V]:
    return [
        sign * y if x is None else x + y if sign > 0 else x - y
        for x, y in zip(onto, values, strict=True)
    ]


def stored(values: Sequence[V]) -> Product[V]:
    return lambda onto, sign: add(onto, values, sign)


def interpolate(
    splits: Sequence[Split], leaves: Iterator[Product[V]], onto: Sequence[V | None], sign: int = 1
) -> list[V]:
    """Adds to `onto` the product whose leaves come in the depth-first order of evaluation.

    Operands of length m give 2m − 1 values, or 2m where each leaf has an even length too. Products
    accumulate where they land, so that a multiply-add can absorb the addition.
    """
    if not splits:
        return next(leaves)(onto, sign)
    split, rest = splits[0], splits[1:]
    part = (len(onto) + 1) // 2 // split.ways
    size = 2 * part - len(onto) % 2
    total = list(onto)

    def accumulate_at(values: list[V | None], power: int, direction: int) -> None:
        span = slice(power * part, power * part + size)
        values[span] = interpolate(rest, leaves, values[span], direction)

    if split.is_karatsuba:
        # a·b = (1 + z + ... + z^(k−1)) · Σ a_i·b_i·z^i − Σ (a_i − a_j)(b_i − b_j)·z^(i+j), i < j
        diagonal: list[V | None] = [None] * ((split.ways - 1) * part + size)
        for i in range(split.ways):
            accumulate_at(diagonal, i, 1)
        for i in range(part):
            sums = window_sums(known(diagonal[i::part]), split.ways)
            total[i::part] = add(total[i::part], sums, sign)
        for i, j in combinations(range(split.ways), 2):
            accumulate_at(total, i + j, -sign)
    else:
        products = [interpolate(rest, leaves, [None] * size) for _ in range(split.points)]
        for i, column in enumerate(zip(*products, strict=True)):
            span = slice(i, i + split.points * part, part)
            total[span] = add(total[span], interpolate_toom(split, column), sign)
    return known(total)


def window_sums(t: list[V], width: int) -> list[V]:
    """t · (1 + z + ... + z^(width−1)), where t has `width` or `width` + 1 coefficients."""
    rising = accumulate(t[:width], lambda x, y: x + y)
    falling = accumulate(t[:0:-1], lambda x, y: x + y)
    return [*rising, *list(falling)[::-1]]
