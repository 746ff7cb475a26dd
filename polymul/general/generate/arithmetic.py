"""Arithmetic on 16-bit lanes. Each operation writes C, and derives the bound of its result."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from codegen.modular import centred

INT16_MAX, INT32_MAX, WORD = 2**15 - 1, 2**31 - 1, 2**16
ANY = 2**15
"""The bound of a lane about which nothing is known."""
FACTORS_PER_VECTOR = 8

Factor = int | Fraction | tuple[int, ...]
"""A tuple has an entry for each group of a sweep."""


class Value(NamedTuple):
    name: str
    bound: int


ZERO = Value("kr_every(0)", 0)
Term = tuple[Factor, Value]


class Body:
    """Straight-line code, in which each expression is computed once."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.factors: dict[tuple[int, ...], int] = {}
        self.cost = 0
        """A multiplication counts 2, and anything else 1."""
        self._names: dict[str, str] = {}

    def let(self, expression: str, cost: int = 1, kind: str = "kr_lanes") -> str:
        if expression not in self._names:
            self._names[expression] = name = f"v{len(self._names)}"
            self.lines.append(f"const {kind} {name} = {expression};")
            self.cost += cost
        return self._names[expression]

    def factor(self, values: tuple[int, ...]) -> str:
        index = self.factors.setdefault(values, len(self.factors))
        return "k{}, {}".format(*divmod(index, FACTORS_PER_VECTOR))


def _size(factor: tuple[int, ...]) -> int:
    return max(map(abs, factor))


def montgomery_limit(modulus: int) -> int:
    """The largest sum that kr_montgomery takes."""
    return INT32_MAX - WORD - modulus * ANY


def montgomery_bound(modulus: int, bound: int) -> int:
    return (bound + modulus * ANY) // WORD


def montgomery_inverse(modulus: int) -> int:
    return centred(pow(modulus, -1, WORD), WORD)


class Wrapping:
    """Modulo 2^16, where nothing can overflow."""

    def __init__(self, body: Body, modulus: int = WORD) -> None:
        self.body, self.modulus = body, modulus

    def _entries(self, factor: Factor) -> tuple[int, ...]:
        listed = factor if isinstance(factor, tuple) else (factor,)
        entries = tuple(centred(each, self.modulus) for each in listed)
        return entries[:1] if len(set(entries)) == 1 else entries

    def _terms(self, terms: Iterable[Term]) -> list[tuple[tuple[int, ...], Value]]:
        return [(k, x) for factor, x in terms if x.bound and any(k := self._entries(factor))]

    def _plain(self, terms: Sequence[tuple[tuple[int, ...], Value]], bound: int) -> Value:
        """The sum in 16 bits, with no reduction."""
        total = ""
        for k, x in sorted(terms, key=lambda term: (term[0] != (1,), term[0] == (-1,))):
            if k == (1,):
                total = self.body.let(f"kr_plus({total}, {x.name})") if total else x.name
            elif k == (-1,):
                total = self.body.let(f"kr_minus({total or ZERO.name}, {x.name})")
            else:
                call = f"KR_ADD_TIMES({total}, " if total else "KR_TIMES("
                total = self.body.let(f"{call}{x.name}, {self.body.factor(k)})", 2)
        return Value(total, bound) if total else ZERO

    def combine(self, terms: Iterable[Term]) -> Value:
        """The sum of factor times value."""
        return self._plain(self._terms(terms), ANY)

    def reduce(self, x: Value) -> Value:
        return x

    def within(self, x: Value, bound: int) -> Value:
        """Reduced, if it exceeds the bound. It may still do so."""
        return x if x.bound <= bound else self.reduce(x)

    def times(self, factor: Factor, x: Value) -> Value:
        return self.combine([(factor, x)])

    def add(self, a: Value, b: Value, sign: int = 1) -> Value:
        return self.combine([(1, a), (sign, b)])

    def apply(self, matrix: Sequence[Sequence[Factor]], column: Sequence[Value]) -> list[Value]:
        """Two rows in turn that differ only in signs, as at the points ±z, share their sums."""
        results: list[Value] = []
        while rows := [list(zip(row, column, strict=True)) for row in matrix[len(results) :][:2]]:
            pairs = list(zip(rows[0], rows[-1], strict=True))
            same = [(k, x) for (k, x), (other, _) in pairs if k == other]
            opposite = [(k, x) for (k, x), (other, _) in pairs if k and _cancel(k, other)]
            if opposite and len(same) + len(opposite) == len(column):
                even, odd = self.combine(same), self.combine(opposite)
                results += [self.add(even, odd), self.add(even, odd, -1)]
            else:
                results.append(self.combine(rows[0]))
        return results


def _cancel(a: Factor, b: Factor) -> bool:
    return not isinstance(a, tuple) and not isinstance(b, tuple) and a == -b


class Bounded(Wrapping):
    """Signed residues modulo an odd number below 2^15, reduced only where a lane would overflow."""

    def __init__(self, body: Body, modulus: int) -> None:
        super().__init__(body, modulus)
        self._reduced: dict[Value, Value] = {}

    def reduce(self, x: Value) -> Value:
        """To within half the modulus, or at most 2 more. The quotient is rounded twice."""
        bits = self.modulus.bit_length() - 1
        ratio = Fraction(ANY << bits, self.modulus)
        error = Fraction(1, 2 << bits) + abs(ratio - round(ratio)) * x.bound / (ANY << bits)
        bound = int(self.modulus * (Fraction(1, 2) + error))
        if bound >= x.bound - 2:
            return x
        quotient = self.body.let(f"kr_quotient({x.name}, {round(ratio)}, {bits})", 3)
        name = self.body.let(f"kr_less_multiple({x.name}, {quotient}, {self.modulus})", 2)
        return self._reduced.setdefault(x, Value(name, bound))

    def barrett(self, factor: Factor, x: Value) -> Value:
        """x·k − m·round(x·k/m), with k/m rounded to 15 binary places. It is always below m."""
        k, m, let = self._entries(factor), self.modulus, self.body.let
        ratios = tuple((2 * each * ANY + m) // (2 * m) for each in k)
        error = max(abs(each * ANY - ratio * m) for each, ratio in zip(k, ratios, strict=True))
        product = self._plain([(k, x)], ANY).name
        quotient = let(f"KR_HIGH({x.name}, {self.body.factor(ratios)})", 2)
        name = let(f"kr_less_multiple({product}, {quotient}, {m})", 2)
        return Value(name, (m * ANY + 2 * error * x.bound) // WORD)

    def _wide(self, terms: Sequence[tuple[tuple[int, ...], Value]]) -> Value:
        """The sum in 32 bits, and one Montgomery reduction."""
        m, let = self.modulus, self.body.let
        scaled = [(self._entries(tuple(each * WORD for each in k)), x) for k, x in terms]
        if sum(_size(k) * x.bound for k, x in scaled) > montgomery_limit(m):
            scaled = [(k, self.reduce(x)) for k, x in scaled]
        if (bound := sum(_size(k) * x.bound for k, x in scaled)) > montgomery_limit(m):
            half = len(terms) // 2
            return self.add(self.combine(terms[:half]), self.combine(terms[half:]))
        total = "kr_no_sum()"
        for pair in (scaled[i : i + 2] for i in range(0, len(scaled), 2)):
            operands = ", ".join(f"{x.name}, {self.body.factor(k)}" for k, x in pair)
            call = "KR_ADD_TWO" if len(pair) == 2 else "KR_ADD_ONE"
            total = let(f"{call}({total}, {operands})", 2 * len(pair), "kr_wide")
        name = let(f"kr_montgomery({total}, {m}, {montgomery_inverse(m)})", 6)
        return Value(name, montgomery_bound(m, bound))

    def combine(self, terms: Iterable[Term]) -> Value:
        live = [(k, self._reduced.get(x, x)) for k, x in self._terms(terms)]
        if len(live) == 1 and live[0][0] == (1,):
            return live[0][1]
        signs = [term for term in live if term[0] in ((1,), (-1,))]
        others = [term for term in live if term not in signs]
        bound = sum(_size(k) * x.bound for k, x in live)
        # A lone product must leave room for the addition that follows.
        if bound <= (INT16_MAX // 2 if len(live) == len(others) == 1 else INT16_MAX):
            return self._plain(live, bound)
        if not others:
            return self._signed_sum(signs)
        product = self.barrett(*others[0]) if len(others) == 1 else self._wide(others)
        return self.combine([*signs, (1, product)])

    def _signed_sum(self, terms: list[tuple[tuple[int, ...], Value]]) -> Value:
        """Of terms that overflow a lane. It adds the smallest, or reduces the largest."""
        terms = sorted(terms, key=lambda term: term[1].bound)
        if len(terms) > 2:
            return self.combine([(1, self.combine(terms[:2])), *terms[2:]])
        for index in reversed(range(len(terms))):
            sign, x = terms[index]
            if (reduced := self.reduce(x)) != x:
                return self.combine([*terms[:index], (sign, reduced), *terms[index + 1 :]])
        return self._wide(terms)


def modulo(body: Body, modulus: int) -> Wrapping:
    return Bounded(body, modulus) if modulus % 2 else Wrapping(body)
