"""A split's taps as filters: polynomials in the shift from one block of diagonals to the next."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import gcd, lcm
from typing import NamedTuple

from codegen.splits import Polynomial, Split


class Filter(NamedTuple):
    """scale × the product of the factors. Those that several filters have come first."""

    scale: Fraction
    factors: tuple[Polynomial, ...]


def divide(dividend: Polynomial, divisor: Polynomial) -> Polynomial | None:
    """The exact quotient, with the dividend's leading zeros, or None."""
    rest = list(dividend)
    quotient: list[int] = []
    for i in reversed(range(len(dividend) - len(divisor) + 1)):
        quotient.insert(0, rest[i + len(divisor) - 1] // divisor[-1])
        for k, coefficient in enumerate(divisor):
            rest[i + k] -= quotient[0] * coefficient
    return None if any(rest) else tuple(quotient)


def factorise(row: Sequence[Fraction], factors: Sequence[Polynomial]) -> Filter:
    scale = Fraction(gcd(*(x.numerator for x in row)), lcm(*(x.denominator for x in row)))
    rest = tuple(int(x / scale) for x in row)
    found = []
    for factor in factors:
        if quotient := divide(rest, factor):
            found.append(factor)
            rest = quotient
    return Filter(scale, (*found, rest))


@cache
def filters(split: Split) -> list[Filter]:
    return [factorise(row, split.factors) for row in split.taps]
