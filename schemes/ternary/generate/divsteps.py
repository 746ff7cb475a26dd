"""The steps of neon_wasm/divsteps.c on NEON, whose state only just fits the registers.

That file explains a step, and its `struct state` gives the order of the words. Here the factor c is
minus the ratio of the constant terms, so a step adds c*f to g.
"""

from typing import NamedTuple

from codegen.emit import inline_function
from codegen.graph import VECTOR_BYTES, Block, Graph, Node, zero
from codegen.kernel import build
from codegen.schedule import Tuning

from .modulus import row_count

# Steps in one call: enough to pay for loading and storing the state, and few enough for the cache.
BATCHES = range(16, 28)
# With this few rows the M1 waits for each step's factor, and not for its pipes.
LATENCY_BOUND_ROWS = 4


class Trits(NamedTuple):
    nonzero: Node
    negative: Node


class Steps:
    """Builds the graph, and notes when each node is due, in units of one row's work."""

    def __init__(self, rows: int, sha3: bool) -> None:
        self.graph, self.rows, self.sha3 = Graph(), rows, sha3
        self.due: dict[Node, float] = {}
        self.excess, *words = (
            self.graph.load("state", VECTOR_BYTES * i) for i in range(1 + 4 * rows)
        )
        self.f = [Trits(*words[i : i + 2]) for i in range(0, len(words), 4)]
        self.g = [Trits(*words[i : i + 2]) for i in range(2, len(words), 4)]

    def logic(self, op: str, *args: Node) -> Node:
        return self.graph.lanewise(op, 8, *args)

    def xor3(self, a: Node, b: Node, c: Node) -> Node:
        if self.sha3:
            return self.logic("eor3", a, b, c)
        return self.logic("eor", self.logic("eor", a, b), c)

    def xor_unless(self, a: Node, b: Node, c: Node) -> Node:
        """a ^ (b & ~c)"""
        if self.sha3:
            return self.logic("bcax", a, b, c)
        return self.logic("eor", a, self.logic("bic", b, c))

    def insert(self, op: str, old: Node, new: Node, mask: Node) -> Node:
        """`bit` takes the new bits where the mask is set, and `bif` where it is clear."""
        return self.graph.emit(f"{op} v{{d}}.16b, v{{1}}.16b, v{{2}}.16b", old, new, mask)

    def compare(self, op: str, x: Node) -> Node:
        return self.graph.emit(f"{op} v{{d}}.2d, v{{0}}.2d, #0", x)

    def test_first_bit(self, op: str, row: Node) -> Node:
        return self.compare(op, self.graph.emit("dup v{d}.2d, v{0}.d[0]", row))

    def rotate(self, row: Node) -> Node:
        if self.sha3:
            return self.graph.lanewise("xar", 64, row, self.graph.add(zero()), immediate=63)
        doubled = self.graph.lanewise("add", 64, row, row)
        return self.graph.lanewise("usra", 64, doubled, row, immediate=63)

    def add_multiple(self, f: Trits, g: Trits, c: Trits, hurry: bool) -> Trits:
        """g + c*f. A nonzero term gives the sum its own sign if g is zero, and otherwise the other
        sign. In that case the sum is zero unless this changes g's sign."""
        term = self.logic("and", f.nonzero, c.nonzero)
        negative = self.insert(
            "bif", self.xor3(f.negative, g.nonzero, c.negative), g.negative, term
        )
        if hurry:  # one instruction more, but one fewer in a row
            doubles = self.logic("bic", g.nonzero, self.xor3(f.negative, g.negative, c.negative))
            return Trits(self.xor_unless(g.nonzero, term, doubles), negative)
        changed = self.logic("eor", negative, g.negative)
        return Trits(self.xor_unless(term, g.nonzero, changed), negative)

    def new_nodes_are_due(self, time: float) -> None:
        self.due |= dict.fromkeys(list(self.graph.nodes.values())[len(self.due) :], time)

    def take(self, step: int) -> None:
        f, g, start = self.f, list(self.g), step * self.rows
        signs = self.logic("eor", f[0].negative, g[0].negative)
        c = Trits(self.test_first_bit("cmlt", g[0].nonzero), self.test_first_bit("cmge", signs))
        # A swap complements the excess, and any other step subtracts 1. It takes an instruction
        # less to leave the complement of that, so odd steps start from a complement.
        ahead, count = ("cmlt", "sub") if step % 2 else ("cmge", "add")
        keep = self.logic("orn", self.compare(ahead, self.excess), c.nonzero)
        self.excess = self.logic("eor", self.graph.lanewise(count, 64, self.excess, keep), keep)
        # The factor needs only two rows of the step before, and overlaps most of the others.
        self.new_nodes_are_due(start - self.rows + 2.5)

        for done, row in enumerate([1, 0, *range(2, self.rows)]):
            hurry = row == 1 and self.sha3 and self.rows <= LATENCY_BOUND_ROWS
            total = self.add_multiple(f[row], g[row], c, hurry)
            self.g[row - 1] = total if row else Trits(*map(self.rotate, total))
            pairs = zip(f[row], g[row], strict=True)
            f[row] = Trits(*(self.insert("bif", old, new, keep) for old, new in pairs))
            self.new_nodes_are_due(start + done)

    def block(self) -> Block:
        rows = zip(self.f, self.g, strict=True)
        words = [self.excess, *(word for f, g in rows for word in (*f, *g))]
        offsets = {word: VECTOR_BYTES * i for i, word in enumerate(words)}
        order = []
        for node in sorted(self.graph.block(words).code, key=self.due.__getitem__):
            order.append(node)
            if node in offsets:
                order.append(self.graph.store("state", offsets[node], node))
        return Block(order)


def function(core: str, rows: int, batch: int) -> str:
    steps = Steps(rows, sha3=core == "m1")
    for step in range(batch):
        steps.take(step)
    if batch % 2:
        steps.excess = steps.logic("mvn", steps.excess)
        steps.new_nodes_are_due(batch * rows)
    return inline_function("take_batch", ["state"], build(steps.block(), Tuning(core))).text


def header(degree: int) -> list[str]:
    rows, needed = row_count(degree), 2 * degree - 1
    # A call costs about as much as 0.6 steps.
    batch = min(BATCHES, key=lambda batch: -(-needed // batch) * (batch + 0.6))
    return [
        f"enum {{ GENERATED_ROWS = {rows}, BATCH_STEPS = {batch} }};",
        "#ifdef __ARM_FEATURE_SHA3",
        function("m1", rows, batch),
        "#else",
        function("a72", rows, batch),
        "#endif",
    ]
