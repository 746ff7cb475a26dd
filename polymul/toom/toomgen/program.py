"""Straight-line NEON programs: a graph of instructions, put in an order that fits the registers."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

# These add to their first operand's register.
ACCUMULATING = {"mla", "mls", "smlal", "smlal2", "smlsl", "smlsl2"}
SPILL = "spill"

Address = tuple[str, int]  # a pointer's name, and an index in vectors


@dataclass(eq=False)
class Op:
    """An instruction, which also stands for its result."""

    name: str
    args: list["Op"] = field(default_factory=list)
    shape: str = "8h"
    constant: int | None = None  # a shift count, or a 16-bit factor in place of the last operand
    address: Address | None = None


def load(pointer: str, index: int) -> Op:
    return Op("ldr", address=(pointer, index))


def store(pointer: str, index: int, value: Op) -> Op:
    return Op("str", [value], address=(pointer, index))


def transpose(rows: list[Op]) -> list[Op]:
    """Transposes 8×8 lanes of 16 bits in three rounds of 2×2 transposes."""
    rows = list(rows)
    for step, shape in ((1, "8h"), (2, "4s"), (4, "2d")):
        for i in range(len(rows)):
            if not i & step:
                pair = rows[i], rows[i + step]
                rows[i], rows[i + step] = Op("trn1", [*pair], shape), Op("trn2", [*pair], shape)
    return rows


def users_of(roots: list[Op]) -> dict[Op, list[Op]]:
    """The readers of everything that the roots depend on."""
    users: dict[Op, list[Op]] = {root: [] for root in roots}
    pending = list(users)
    while pending:
        op = pending.pop()
        for arg in op.args:
            if arg not in users:
                users[arg] = []
                pending.append(arg)
            users[arg].append(op)
    return users


def accessed(roots: list[Op], pointer: str) -> list[int]:
    """The indices at which the program loads or stores through a pointer."""
    addresses = (op.address for op in users_of(roots) if op.address)
    return sorted({index for name, index in addresses if name == pointer})


def fuse(roots: list[Op]) -> None:
    """Merges pairs of instructions, and turns the remaining factors 2^k into shifts."""
    users = users_of(roots)

    def is_private(op: Op, name: str) -> bool:
        return op.name == name and len(users[op]) == 1

    for op in users:
        if op.name == "add" and is_private(op.args[0], "mul"):
            op.args.reverse()
        last = op.args[-1] if op.args else op
        if op.name in ("add", "sub") and is_private(last, "mul") and last.constant is not None:
            op.name = "mla" if op.name == "add" else "mls"
            op.args, op.constant = [op.args[0], *last.args], last.constant
        elif op.name == "ushr" and op.constant == 1 and is_private(last, "sub"):
            op.name, op.args, op.constant = "uhsub", last.args, None
    for op in users:
        if op.name == "mul" and op.constant and op.constant > 0 and op.constant.bit_count() == 1:
            op.name, op.constant = "shl", op.constant.bit_length() - 1


def linearise(roots: list[Op]) -> list[Op]:
    """Computes the roots in turn, with their operands on demand.

    What only stores depend on runs earlier, as soon as that frees a register.
    """
    guided = users_of([root for root in roots if root.name != "str"])
    users = users_of(roots)
    order: dict[Op, None] = {}

    def frees_register(op: Op) -> bool:
        return op.name == "str" or any(
            all(user is op or user in order for user in users[arg]) for arg in op.args
        )

    def emit(op: Op) -> None:
        for arg in op.args:
            if arg not in order:
                emit(arg)
        if op in order:
            return
        order[op] = None
        for neighbour in (op, *op.args):
            for user in users[neighbour]:
                ready = user not in order and all(arg in order for arg in user.args)
                if ready and user not in guided and frees_register(user):
                    emit(user)

    for root in roots:
        emit(root)
    return list(order)


class Spiller:
    """Rewrites a program to hold few values at once, evicting the one that is needed last.

    Afterwards an accumulating instruction is the last reader of its accumulator.
    """

    def __init__(self, ops: list[Op], registers: int) -> None:
        self.registers = registers
        self.ops: list[Op] = []
        self.slots = 0
        self.free_slots: deque[int] = deque()
        self.held: dict[Op, Op] = {}  # each value in a register, and its latest copy
        self.home: dict[Op, Address] = {}  # each value that memory holds
        self.reads: dict[Op, deque[int]] = defaultdict(deque)
        for time, op in enumerate(ops):
            for arg in op.args:
                self.reads[arg].append(time)
        for time, op in enumerate(ops):
            if op.name == "ldr" and op.address:
                self.home[op] = op.address
            else:
                self.place(op, time)

    def emit(self, op: Op) -> Op:
        self.ops.append(op)
        return op

    def make_room(self, time: int, keep: list[Op]) -> None:
        if len(self.held) < self.registers:
            return
        # A value that is in memory already leaves for half the price.
        victim = max(
            (value for value in self.held if value not in keep),
            key=lambda value: (self.reads[value][0] - time) * (2 if value in self.home else 1),
        )
        copy = self.held.pop(victim)
        if victim not in self.home:
            # A slot rests before it is reused, so that its store need not wait for the last load.
            if len(self.free_slots) < 8:
                self.free_slots.appendleft(self.slots)
                self.slots += 1
            self.home[victim] = SPILL, self.free_slots.popleft()
            self.emit(store(*self.home[victim], copy))

    def place(self, op: Op, time: int) -> None:
        for arg in op.args:
            if arg not in self.held:
                self.make_room(time, op.args)
                self.held[arg] = self.emit(load(*self.home[arg]))
        args = [self.held[arg] for arg in op.args]
        if op.name in ACCUMULATING and self.reads[op.args[0]][-1] > time:
            self.make_room(time, op.args)
            args[0] = self.emit(Op("mov", [args[0]], "16b"))
        for arg in op.args:
            self.reads[arg].popleft()
            if not self.reads[arg]:
                del self.held[arg]
                if arg in self.home and self.home[arg][0] == SPILL:
                    self.free_slots.append(self.home[arg][1])
        if op.name != "str":
            self.make_room(time, op.args)
        placed = self.emit(Op(op.name, args, op.shape, op.constant, op.address))
        if op.name != "str":
            self.held[op] = placed
