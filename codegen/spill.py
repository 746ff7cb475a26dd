"""Rewrites a block so that its values fit the registers, and says when each load runs."""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence

from codegen.graph import (
    LANE_REGISTERS,
    VECTOR_BYTES,
    Address,
    Bank,
    Block,
    Node,
    copy,
    lane_givers,
    load,
    store,
)


class Spiller:
    """Walks the block once, and evicts the value whose next use is furthest away.

    In `block`, every load is listed, and an in-place instruction is its argument's last reader.
    """

    def __init__(self, block: Block, registers: Mapping[Bank, int], area: Address) -> None:
        self.registers, self.area = registers, area
        self.code: list[Node] = []
        self.bytes = 0  # of the area that are in use
        self.free_slots: deque[Address] = deque()
        self.slot: dict[Node, Address] = {}
        self.home: dict[Node, Address] = {}  # of each value that memory holds
        self.held: list[dict[Node, Node]] = [{} for _ in Bank]  # values, and their latest copies
        self.lanes: set[Node] = set()  # those held that give a lane

        code = block.code
        self.gives_lane = lane_givers(code)
        self.tenants: dict[Address | None, list[Node]] = defaultdict(list)  # the reverse of `home`
        self.stored: set[Node] = set()
        self.reads: dict[Node, deque[int]] = defaultdict(deque)
        for time, args in enumerate([*(node.args for node in code), block.outputs]):
            for arg in args:
                self.reads[arg].append(time)
                if arg.address and arg not in self.home:
                    self.home[arg] = arg.address
                    self.tenants[arg.address].append(arg)

        for value in block.inputs:
            self.hold(value, value)
        for time, node in enumerate(code):
            if node.is_load:
                self.fetch([node], time)
            else:
                self.place(node, time)
        outputs = self.fetch(block.outputs, len(code))
        self.block = Block(self.code, block.inputs, outputs, block.constants)

    def emit(self, node: Node) -> Node:
        self.code.append(node)
        return node

    def hold(self, value: Node, latest: Node) -> None:
        self.held[value.bank][value] = latest
        if value in self.gives_lane:
            self.lanes.add(value)

    def drop(self, value: Node) -> Node:
        self.lanes.discard(value)
        return self.held[value.bank].pop(value)

    def make_room(self, value: Node, time: int, keep: Sequence[Node]) -> None:
        held = self.held[value.bank]
        if len(self.lanes) == LANE_REGISTERS and value in self.gives_lane:
            self.evict((each for each in held if each in self.lanes), time, keep)
        while len(held) >= self.registers[value.bank]:
            self.evict(held, time, keep)

    def evict(self, values: Iterable[Node], time: int, keep: Sequence[Node]) -> None:
        reads, home = self.reads, self.home
        # A value that is in memory already leaves for half the price.
        victim = max(
            (value for value in values if value not in keep),
            key=lambda value: (reads[value][0] - time) * (2 if value in home else 1),
        )
        latest = self.drop(victim)
        if victim not in home:
            if not self.free_slots:
                self.free_slots.append(Address(self.area.pointer, self.area.offset + self.bytes))
                self.bytes += VECTOR_BYTES
            home[victim] = self.slot[victim] = self.free_slots.popleft()
            self.emit(store(*home[victim], latest))

    def fetch(self, values: Sequence[Node], time: int, keep: Sequence[Node] = ()) -> list[Node]:
        for value in values:
            if value not in self.held[value.bank]:
                self.make_room(value, time, (*values, *keep))
                self.hold(value, self.emit(load(*self.home[value], bank=value.bank)))
        return [self.held[value.bank][value] for value in values]

    def rescue(self, write: Node, time: int) -> None:
        """Fetches the values that are still needed, before a store overwrites them."""
        for value in self.tenants[write.address]:
            is_there = self.home.get(value) == write.address and self.stored >= {*value.after}
            if is_there and self.reads[value]:
                self.fetch([value], time, write.args)
                del self.home[value]
        self.stored.add(write)

    def place(self, node: Node, time: int) -> None:
        if node.is_store:
            self.rescue(node, time)
        args = self.fetch(node.args, time)
        if node.in_place and self.reads[node.args[0]][-1] > time:
            self.make_room(node, time, node.args)
            args[0] = self.emit(copy(args[0]))
        for arg in node.args:
            self.reads[arg].popleft()
            if not self.reads[arg]:
                self.drop(arg)
                if arg in self.slot:
                    self.free_slots.append(self.slot.pop(arg))
        placed = Node(node.text, tuple(args), node.bank, node.address)
        if node.address:
            self.home.setdefault(node.args[0], node.address)
            self.tenants[node.address].append(node.args[0])
        elif node in self.reads:
            self.make_room(node, time, node.args)
            self.hold(node, placed)
        else:
            raise ValueError(f"nothing reads the result of '{node.text}'")
        self.emit(placed)
