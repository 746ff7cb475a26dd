"""Vectors of coefficients. Each operation adds instructions, and tracks what keeps them exact."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import floor
from typing import Protocol, Self

from codegen.graph import Node, by_factor, lanewise
from codegen.modular import centred, twos
from codegen.recipe import RecipeError

from .steps import Value

INT16_MAX = 2**15 - 1
INT32_MAX = 2**31 - 1


def widening(op: str, totals: Sequence[Node], a: Node, b: Node | int) -> tuple[Node, ...]:
    """Multiplies both halves into 32-bit lanes, onto the totals if there are any."""
    halves = []
    for half, (name, shape) in enumerate(((op, "4h"), (op + "2", "8h"))):
        args = (*totals[half : half + 1], a)
        text = f"{name} v{{d}}.4s, v{{{len(args) - 1}}}.{shape}, "
        if isinstance(b, int):
            halves.append(Node(text + "{k}", args, constant=b))
        else:
            halves.append(Node(text + f"v{{{len(args)}}}.{shape}", (*args, b)))
    return tuple(halves)


class Vector(Value, Protocol):
    @property
    def node(self) -> Node: ...

    @property
    def wear(self) -> int:
        """Lost bits or a bound: larger is worse."""

    def at(self, node: Node) -> Self:
        """Another vector of which the same is known."""

    def within(self, bound: int) -> Self:
        """The same residues, reduced if the arithmetic has bounds and they exceed this one."""


@dataclass(frozen=True)
class Wrapping:
    """Values modulo 2^16, whose top `lost` bits are arbitrary."""

    node: Node
    lost: int = 0

    def __str__(self) -> str:
        return f"right modulo 2^{16 - self.lost}"

    @property
    def wear(self) -> int:
        return self.lost

    def at(self, node: Node) -> "Wrapping":
        return Wrapping(node, self.lost)

    def within(self, bound: int) -> "Wrapping":
        return self

    def __add__(self, other: "Wrapping") -> "Wrapping":
        return Wrapping(lanewise("add", 16, self.node, other.node), max(self.lost, other.lost))

    def __sub__(self, other: "Wrapping") -> "Wrapping":
        return Wrapping(lanewise("sub", 16, self.node, other.node), max(self.lost, other.lost))

    def __rmul__(self, factor: int) -> "Wrapping":
        if factor == 1:
            return self
        product = by_factor("mul", self.node, factor=centred(factor, 2**16))
        return Wrapping(product, max(0, self.lost - twos(factor)))

    def __truediv__(self, divisor: int) -> "Wrapping":
        shift, node = twos(divisor), self.node
        if shift == 1 and node.op == "sub":
            node = lanewise("uhsub", 16, *node.args)
        elif shift:
            node = lanewise("ushr", 16, node, immediate=shift)
        return pow(divisor >> shift, -1, 2**16) * Wrapping(node, self.lost + shift)


@dataclass(frozen=True)
class Bounded:
    """Signed residues modulo an odd q, reduced only where 16 bits would overflow."""

    node: Node
    q: int
    bound: int

    def __str__(self) -> str:
        return f"within ±{self.bound}"

    @property
    def wear(self) -> int:
        return self.bound

    def at(self, node: Node) -> "Bounded":
        return Bounded(node, self.q, self.bound)

    def within(self, bound: int) -> "Bounded":
        return self if self.bound <= bound else self.barrett(1)

    def barrett(self, factor: int) -> "Bounded":
        """x·factor − q·round(x·factor/q), with factor/q rounded to 15 binary places."""
        ratio = Fraction(factor * 2**15, self.q)
        error = abs(ratio - round(ratio)) * self.bound / 2**15
        product = self.node if factor == 1 else by_factor("mul", self.node, factor=factor)
        quotient = by_factor("sqrdmulh", self.node, factor=round(ratio))
        result = by_factor("mls", product, quotient, factor=self.q)
        return Bounded(result, self.q, floor(self.q * (Fraction(1, 2) + error)))

    def combine(self, name: str, other: "Bounded") -> "Bounded":
        if self.bound + other.bound <= INT16_MAX:
            return Bounded(
                lanewise(name, 16, self.node, other.node), self.q, self.bound + other.bound
            )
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
        return Bounded(by_factor("mul", self.node, factor=factor), self.q, abs(factor) * self.bound)

    def __truediv__(self, divisor: int) -> "Bounded":
        return pow(divisor, -1, self.q) * self


@dataclass(frozen=True)
class Sum:
    """Eight sums of products, which wrap: one register of 16-bit lanes, or two of 32-bit lanes."""

    nodes: tuple[Node, ...]

    @staticmethod
    def multiply_add(total: "Sum | None", a: Node, b: Node, sign: int, wide: bool) -> "Sum":
        name = "mul" if total is None else "mla" if sign > 0 else "mls"
        totals = total.nodes if total else ()
        nodes = (
            widening(f"s{name}l", totals, a, b) if wide else (lanewise(name, 16, *totals, a, b),)
        )
        return Sum(nodes) if total else sign * Sum(nodes)

    def combine(self, name: str, other: "Sum") -> "Sum":
        pairs = zip(self.nodes, other.nodes, strict=True)
        return Sum(tuple(lanewise(name, 16 * len(self.nodes), *pair) for pair in pairs))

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
        inverse = centred(pow(q, -1, 2**16), 2**16)
        multiple = by_factor("mul", lanewise("uzp1", 16, *self.nodes), factor=inverse)
        halves = widening("smlsl", self.nodes, multiple, q)
        return Bounded(lanewise("uzp2", 16, *halves), q, montgomery_bound(q, bound))


def montgomery_limit(q: int) -> int:
    return INT32_MAX - q * 2**15


def montgomery_bound(q: int, bound: int) -> int:
    """The bound of a sum within `bound`, after Montgomery's reduction."""
    if bound > montgomery_limit(q):
        raise RecipeError(f"a sum of products may reach {bound}, which overflows 32 bits")
    return (bound + q * 2**15) >> 16


def combination(terms: Sequence[tuple[Fraction, Bounded]]) -> Bounded:
    """The sum of factor·value over the terms, divided by 2^16."""
    q = terms[0][1].q
    nodes: tuple[Node, ...] = ()
    bound = 0
    for fraction, value in terms:
        factor = centred(fraction, q)
        bound += abs(factor) * value.bound
        if factor and not nodes:
            nodes = widening("smull", (), value.node, factor)
        elif factor:
            nodes = widening("smlal" if factor > 0 else "smlsl", nodes, value.node, abs(factor))
    return Sum(nodes).montgomery(q, bound)


def assertion(pointer: str, sample: Vector | None, indices: Iterable[int]) -> list[str]:
    """What makes a debug build hold vectors in memory to the sample's bound, if it has one."""
    if not isinstance(sample, Bounded):
        return []
    return [f"TOOM_ASSERT({pointer}, {sample.bound}, {', '.join(map(str, indices))});"]
