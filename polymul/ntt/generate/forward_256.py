"""Prints the NEON forward transform of Saber's ring.

It has the steps, bounds and layout of neon/forward.c, which serves NTRU's rings. Here the third
layer runs among the first two, since it waits for the multiplier and they for everything else.
"""

import struct
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from tables import LANES, MAIN_Z, RADIX, Transform, centred, rounded_quotient

from codegen.emit import inline_function
from codegen.graph import CONSTANTS, VECTOR_BYTES, Block, Graph, Node
from codegen.kernel import build
from codegen.schedule import Tuning

SPARE_BITS = 3  # of 16, above a coefficient
QUARTER_BYTES = 128
Z = MAIN_Z
TRANSFORM = Transform(wrap=-1, z=Z, blocks=LANES * RADIX, cofactor=1)
# Lanes of one vector. All but the second apply to coefficients at the top of their 16 bits.
DIGITS = {
    "z": Z >> SPARE_BITS,
    "z^2": Z**2,
    "-z^3/2": -(Z**3) >> SPARE_BITS + 1,
    "1/z": rounded_quotient(2**15, Z << SPARE_BITS),
    "back": Z << SPARE_BITS,
}
TUNINGS = Tuning("m1", lookahead=24, spare=2), Tuning("a72", lookahead=48, spare=2, lag=2)

Row = list[Node]


class Forward(Graph):
    """A row is four vectors: one for each quarter, or once transposed, one for each column."""

    def __init__(self, core: str) -> None:
        super().__init__()
        self.core = core
        self.table = [struct.pack("<5hxxi", *DIGITS.values(), TRANSFORM.p)]
        self.digits = self.load(CONSTANTS, 0)
        self.stores: list[Node] = []

    def vector(self, lanes: Sequence[int]) -> Node:
        data = struct.pack("<4i", *lanes)
        if data not in self.table:
            self.table.append(data)
        return self.load(CONSTANTS, self.table.index(data) * VECTOR_BYTES)

    def add_and_subtract(self, a: Node, b: Node) -> tuple[Node, Node]:
        return self.lanewise("add", 32, a, b), self.lanewise("sub", 32, a, b)

    def quarters(self, row: int) -> Row:
        """The first two layers."""
        two, half = ("2", "8h") if row % 2 else ("", "4h")

        def lane(digit: str) -> str:
            return f"h[{list(DIGITS).index(digit)}]"

        def times(a: Node, digit: str, op: str = "smull") -> Node:
            text = f"{op}{two} v{{d}}.4s, v{{0}}.{half}, v{{1}}.{lane(digit)}"
            return self.emit(text, a, self.digits)

        def plus(wide: Node, a: Node) -> Node:
            return self.emit(f"saddw{two} v{{d}}.4s, v{{0}}.4s, v{{1}}.{half}", wide, a)

        raw = (self.load("in", QUARTER_BYTES * q + row // 2 * VECTOR_BYTES) for q in range(LANES))
        top = [self.lanewise("shl", 16, a, immediate=SPARE_BITS) for a in raw]
        a1, a3 = (self.lanewise("sshr", 16, a, immediate=SPARE_BITS) for a in top[1::2])
        high = self.emit(
            f"sqrdmulh v{{d}}.8h, v{{0}}.8h, v{{1}}.{lane('1/z')}", top[0], self.digits
        )
        low = self.emit(
            f"mls v{{d}}.8h, v{{1}}.8h, v{{2}}.{lane('back')}", top[0], high, self.digits
        )

        first = plus(times(low, "-z^3/2", "sqdmull"), high)
        evens = self.add_and_subtract(first, times(top[2], "z"))
        odds = plus(times(a3, "z^2"), a1), plus(times(a1, "z^2"), a3)
        return [x for pair in zip(evens, odds, strict=True) for x in self.add_and_subtract(*pair)]

    def butterfly(self, a: Node, b: Node, depth: int, row: int, lane: str) -> tuple[Node, Node]:
        """a + w b and a - w b. `lane` picks one quarter's w, or all four.

        The difference is 2 a less the sum. A Cortex shifts on the pipe that does not multiply.
        The M1 multiplies as fast as it adds, and copies for nothing, so there one instruction
        makes w b - a. Both operands of a product carry that sign, and it cancels.
        """
        nodes = [((LANES + q) << depth) + (row << depth) // RADIX for q in range(LANES)]
        roots = [centred(TRANSFORM.root(TRANSFORM.split(node)), TRANSFORM.p) for node in nodes]
        quotients = [rounded_quotient(root << 31, TRANSFORM.p) for root in roots]
        w, w_quotient = self.vector(roots), self.vector(quotients)
        quotient = self.emit(f"sqrdmulh v{{d}}.4s, v{{0}}.4s, v{{1}}.{lane}", b, w_quotient)

        twice = self.lanewise("shl", 32, a, immediate=1)
        total = self.emit(f"mla v{{d}}.4s, v{{1}}.4s, v{{2}}.{lane}", a, b, w)
        total = self.emit("mls v{d}.4s, v{1}.4s, v{2}.s[3]", total, quotient, self.digits)
        if self.core == "m1":
            return total, self.lanewise("mls", 32, total, a, self.vector([2] * LANES))
        return total, self.lanewise("sub", 32, twice, total)

    def transpose(self, quarters: Sequence[Node]) -> Row:
        a, b = (
            [self.lanewise(op, 32, *quarters[i : i + 2]) for op in ("trn1", "trn2")] for i in (0, 2)
        )
        return [self.lanewise(op, 64, a[i], b[i]) for op in ("trn1", "trn2") for i in range(2)]

    def write(self, row: int, column: int, value: Node) -> Node:
        """Returns the value as it will be loaded."""
        offset = VECTOR_BYTES * (LANES * row + column)
        self.stores.append(self.store("out", offset, value))
        return self.load("out", offset, self.stores[-1:])


def forward(core: str) -> Block:
    graph = Forward(core)
    rows: dict[int, Row] = {}
    half = RADIX // 2
    for row in range(half):
        high, low = graph.quarters(row + half), graph.quarters(row)
        pairs = [graph.butterfly(low[q], high[q], 0, row, f"s[{q}]") for q in range(LANES)]
        for at, quarters in zip((row, row + half), zip(*pairs, strict=True), strict=True):
            rows[at] = [graph.write(at, *each) for each in enumerate(graph.transpose(quarters))]

    for first, column in product((0, half), range(LANES)):
        x = {row: rows[row][column] for row in range(first, first + half)}
        for depth, row in product((1, 2, 3), x):
            other = row ^ half >> depth
            if row < other:
                x[row], x[other] = graph.butterfly(x[row], x[other], depth, row, "4s")
                if depth == 3:
                    graph.write(row, column, x[row])
                    graph.write(other, column, x[other])
    return replace(graph.block(graph.stores), constants=b"".join(graph.table))


def without_spills(name: str, pointers: list[str], block: Block, tuning: Tuning) -> str:
    function = inline_function(name, pointers, build(block, tuning))
    if function.stack_bytes:
        raise ValueError(f"{name} spills, and negacyclic.c declares no stack for that")
    return function.text


if __name__ == "__main__":
    m1, a72 = (without_spills("forward_256", ["out", "in"], forward(t.core), t) for t in TUNINGS)
    print("/* Generated by polymul/ntt/generate/forward_256.py. */")
    print("#ifdef __ARM_FEATURE_SHA3", m1, "#else", a72, "#endif", sep="\n")
