"""The splits: ways to do a k×k block Toeplitz product with fewer than k² block products.

Write the matrix's diagonals as h[0..2k-1) and the vector's blocks, last first, as v[0..k), so that
c[a] = Σ h[a + b] v[b]. A split is a list of linear forms E, and computes

    c[a] = Σ over j of E[j][a] · (F[j]·h) (E[j]·v).

The filters F follow from the forms. For Toom-Cook they are the transposed interpolation matrix.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement
from math import gcd, lcm

Form = tuple[int, ...]
Polynomial = tuple[int, ...]  # constant term first


def twos(x: Fraction) -> int:
    """The exponent of 2 in a non-zero fraction."""
    return (x.numerator & -x.numerator).bit_length() - (x.denominator & -x.denominator).bit_length()


def residue(x: Fraction, bits: int) -> int:
    """A fraction with an odd denominator, modulo 2^bits."""
    return x.numerator * pow(x.denominator, -1, 1 << bits) % (1 << bits)


def solve(rows: list[list[Fraction]], unknowns: int) -> list[list[Fraction]]:
    """Gauss-Jordan elimination. Each row holds its coefficients, then its right-hand sides."""
    for column in range(unknowns):
        rows[column:] = sorted(rows[column:], key=lambda row: row[column] == 0)
        pivot = [x / rows[column][column] for x in rows[column]]
        rows = [[x - row[column] * p for x, p in zip(row, pivot, strict=True)] for row in rows]
        rows[column] = pivot
    if any(any(row) for row in rows[unknowns:]):
        raise ValueError("these forms do not determine the product")
    return [row[unknowns:] for row in rows[:unknowns]]


def divide(dividend: Polynomial, divisor: Polynomial) -> Polynomial | None:
    """The exact quotient, with the dividend's leading zeros, or None."""
    rest = list(dividend)
    quotient: list[int] = []
    for i in reversed(range(len(dividend) - len(divisor) + 1)):
        quotient.insert(0, rest[i + len(divisor) - 1] // divisor[-1])
        for k, coefficient in enumerate(divisor):
            rest[i + k] -= quotient[0] * coefficient
    return None if any(rest) else tuple(quotient)


@dataclass(frozen=True)
class Filter:
    """scale × the product of the factors, as a polynomial in the shift from h[s] to h[s + 1]."""

    scale: Fraction
    factors: tuple[Polynomial, ...]


@dataclass(frozen=True)
class Split:
    name: str
    forms: tuple[Form, ...]
    factors: tuple[Polynomial, ...]  # that several filters have; applied first, and only once

    @property
    def ways(self) -> int:
        return len(self.forms[0])

    @cached_property
    def taps(self) -> list[list[Fraction]]:
        """F, a row per form."""
        equations = [
            [Fraction(form[a] * form[b]) for form in self.forms]
            + [Fraction(a + b == s) for s in range(2 * self.ways - 1)]
            for a, b in combinations_with_replacement(range(self.ways), 2)
        ]
        return solve(equations, len(self.forms))

    @cached_property
    def filters(self) -> list[Filter]:
        return [self.factorise(row) for row in self.taps]

    @property
    def lost_bits(self) -> int:
        """Words cannot be halved exactly, so the split computes 2^lost_bits times its result."""
        return -min(twos(tap) for row in self.taps for tap in row if tap)

    def factorise(self, row: Sequence[Fraction]) -> Filter:
        scale = Fraction(gcd(*(x.numerator for x in row)), lcm(*(x.denominator for x in row)))
        rest = tuple(int(x / scale) for x in row)
        found = []
        for factor in self.factors:
            if quotient := divide(rest, factor):
                found.append(factor)
                rest = quotient
        return Filter(scale, (*found, rest))


def toom(name: str, ways: int, points: str, roots: Sequence[int] = ()) -> Split:
    """Evaluates at the points, then at 0 and ∞.

    Each sign in `roots` adds the residue modulo x² ± x + 1, which takes three products for two
    degrees. Modulo 2 it is coprime to every point, so it costs fewer bits than two more points.
    """
    forms: list[Form] = []
    factors: list[Polynomial] = []
    for word in points.split():
        p, q = Fraction(word.lstrip("±")).as_integer_ratio()
        signs = (1, -1) if word.startswith("±") else (1,)
        forms += [tuple((s * p) ** i * q ** (ways - 1 - i) for i in range(ways)) for s in signs]
        factors.append((-p * p, 0, q * q) if len(signs) == 2 else (-p, q))
    for turn in range(3):
        forms += [tuple(s**i * (1, -1, 0)[(i + turn) % 3] for i in range(ways)) for s in roots]
    if roots:
        factors.append((1, 0, 1, 0, 1) if len(roots) == 2 else (1, roots[0], 1))
    forms += [tuple(int(i == end) for i in range(ways)) for end in (0, ways - 1)]
    return Split(name, tuple(forms), tuple(sorted(factors, key=len)))


def karatsuba(ways: int) -> Split:
    """Takes each pair of blocks, then each block."""
    pairs = sorted(combinations_with_replacement(range(ways), 2), key=lambda p: p[0] == p[1])
    forms = tuple(tuple(int(i in pair) for i in range(ways)) for pair in pairs)
    return Split(f"K{ways}", forms, ())


SPLITS = {
    split.name: split
    for split in (
        karatsuba(2),  # 3 products, no bit lost
        karatsuba(3),  # 6, none
        karatsuba(5),  # 15, none
        toom("T3", 3, "±1 2"),  # 5, one
        toom("T4", 4, "±1 ±2 1/2"),  # 7, three
        toom("T5", 5, "±1 ±2 ±1/2 3"),  # 9, three
        toom("W4", 4, "±1 2", roots=[1]),  # 8, one
        toom("W5", 5, "±1 2", roots=[1, -1]),  # 11, one
    )
}
