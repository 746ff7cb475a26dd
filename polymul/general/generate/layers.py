"""The butterflies of a mixed-radix transform.

A *ring* here is modulo y^m − w^e, for a root of unity w, and is named by e. A layer of radix r
splits it into the r rings whose roots are r-th roots of w^e. The groups of one pass run the same
code on different rings, so an `Exponents` has an entry for each group.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd

from . import primes
from .arithmetic import Bounded, Value

Exponents = tuple[int, ...]


class Transform:
    def __init__(self, prime: int, order: int, start: int, paired: bool) -> None:
        """It starts from the ring `start`, or if `paired` from its product with the ring −start."""
        self.prime, self.order, self.start, self.paired = prime, order, start, paired
        self._powers = primes.powers(prime, order)

    def roots(self, exponents: Exponents, power: int = 1) -> tuple[int, ...]:
        return tuple(self._powers[e * power % self.order] for e in exponents)

    def children(self, rings: Exponents | None, radix: int) -> list[Exponents]:
        """None is the whole ring. The first child has the simplest root, so ±1 where it can."""
        if rings is None and self.paired:
            return [(self.start,), (self.order - self.start,)]
        step = self.order // radix
        first = [
            max(range(e // radix, self.order, step), key=lambda root: gcd(root, self.order))
            for e in rings or (self.start,)
        ]
        return [tuple((e + j * step) % self.order for e in first) for j in range(radix)]

    def _dft(self, lanes: Bounded, x: Sequence[Value], sign: int) -> list[Value]:
        """Of a prime length. Outputs j and −j share the products of inputs i and −i."""
        r = len(x)
        w = self.roots(tuple(range(r)), sign * self.order // r)
        if r == 2:
            return [lanes.add(x[0], x[1]), lanes.add(x[0], x[1], -1)]
        if r == 3:
            t = lanes.times(w[1], lanes.add(x[1], x[2], -1))
            rows = (((1, x[1]), (1, x[2])), ((-1, x[2]), (1, t)), ((-1, x[1]), (-1, t)))
            return [lanes.combine([(1, x[0]), *row]) for row in rows]
        half = range(1, r // 2 + 1)
        sums, differences = ([lanes.add(x[i], x[-i], s) for i in half] for s in (1, -1))
        y = [lanes.combine((1, each) for each in (x[0], *sums)), *x[1:]]
        for j in half:
            cosines, sines = (
                [Fraction(w[i * j % r] + s * w[-i * j % r], 2) for i in half] for s in (1, -1)
            )
            even = lanes.combine([(1, x[0]), *zip(cosines, sums, strict=True)])
            odd = lanes.combine(zip(sines, differences, strict=True))
            y[j], y[-j] = lanes.add(even, odd), lanes.add(even, odd, -1)
        return y

    def _pair(self) -> tuple[int, int]:
        """The first root of a paired start, and the sum of both, which is ±1."""
        first, second = self.roots((self.start, -self.start))
        return first, first + second

    def _split(
        self, lanes: Bounded, x: Sequence[Value], rings: Exponents | None, first: Exponents
    ) -> list[Value]:
        if rings is None and self.paired:
            root, both = self._pair()
            t = lanes.times(root, x[1])
            return [lanes.add(x[0], t), lanes.combine([(1, x[0]), (both, x[1]), (-1, t)])]
        return self._dft(lanes, [lanes.times(self.roots(first, i), v) for i, v in enumerate(x)], 1)

    def _join(
        self, lanes: Bounded, y: Sequence[Value], rings: Exponents | None, first: Exponents
    ) -> list[Value]:
        """Undoes `_split`, but for the factor of its radix."""
        if rings is None and self.paired:
            root, both = self._pair()
            t = lanes.times(Fraction(1, 2 * root - both), lanes.add(y[0], y[1], -1))
            return [lanes.combine([(1, y[0]), (1, y[1]), (-both, t)]), lanes.add(t, t)]
        return [
            lanes.times(self.roots(first, -i), v) for i, v in enumerate(self._dft(lanes, y, -1))
        ]

    def descendants(self, rings: Exponents | None, radix: int) -> list[Exponents]:
        """The ring of each output of a pass."""
        found = [rings]
        for prime in primes.factors(radix):
            found = [child for each in found for child in self.children(each, prime)]
        return [each for each in found if each]

    def forward(self, lanes: Bounded, x: Sequence[Value], rings: Exponents | None) -> list[Value]:
        """A pass whose radix is the number of values: a layer for each of its prime factors."""
        if len(x) == 1:
            return list(x)
        radix = primes.factors(len(x))[0]
        size, children = len(x) // radix, self.children(rings, radix)
        columns = [self._split(lanes, x[i::size], rings, children[0]) for i in range(size)]
        rows = zip(zip(*columns, strict=True), children, strict=True)
        return [value for row, child in rows for value in self.forward(lanes, row, child)]

    def inverse(self, lanes: Bounded, y: Sequence[Value], rings: Exponents | None) -> list[Value]:
        """Undoes `forward`, but for the factor of its radix."""
        if len(y) == 1:
            return list(y)
        radix = primes.factors(len(y))[0]
        size, children = len(y) // radix, self.children(rings, radix)
        rows = [self.inverse(lanes, y[j * size :][:size], each) for j, each in enumerate(children)]
        columns = [self._join(lanes, c, rings, children[0]) for c in zip(*rows, strict=True)]
        return [value for row in zip(*columns, strict=True) for value in row]
