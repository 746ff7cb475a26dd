"""Linear combinations of vectors with rational weights, in lanes that wrap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from codegen.graph import Graph, Node, by_factor, zero
from codegen.modular import residue, twos

ZERO = zero()  # which sums and products leave out


class Value(NamedTuple):
    """scale × node. Scales are free: they surface only as the ratio between two summands."""

    node: Node
    scale: Fraction = Fraction(1)

    @property
    def is_zero(self) -> bool:
        return self.node is ZERO

    def times(self, factor: Fraction | int) -> "Value":
        return self if factor == 1 else Value(self.node, self.scale * factor)


@dataclass(frozen=True)
class Arithmetic:
    graph: Graph
    bits: int
    shifts: bool = False  # whether multiples share their odd part, and shift it

    def multiple(self, node: Node, factor: Fraction) -> Node:
        """factor × node, where the factor's denominator is odd."""
        if factor == 1:
            return node
        if factor == -1:
            return self.graph.lanewise("neg", self.bits, node)
        if self.shifts and factor != (power := Fraction(2 ** twos(factor))) != 1:
            return self.multiple(self.multiple(node, factor / power), power)
        value = residue(factor, 2**self.bits)
        if self.bits == 16:
            return self.graph.add(by_factor("mul", node, factor=value))
        product = self.graph.lanewise("mul", self.bits, node, self.graph.splat(value, self.bits))
        product.constant = value
        return product

    def settled(self, value: Value) -> Value:
        """The same value, with a power of two as its scale."""
        power = Fraction(2) ** twos(value.scale)
        if abs(value.scale) == power:
            return value
        return Value(self.multiple(value.node, value.scale / power), power)

    def add(self, x: Value, y: Value) -> Value:
        if x.is_zero or y.is_zero:
            return x if y.is_zero else y
        if x.scale == y.scale:
            return Value(self.graph.lanewise("add", self.bits, x.node, y.node), x.scale)
        if twos(y.scale) < twos(x.scale):
            x, y = y, x
        ratio = y.scale / x.scale
        op, term = "add" if ratio > 0 else "sub", self.multiple(y.node, abs(ratio))
        return Value(self.graph.lanewise(op, self.bits, x.node, term), x.scale)

    def total(self, values: Iterable[Value]) -> Value:
        result, *rest = values
        for value in rest:
            result = self.add(result, value)
        return result

    def combine(self, terms: Sequence[tuple[int, Value]]) -> Value:
        """Sums the terms at even and at odd places first: the points p and -p share those sums."""
        places = sorted((i for i, term in enumerate(terms) if term[0]), key=lambda i: i % 2)
        return self.total(
            self.total(terms[i][1].times(terms[i][0]) for i in group)
            for _, group in groupby(places, key=lambda i: i % 2)
        )

    def align(self, values: Sequence[Value]) -> tuple[list[Node], Fraction]:
        """Brings values to one scale."""
        scales = [value.scale for value in values if not value.is_zero]
        scale = min(scales, key=twos, default=Fraction(1))
        nodes = [
            self.graph.add(zero()) if v.is_zero else self.multiple(v.node, v.scale / scale)
            for v in values
        ]
        return nodes, scale
