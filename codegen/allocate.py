"""Gives each value of a block a register. The spiller has made sure that there are enough."""

from collections import Counter
from collections.abc import Mapping, Sequence

from codegen.graph import LANE_REGISTERS, Bank, Block, Node, copy, lane_givers
from codegen.loop import Choice, close


class Allocator:
    """First fit. A value that gives a lane takes a low register, and others prefer high ones.

    `block` is the block that was given, with a move wherever a lane found no low register free.
    """

    def __init__(self, block: Block, registers: Mapping[Bank, Sequence[int]]) -> None:
        self.free = {bank: list(numbers) for bank, numbers in registers.items()}
        self.register: dict[Node, int] = {}
        self.code: list[Node] = []
        self.gives_lane = lane_givers(block.code)
        self.uses = Counter([*block.outputs, *(arg for node in block.code for arg in node.args)])
        self.vectors: dict[int, Node] = {}  # the latest value in each
        self.moved: dict[Node, Node] = {}
        self.choices: list[Choice] | None = [] if block.inputs else None
        if block.inputs and self.gives_lane:
            raise ValueError("a loop body cannot multiply by 16-bit lanes")

        for value in block.inputs:
            self.take(value, self.free[value.bank][0])
        for node in block.code:
            self.place(node)
        self.block = Block(self.code, block.inputs, block.outputs, block.constants)
        if self.choices is not None:
            for bank in {value.bank for value in block.inputs}:
                close(block, bank, registers[bank], self.register, self.choices)

    def take(self, value: Node, register: int) -> None:
        self.free[value.bank].remove(register)
        self.register[value] = register
        if value.bank is Bank.VECTOR:
            self.vectors[register] = value

    def vacate_low_register(self, keep: Sequence[int]) -> None:
        """Moves a value that gives no lane up, unless there is no need."""
        free = self.free[Bank.VECTOR]
        if min(free) < LANE_REGISTERS:
            return
        low = [r for r, value in self.vectors.items() if r < LANE_REGISTERS]
        register = next(r for r in low if self.vectors[r] not in self.gives_lane and r not in keep)
        old = self.vectors[register]
        self.moved[old] = new = copy(old)
        self.uses[new] = self.uses[old]
        self.code.append(new)
        self.take(new, free[0])
        free.append(register)

    def place(self, node: Node) -> None:
        if self.moved:
            node.args = tuple(self.moved.get(arg, arg) for arg in node.args)
        free = self.free[node.bank]
        if node in self.gives_lane and not node.in_place:
            self.vacate_low_register([self.register[arg] for arg in node.args])
        for arg in node.args:
            self.uses[arg] -= 1
            if not self.uses[arg]:
                self.free[arg.bank].append(self.register[arg])
        self.code.append(node)
        if node.is_store:
            return
        if self.choices is not None:
            self.choices.append(Choice(node, [] if node.in_place else list(free)))
        if node.in_place:
            self.take(node, self.register[node.args[0]])
        elif self.gives_lane:
            self.take(node, min(free) if node in self.gives_lane else max(free))
        else:
            self.take(node, free[0])
