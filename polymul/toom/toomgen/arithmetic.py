"""Vectors of coefficients. Each operation adds instructions, and tracks what keeps them exact."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import floor
from typing import Protocol, Self

from toomgen.program import Op
from toomgen.splits import Value

INT16_MAX = 2**15 - 1
INT32_MAX = 2**31 - 1


def centred(value: int, modulus: int) -> int:
    return (value + modulus // 2) % modulus - modulus // 2


def twos_in(value: int) -> int:
    return (value & -value).bit_length() - 1


class Vector(Value, Protocol):
    @property
    def op(self) -> Op: ...

    @property
    def wear(self) -> int:
        """Lost bits or a bound: larger is worse."""

    def at(self, op: Op) -> Self:
        """Another vector of which the same is known."""

    def within(self, bound: int) -> Self:
        """The same residues, reduced if the arithmetic has bounds and they exceed this one."""


@dataclass(frozen=True)
class Wrapping:
    """Values modulo 2^16, whose top `lost` bits are arbitrary."""

    op: Op
    lost: int = 0

    def __str__(self) -> str:
        return f"right modulo 2^{16 - self.lost}"

    @property
    def wear(self) -> int:
        return self.lost

    def at(self, op: Op) -> "Wrapping":
        return Wrapping(op, self.lost)

    def within(self, bound: int) -> "Wrapping":
        return self

    def __add__(self, other: "Wrapping") -> "Wrapping":
        return Wrapping(Op("add", [self.op, other.op]), max(self.lost, other.lost))

    def __sub__(self, other: "Wrapping") -> "Wrapping":
        return Wrapping(Op("sub", [self.op, other.op]), max(self.lost, other.lost))

    def __rmul__(self, factor: int) -> "Wrapping":
        if factor == 1:
            return self
        product = Op("mul", [self.op], constant=centred(factor, 2**16))
        return Wrapping(product, max(0, self.lost - twos_in(factor)))

    def __truediv__(self, divisor: int) -> "Wrapping":
        twos = twos_in(divisor)
        halved = Wrapping(Op("ushr", [self.op], constant=twos), self.lost + twos) if twos else self
        return pow(divisor >> twos, -1, 2**16) * halved


@dataclass(frozen=True)
class Bounded:
    """Signed residues modulo an odd q, reduced only where 16 bits would overflow."""

    op: Op
    q: int
    bound: int

    def __str__(self) -> str:
        return f"within ±{self.bound}"

    @property
    def wear(self) -> int:
        return self.bound

    def at(self, op: Op) -> "Bounded":
        return Bounded(op, self.q, self.bound)

    def within(self, bound: int) -> "Bounded":
        return self if self.bound <= bound else self.barrett(1)

    def barrett(self, factor: int) -> "Bounded":
        """x·factor − q·round(x·factor/q), with factor/q rounded to 15 binary places."""
        ratio = Fraction(factor * 2**15, self.q)
        error = abs(ratio - round(ratio)) * self.bound / 2**15
        product = self.op if factor == 1 else Op("mul", [self.op], constant=factor)
        quotient = Op("sqrdmulh", [self.op], constant=round(ratio))
        result = Op("mls", [product, quotient], constant=self.q)
        return Bounded(result, self.q, floor(self.q * (Fraction(1, 2) + error)))

    def combine(self, name: str, other: "Bounded") -> "Bounded":
        if self.bound + other.bound <= INT16_MAX:
            return Bounded(Op(name, [self.op, other.op]), self.q, self.bound + other.bound)
        if self.bound > other.bound:
            return self.barrett(1).combine(name, other)
        return self.combine(name, other.barrett(1))

    def __add__(self, other: "Bounded") -> "Bounded":
        return self.combine("add", other)

    def __sub__(self, other: "Bounded") -> "Bounded":
        return self.combine("sub", other)

    def __rmul__(self, factor: int) -> "Bounded":
        factor = centred(factor, self.q)
        if factor == 1:
            return self
        # A plain product must leave room for the addition that follows.
        if abs(factor) * self.bound > INT16_MAX // 2:
            return self.barrett(factor)
        return Bounded(Op("mul", [self.op], constant=factor), self.q, abs(factor) * self.bound)

    def __truediv__(self, divisor: int) -> "Bounded":
        return pow(divisor, -1, self.q) * self


@dataclass(frozen=True)
class Sum:
    """Eight sums of products, which wrap: one register of 16-bit lanes, or two of 32-bit lanes."""

    ops: tuple[Op, ...]

    @staticmethod
    def multiply_add(total: "Sum | None", a: Op, b: Op, sign: int, wide: bool) -> "Sum":
        if total is None:
            names = ("smull", "smull2") if wide else ("mul",)
            return sign * Sum(tuple(Op(name, [a, b]) for name in names))
        name = "mla" if sign > 0 else "mls"
        names = (f"s{name}l", f"s{name}l2") if wide else (name,)
        return Sum(tuple(Op(n, [op, a, b]) for n, op in zip(names, total.ops, strict=True)))

    def combine(self, name: str, other: "Sum") -> "Sum":
        shape = "4s" if len(self.ops) == 2 else "8h"
        return Sum(
            tuple(Op(name, [*pair], shape) for pair in zip(self.ops, other.ops, strict=True))
        )

    def __add__(self, other: "Sum") -> "Sum":
        return self.combine("add", other)

    def __sub__(self, other: "Sum") -> "Sum":
        return self.combine("sub", other)

    def __rmul__(self, factor: int) -> "Sum":
        return self if factor == 1 else NotImplemented

    def __truediv__(self, divisor: int) -> "Sum":
        return NotImplemented

    def montgomery(self, q: int, bound: int) -> Bounded:
        """Divides by 2^16 modulo q. The true sums are within `bound`, whatever wrapped earlier."""
        low, high = self.ops
        inverse = centred(pow(q, -1, 2**16), 2**16)
        multiple = Op("mul", [Op("uzp1", [low, high])], constant=inverse)
        low = Op("smlsl", [low, multiple], constant=q)
        high = Op("smlsl2", [high, multiple], constant=q)
        return Bounded(Op("uzp2", [low, high]), q, montgomery_bound(q, bound))


def montgomery_limit(q: int) -> int:
    return INT32_MAX - q * 2**15


def montgomery_bound(q: int, bound: int) -> int:
    """The bound of a sum within `bound`, after Montgomery's reduction."""
    if bound > montgomery_limit(q):
        raise ValueError(f"a sum of products may reach {bound}, which overflows 32 bits")
    return (bound + q * 2**15) >> 16


def combination(terms: Sequence[tuple[Fraction, Bounded]]) -> Bounded:
    """The sum of factor·value over the terms, divided by 2^16."""
    q = terms[0][1].q
    ops: list[Op] = []
    bound = 0
    for fraction, value in terms:
        factor = centred(fraction.numerator * pow(fraction.denominator, -1, q), q)
        bound += abs(factor) * value.bound
        if factor and not ops:
            ops = [Op(name, [value.op], constant=factor) for name in ("smull", "smull2")]
        elif factor:
            name = "smlal" if factor > 0 else "smlsl"
            ops = [
                Op(name + half, [total, value.op], constant=abs(factor))
                for half, total in zip(("", "2"), ops, strict=True)
            ]
    return Sum(tuple(ops)).montgomery(q, bound)


def assertion(pointer: str, sample: Vector | None, indices: Iterable[int]) -> list[str]:
    """What makes a debug build hold vectors in memory to the sample's bound, if it has one."""
    if not isinstance(sample, Bounded):
        return []
    return [f"TOOM_ASSERT({pointer}, {sample.bound}, {', '.join(map(str, indices))});"]
