"""The splits: ways to multiply polynomials of k parts with fewer than k² products of parts.

A split is a list of linear forms E, its evaluation matrix. Its taps F follow from the forms, and
are the transposed interpolation matrix. With a and b cut into parts, the product's parts are

    c[s] = Σ over j of F[j][s] · (E[j]·a) (E[j]·b).

The same numbers multiply a block Toeplitz matrix by a vector. With the matrix's diagonals as
h[0..2k-1) and the vector's blocks, last first, as v[0..k), the product Σ h[r + i] v[i] is

    c[r] = Σ over j of E[j][r] · (F[j]·h) (E[j]·v).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement

from codegen.modular import twos

Form = tuple[int, ...]
Polynomial = tuple[int, ...]  # constant term first


def solve(rows: list[list[Fraction]], unknowns: int) -> list[list[Fraction]]:
    """Gauss-Jordan elimination. Each row holds its coefficients, then its right-hand sides."""
    for column in range(unknowns):
        rows[column:] = sorted(rows[column:], key=lambda row: row[column] == 0)
        pivot = [x / rows[column][column] for x in rows[column]]
        for row in rows:
            if factor := row[column]:
                row[:] = (x - factor * p if p else x for x, p in zip(row, pivot, strict=True))
        rows[column] = pivot
    if any(any(row) for row in rows[unknowns:]):
        raise ValueError("these forms do not determine the product")
    return [row[unknowns:] for row in rows[:unknowns]]


@dataclass(frozen=True)
class Split:
    name: str
    forms: tuple[Form, ...]
    factors: tuple[Polynomial, ...] = ()  # that divide several rows of the taps

    @property
    def ways(self) -> int:
        return len(self.forms[0])

    @property
    def points(self) -> int:
        return len(self.forms)

    @property
    def is_karatsuba(self) -> bool:
        return self.name.startswith("K")

    @cached_property
    def taps(self) -> list[list[Fraction]]:
        """F, a row per form."""
        equations = [
            [Fraction(form[a] * form[b]) for form in self.forms]
            + [Fraction(a + b == s) for s in range(2 * self.ways - 1)]
            for a, b in combinations_with_replacement(range(self.ways), 2)
        ]
        return solve(equations, self.points)

    @cached_property
    def lost_bits(self) -> int:
        """Lanes that wrap cannot be halved exactly: each halving loses a top bit of the result."""
        return -min(twos(tap) for row in self.taps for tap in row if tap)

    def plain_first(self) -> "Split":
        """The same split, starting with the forms that only pick a part."""
        forms = sorted(self.forms, key=lambda form: sum(map(abs, form)) > 1)
        return replace(self, forms=tuple(forms))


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


def karatsuba(ways: int, sign: int = 1) -> Split:
    """Takes the sum of each pair of parts, or with the sign -1 their difference, then each part."""
    pairs = sorted(combinations_with_replacement(range(ways), 2), key=lambda p: p[0] == p[1])
    forms = (tuple({b: sign, a: 1}.get(i, 0) for i in range(ways)) for a, b in pairs)
    return Split(f"K{ways}", tuple(forms))


SPLITS = {
    split.name: split
    for split in (
        karatsuba(2),  # 3 products, no bit lost
        karatsuba(3),  # 6, none
        karatsuba(5),  # 15, none
        toom("T3", 3, "2 ±1"),  # 5, one
        toom("T4", 4, "±1 ±2 1/2"),  # 7, three
        toom("T5", 5, "±1 ±2 ±1/2 3"),  # 9, three: points from ePrint 2023/1637
        toom("W4", 4, "±1 2", roots=[1]),  # 8, one
        toom("W5", 5, "±1 2", roots=[1, -1]),  # 11, one
    )
}
