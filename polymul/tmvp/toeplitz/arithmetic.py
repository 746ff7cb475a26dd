"""Linear combinations of vectors with rational weights, in lanes that wrap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from toeplitz.graph import Graph, Node
from toeplitz.splits import residue, twos


class Value(NamedTuple):
    """scale × node. Scales are free: they surface only as the ratio between two summands."""

    node: Node
    scale: Fraction = Fraction(1)

    def times(self, factor: Fraction | int) -> "Value":
        return Value(self.node, self.scale * factor)


@dataclass(frozen=True)
class Arithmetic:
    graph: Graph
    bits: int
    spare_multiplier: bool = False  # else powers of two are shifts

    def by_constant(self, op: str, *args: Node, factor: Fraction) -> Node:
        value = residue(factor, self.bits)
        if self.bits != 16:
            return self.graph.lanewise(op, self.bits, *args, self.graph.splat(value, self.bits))
        vector, lane = self.graph.constant(value.to_bytes(2, "little"))
        return self.graph.emit(f"{op} {{}}.8h, {{}}.8h, {{}}.h[{lane}]", *args, vector)

    def multiple(self, node: Node, factor: Fraction) -> Node:
        """factor × node, where the factor's denominator is odd."""
        shift = twos(factor)
        odd = factor / 2**shift
        if odd == -1:
            node = self.graph.lanewise("neg", self.bits, node)
        elif odd != 1:
            node = self.by_constant("mul", node, factor=odd)
        return self.graph.lanewise("shl", self.bits, node, immediate=shift) if shift else node

    def add(self, x: Value, y: Value) -> Value:
        if twos(y.scale) < twos(x.scale):
            x, y = y, x
        ratio = y.scale / x.scale
        if abs(ratio) != 1 and self.spare_multiplier:
            op = "mla" if ratio > 0 else "mls"
            node = self.by_constant(op, x.node, y.node, factor=abs(ratio))
        else:
            op = "add" if ratio > 0 else "sub"
            node = self.graph.lanewise(op, self.bits, x.node, self.multiple(y.node, abs(ratio)))
        return Value(node, x.scale)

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
        scale = min((value.scale for value in values), key=twos)
        return [self.multiple(value.node, value.scale / scale) for value in values], scale
