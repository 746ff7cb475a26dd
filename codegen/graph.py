"""Straight-line AArch64 code before it has registers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple

VECTOR_BYTES = 16
ARRANGEMENTS = {8: "16b", 16: "8h", 32: "4s", 64: "2d"}
ACCUMULATING = {"mla", "mls", "usra", "srsra"}  # of those that `lanewise` writes
CONSTANTS = "constants"  # the pointer to a block's table


class Bank(IntEnum):
    SCALAR = 0
    VECTOR = 1


# x18 belongs to the platform, and x29 is the frame pointer.
REGISTERS = {Bank.SCALAR: (*range(18), *range(19, 29), 30), Bank.VECTOR: tuple(range(32))}
REGISTER_BYTES = {Bank.SCALAR: 8, Bank.VECTOR: VECTOR_BYTES}
LANE_REGISTERS = 16  # only v0 to v15 can give a 16-bit lane to a multiplication


class Address(NamedTuple):
    """Memory behind different pointers must not overlap, if a block writes to either."""

    pointer: str
    offset: int  # in bytes


@dataclass(eq=False, slots=True)
class Node:
    """An instruction, which also stands for its result.

    In `text`, {d} is the number of the result's register, and {0}, {1}... are the arguments'. An
    instruction that lacks {0} works in place: its result takes the first argument's register.
    {k} is a lane that holds `constant`, a 16-bit factor.

    Nodes with an address come from `load` and `store`.
    """

    text: str
    args: tuple["Node", ...] = ()
    bank: Bank = Bank.VECTOR
    address: Address | None = None
    after: tuple["Node", ...] = ()  # the stores that a load reads
    constant: int | None = None
    stream: str = ""  # a label for order.paced

    @property
    def op(self) -> str:
        return self.text.partition(" ")[0]

    @property
    def is_load(self) -> bool:
        return self.text == "ldr"

    @property
    def is_store(self) -> bool:
        return self.text == "str"

    @property
    def in_place(self) -> bool:
        return bool(self.args) and "{0}" not in self.text and self.text != "str"


def given(bank: Bank = Bank.VECTOR) -> Node:
    """A value that is in a register when its block starts."""
    return Node("", bank=bank)


def load(pointer: str, offset: int, after: Iterable[Node] = (), bank: Bank = Bank.VECTOR) -> Node:
    """A value at an address. Unless its block lists it, the spiller decides when to fetch it."""
    return Node("ldr", (), bank, Address(pointer, offset), tuple(after))


def store(pointer: str, offset: int, value: Node) -> Node:
    return Node("str", (value,), value.bank, Address(pointer, offset))


def copy(value: Node) -> Node:
    text = "mov v{d}.16b, v{0}.16b" if value.bank is Bank.VECTOR else "mov x{d}, x{0}"
    return Node(text, (value,), value.bank)


def zero() -> Node:
    return Node("movi v{d}.2d, #0")


@cache
def lanewise_text(op: str, bits: int, count: int, immediate: int | None) -> str:
    names = ["d", *range(op in ACCUMULATING, count)]
    operands = [f"v{{{name}}}.{ARRANGEMENTS[bits]}" for name in names]
    if immediate is not None:
        operands.append(f"#{immediate}")
    return f"{op} {', '.join(operands)}"


def lanewise(op: str, bits: int, *args: Node, immediate: int | None = None) -> Node:
    """An instruction whose operands all have lanes of one size."""
    return Node(lanewise_text(op, bits, len(args), immediate), args, constant=immediate)


def by_factor(op: str, *args: Node, factor: int) -> Node:
    """A multiplication of the last argument's 16-bit lanes by a constant."""
    return Node(f"{op} v{{d}}.8h, v{{{len(args) - 1}}}.8h, {{k}}", args, constant=factor)


def cells(access: Node, size: int) -> list[Address]:
    """The aligned pieces of memory, of `size` bytes each, that a load or a store touches."""
    assert access.address
    pointer, offset = access.address
    end = offset + REGISTER_BYTES[access.bank]
    return [Address(pointer, at) for at in range(offset - offset % size, end, size)]


def lane_givers(code: Sequence[Node]) -> set[Node]:
    """The values that need one of the first LANE_REGISTERS vectors."""
    found: set[Node] = set()
    for node in reversed(code):
        if ".h[" in node.text:
            found.add(node.args[-1])
        if node in found and node.in_place:
            found.add(node.args[0])
    return found


def users_of(roots: Iterable[Node]) -> dict[Node, list[Node]]:
    """The readers of everything that the roots depend on, in registers or through memory."""
    users: dict[Node, list[Node]] = {root: [] for root in roots}
    pending = list(users)
    while pending:
        node = pending.pop()
        for source in node.args + node.after:
            if source not in users:
                users[source] = []
                pending.append(source)
            users[source].append(node)
    return users


@dataclass
class Block:
    """Instructions in an order that is right, though perhaps slow.

    A block with inputs is a loop body, whose outputs are the next iteration's inputs.
    """

    code: Sequence[Node]
    inputs: Sequence[Node] = ()
    outputs: Sequence[Node] = ()
    constants: bytes = b""  # whole vectors, at the pointer CONSTANTS


class Graph:
    """Keeps each distinct node once, in the order of their making, and labels it with `stream`."""

    def __init__(self) -> None:
        self.nodes: dict[object, Node] = {}
        self.splats: list[bytes] = []
        self.stream = ""

    def add(self, node: Node) -> Node:
        node.stream = self.stream
        return self.nodes.setdefault((node.text, node.args, node.address, node.constant), node)

    def emit(self, text: str, *args: Node) -> Node:
        return self.add(Node(text, args))

    def lanewise(self, op: str, bits: int, *args: Node, immediate: int | None = None) -> Node:
        return self.add(lanewise(op, bits, *args, immediate=immediate))

    def load(self, pointer: str, offset: int, after: Iterable[Node] = ()) -> Node:
        return self.add(load(pointer, offset, after))

    def store(self, pointer: str, offset: int, value: Node) -> Node:
        return self.add(store(pointer, offset, value))

    def splat(self, value: int, bits: int) -> Node:
        """A vector with the value in each lane."""
        data = (value % 2**bits).to_bytes(bits // 8, "little") * (8 * VECTOR_BYTES // bits)
        if data not in self.splats:
            self.splats.append(data)
        return self.load(CONSTANTS, self.splats.index(data) * VECTOR_BYTES)

    def block(self, roots: Iterable[Node]) -> Block:
        """What the roots depend on."""
        needed = users_of(roots)
        code = [node for node in self.nodes.values() if node in needed and not node.is_load]
        return Block(code, constants=b"".join(self.splats))
