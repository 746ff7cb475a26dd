"""How coefficients sit in registers, and so how a square of one register's side is multiplied."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from codegen.graph import VECTOR_BYTES, Graph, Node
from codegen.modular import twos
from codegen.recipe import RecipeError

from .arithmetic import Arithmetic, Value

Sums = dict[int, Node]
Window = Callable[[int], Node]  # the diagonals from so many bytes past the main one


def accumulate(graph: Graph, sums: Sums, index: int, ops: str, operands: str, *args: Node) -> None:
    """`ops` names the multiplication that starts a sum, and the one that continues it.

    `operands` has a %d for the place of each argument.
    """
    first, later = ops.split()
    if index in sums:
        sums[index] = graph.emit(f"{later} {operands % (1, 2)}", sums[index], *args)
    else:
        sums[index] = graph.emit(f"{first} {operands % (0, 1)}", *args)


@dataclass(frozen=True)
class Format(ABC):
    """The defaults suit products modulo a power of two, in lanes that wrap."""

    bits: int  # of a coefficient in the outer splits
    operand_bits: int  # of a lane in the inner splits
    sum_bits: int  # of a lane in the inner joins
    steps: int  # of a square's product
    slides: int  # its windows that do not start at a register
    sums: int  # that those steps add to
    spare_bits: int  # that the splits may lose
    carries: int = 0  # registers by which a child's product is longer than its side

    @property
    def lanes(self) -> int:
        return 8 * VECTOR_BYTES // self.bits

    @property
    def widening(self) -> int:
        """The registers that a register's worth of sums takes."""
        return self.sum_bits // self.operand_bits

    @abstractmethod
    def step(self, graph: Graph, sums: Sums, window: Window, vector: Node, step: int) -> None: ...

    def gather(self, graph: Graph, sums: Sums) -> list[Node]:
        """A register's worth of coefficients, in the form that the inner joins take."""
        return list(sums.values())

    def to_operand(self, graph: Graph, value: Value) -> Value:
        """From the outer splits to the inner ones."""
        return value

    def from_sums(self, graph: Graph, nodes: Sequence[Node], side: int) -> list[Node]:
        """From the inner joins to memory."""
        return list(nodes)

    def to_summand(self, graph: Graph, node: Node, summands: int) -> Node:
        """From memory to the outer joins, which add so many."""
        return node

    def to_result(self, lanes: Arithmetic, value: Value) -> Node:
        lost = max(0, -twos(value.scale))
        assert lost <= self.spare_bits
        node = lanes.multiple(value.node, value.scale * 2**lost)
        return lanes.graph.lanewise("ushr", self.bits, node, immediate=lost) if lost else node


class Words(Format):
    """Each coefficient of the vector, by lane, times a window that slides along the diagonals."""

    def __init__(self, log_q: int) -> None:
        super().__init__(16, 16, 16, steps=8, slides=7, sums=1, spare_bits=16 - log_q)

    def step(self, graph: Graph, sums: Sums, window: Window, vector: Node, step: int) -> None:
        operands = f"v{{d}}.8h, v{{%d}}.8h, v{{%d}}.h[{step}]"
        accumulate(graph, sums, 0, "mul mla", operands, window(-2 * step), vector)


class Bytes(Format):
    """Bytes have no multiplication by lane, so one broadcast of four serves four windows.

    The vector must come with each four bytes reversed. Then four neighbouring lanes add to one
    coefficient, and each 16 coefficients of the product come out as a transposed 4×4 matrix.
    """

    def __init__(self, log_q: int) -> None:
        super().__init__(8, 8, 8, steps=4, slides=15, sums=4, spare_bits=8 - log_q)

    def step(self, graph: Graph, sums: Sums, window: Window, vector: Node, step: int) -> None:
        four = graph.emit(f"dup v{{d}}.4s, v{{0}}.s[{step}]", vector)
        operands = "v{d}.16b, v{%d}.16b, v{%d}.16b"
        for row in range(4):
            diagonals = window(row - 4 * step - 3)
            accumulate(graph, sums, row, "mul mla", operands, diagonals, four)

    def gather(self, graph: Graph, sums: Sums) -> list[Node]:
        pairs = (graph.lanewise("addp", 8, sums[row], sums[row + 1]) for row in (0, 2))
        return [graph.lanewise("addp", 8, *pairs)]


class Trits(Format):
    """Products modulo 3 by Kronecker substitution, at 32 products of trits an instruction.

    The outer splits work on thirds of 256, so that bytes wrap modulo 3: a trit x comes as 85x. They
    leave limbs, which are 32-bit integers with four trits as their digits in base 256. The inner
    splits are exact on limbs, and their products have seven digits. A child's side is below 128,
    so its digits fit bytes. The top three digits of each product belong to the next limb, which
    for a child's last limb is in a register of its own.

    Only Karatsuba's splits suit this format. The result is bytes that count modulo 3.
    """

    MAX_SIDE = 112  # so a digit plus its bias is below 240
    MAX_SUMMANDS = 28  # of up to 9 in a byte; and so many thirds are off by less than a 24th

    def __init__(self) -> None:
        super().__init__(8, 32, 64, steps=4, slides=2, sums=2, spare_bits=0, carries=1)

    def step(self, graph: Graph, sums: Sums, window: Window, vector: Node, step: int) -> None:
        """A multiplication takes half of a window, so the middle one needs no load of its own."""
        for half in (0, 1):
            slide, upper = (VECTOR_BYTES * (half - 1), not half) if step == 2 else (-4 * step, half)
            ops, shape = ("smull2 smlal2", "4s") if upper else ("smull smlal", "2s")
            operands = f"v{{d}}.2d, v{{%d}}.{shape}, v{{%d}}.s[{step}]"
            accumulate(graph, sums, half, ops, operands, window(slide), vector)

    def to_operand(self, graph: Graph, value: Value) -> Value:
        ones = graph.splat(1, 8)
        digits = graph.lanewise("srsra", 8, ones, value.node, immediate=6)
        assert abs(value.scale) == 1
        terms = (digits, ones) if value.scale > 0 else (ones, digits)
        return Value(graph.lanewise("sub", 32, *terms))

    def from_sums(self, graph: Graph, nodes: Sequence[Node], side: int) -> list[Node]:
        """Adds a multiple of 3 to each digit, so that none borrows from the next."""
        if side > self.MAX_SIDE:
            raise RecipeError(f"a side of {side} trits overflows the digits")
        bias = (side + -side % 3) * 0x01010101
        rounding = graph.splat(bias << 32 | 1 << 31, 64)
        previous = biases = graph.splat(bias, 32)
        result = []
        for first, second in zip(nodes[::2], nodes[1::2], strict=True):
            high = graph.emit("addhn v{d}.2s, v{0}.2d, v{1}.2d", first, rounding)
            high = graph.emit("addhn2 v{d}.4s, v{1}.2d, v{2}.2d", high, second, rounding)
            carried = graph.lanewise("ext", 8, previous, high, immediate=12)
            low = graph.lanewise("uzp1", 32, first, second)
            result.append(graph.lanewise("add", 32, low, carried))
            previous = high
        return [*result, graph.lanewise("ext", 8, previous, biases, immediate=12)]

    def to_summand(self, graph: Graph, node: Node, summands: int) -> Node:
        """16 and 4 are 1 modulo 3. The first fold leaves at most 28, and the second 9."""
        if summands > self.MAX_SUMMANDS:
            raise RecipeError(f"{summands} summands overflow a byte")
        for bits in (4,) if 28 * summands < 256 else (4, 2):
            low = graph.lanewise("and", 8, node, graph.splat(2**bits - 1, 8))
            node = graph.lanewise("usra", 8, low, node, immediate=bits)
        return node

    def to_result(self, lanes: Arithmetic, value: Value) -> Node:
        assert value.scale == 1
        return self.to_summand(lanes.graph, value.node, 1)
