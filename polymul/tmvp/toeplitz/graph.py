"""Straight-line vector code, as a graph of instructions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

VECTOR_BYTES = 16
ARRANGEMENTS = {8: "16b", 16: "8h", 32: "4s", 64: "2d"}


class Address(NamedTuple):
    pointer: str
    offset: int  # in bytes


@dataclass(eq=False)
class Node:
    """An instruction and its result. `text` has a {} for the result and for each argument, except
    that an accumulator shares the result's.

    A "ldr" is only a value at an address: the register allocator decides when to fetch it.
    """

    text: str
    args: tuple["Node", ...] = ()
    address: Address | None = None
    after: tuple["Node", ...] = ()  # the stores that a load reads
    stream: str = ""

    @property
    def op(self) -> str:
        return self.text.partition(" ")[0]

    @property
    def accumulates(self) -> bool:
        return self.text.count("{}") == len(self.args) > 0


class Graph:
    """Builds each distinct instruction once. `stream` labels new ones for the scheduler."""

    def __init__(self) -> None:
        self.nodes: dict[object, Node] = {}
        self.constants: list[bytes] = []  # all of one length
        self.stream = ""

    def add(self, node: Node) -> Node:
        node.stream = self.stream
        return self.nodes.setdefault((node.text, node.args, node.address), node)

    def emit(self, text: str, *args: Node) -> Node:
        return self.add(Node(text, args))

    def lanewise(self, op: str, bits: int, *args: Node, immediate: int | None = None) -> Node:
        registers = len(args) + (op not in ("mla", "mls", "usra", "srsra"))
        operands = [f"{{}}.{ARRANGEMENTS[bits]}"] * registers
        if immediate is not None:
            operands.append(f"#{immediate}")
        return self.emit(f"{op} {', '.join(operands)}", *args)

    def load(self, pointer: str, offset: int, after: tuple[Node, ...] = ()) -> Node:
        return self.add(Node("ldr", (), Address(pointer, offset), after))

    def store(self, pointer: str, offset: int, node: Node) -> Node:
        return self.add(Node("str", (node,), Address(pointer, offset)))

    def constant(self, data: bytes) -> tuple[Node, int]:
        """A vector that holds the data, and the lane."""
        if data not in self.constants:
            self.constants.append(data)
        vector, lane = divmod(self.constants.index(data), VECTOR_BYTES // len(data))
        return self.load("constants", vector * VECTOR_BYTES), lane

    def splat(self, value: int, bits: int) -> Node:
        lane = (value % 2**bits).to_bytes(bits // 8, "little")
        return self.constant(lane * (VECTOR_BYTES // len(lane)))[0]

    def needed_by(self, roots: Iterable[Node]) -> list[Node]:
        """The instructions that the roots depend on, in the order of their making."""
        needed = set(roots)
        for node in reversed(self.nodes.values()):
            if node in needed:
                needed.update(node.args + node.after)
        return [node for node in self.nodes.values() if node in needed and node.op != "ldr"]
