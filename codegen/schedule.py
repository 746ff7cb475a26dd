"""Orders a block for a core's pipes, without outgrowing the registers.

Even a core that runs out of order needs this if it looks only a little way ahead: the Cortex-A72
sees about 24 vector instructions, so one pipe idles unless the text alternates the kinds of work.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import cores
from codegen.graph import (
    LANE_REGISTERS,
    VECTOR_BYTES,
    Address,
    Bank,
    Block,
    Node,
    cells,
    lane_givers,
)

# The counts of live scalars, vectors and lane-giving vectors share an integer, a byte each. Each
# starts so high that its top bit is set when its registers are all taken.
ONE = {Bank.SCALAR: 1, Bank.VECTOR: 1 << 8}
ONE_LANE = 1 << 16
FULL = 0x808080


class Tuning(NamedTuple):
    """How to write one kernel for one core."""

    core: str  # a name in cores/
    lookahead: int = 48  # instructions among which the scheduler chooses; 0 keeps the order
    spare: int = 0  # vectors kept from the spiller, so that the scheduler can start work early
    lag: float = 1  # cycles for which an instruction may wait in the core, as later ones enter
    fused: float = 1  # the share of shifts before an addition that `fuse` makes multiply-adds
    eagerness: float = 1  # how much faster than the core the scheduler dispatches
    patience: float = 0.01  # cycles that overtaking must gain, for each instruction overtaken


class Timing(NamedTuple):
    pipes: tuple[int, ...]  # those that can run it, the least versatile first
    hold: int
    latency: int
    early: int  # the cycles by which it can start before its accumulator is ready
    dispatch: float  # cycles


@cache
def timing(core_name: str, text: str, bank: Bank) -> Timing:
    if text in ("ldr", "str"):
        text += " q0, [x0]" if bank is Bank.VECTOR else " x0, [x0]"
    core = cores.load(core_name)
    cost = core.cost(text.format(1, 2, 3, 4, d=0))
    mask, hold = cost.uops[0] if cost.uops else (0, 0)
    pipes = tuple(pipe for pipe in reversed(range(mask.bit_length())) if mask >> pipe & 1)
    early = cost.latency - cost.accumulator_latency if cost.accumulator_latency else 0
    return Timing(pipes, hold, cost.latency, early, cost.slots / core.width)


class Scheduler:
    """A list scheduler for a block from the spiller.

    An instruction overtakes others only if they still fit the registers afterwards, so the
    schedule never needs another spill.
    """

    def __init__(self, block: Block, tuning: Tuning, registers: Mapping[Bank, int]) -> None:
        self.tuning = tuning
        self.pending = list(block.code)
        self.timing = {node: timing(tuning.core, node.text, node.bank) for node in block.code}
        self.readers: dict[Node, list[Node]] = defaultdict(list)  # those still pending
        self.followers: dict[Node, list[tuple[Node, int]]] = defaultdict(list)
        self.waits_for: dict[Node, int] = {}
        self.ready_at = dict.fromkeys(block.code, 0.0)
        self.free_at: dict[int, float] = defaultdict(float)
        self.clock = 0.0
        self.link(block)

        lanes = lane_givers(block.code)
        self.size = {
            value: 0 if value.is_store else ONE[value.bank] + ONE_LANE * (value in lanes)
            for value in (*block.inputs, *block.code)
        }
        capacity = sum(ONE[bank] * registers[bank] for bank in Bank) + ONE_LANE * LANE_REGISTERS
        self.live = FULL - capacity + sum(self.size[value] for value in block.inputs)
        self.growth = dict(self.size)  # of `live`, if the pending order is kept
        for value in block.outputs:  # a reader that never runs
            self.readers[value].append(end := Node(""))
            self.growth[end] = 0
        for value, readers in self.readers.items():
            self.growth[readers[-1]] -= self.size[value]

    def link(self, block: Block) -> None:
        written = {node.address.pointer for node in block.code if node.address and node.is_store}
        writer: dict[Address, Node] = {}
        loads: dict[Address, list[Node]] = defaultdict(list)
        for node in block.code:
            edges = [(arg, self.timing[arg].latency) for arg in node.args if arg in self.timing]
            if node.in_place:
                if node.args[0] in self.timing:
                    edges[0] = node.args[0], edges[0][1] - self.timing[node].early
                edges += [(reader, 0) for reader in self.readers[node.args[0]]]
            if node.address and node.address.pointer in written:
                for cell in cells(node, VECTOR_BYTES):
                    if cell in writer:
                        edges.append((writer[cell], self.timing[node].latency))
                    if node.is_store:
                        edges += [(earlier, 0) for earlier in loads.pop(cell, ())]
                        writer[cell] = node
                    else:
                        loads[cell].append(node)
            for earlier, delay in edges:
                self.followers[earlier].append((node, delay))
            self.waits_for[node] = len(edges)
            for arg in set(node.args):
                self.readers[arg].append(node)

    def needs(self, node: Node) -> int:
        """The top bits of the counts that would rise if the instruction ran now."""
        change = self.size[node]
        for arg in set(node.args):
            if len(self.readers[arg]) == 1:
                change -= self.size[arg]
        return (change + 0x7F7F7F) & FULL

    def choose(self) -> int:
        """The place of the instruction that can start first."""
        waits_for, ready_at, growth = self.waits_for, self.ready_at, self.growth
        clock, patience, free_at = self.clock, self.tuning.patience, self.free_at.__getitem__
        best, best_cost = 0, float("inf")
        live = full = self.live
        for distance, node in enumerate(self.pending[: self.tuning.lookahead]):
            if not waits_for[node]:
                bound = best_cost - distance * patience
                if clock >= bound:
                    break
                if ready_at[node] < bound:
                    pipe_free = min(map(free_at, self.timing[node].pipes), default=0)
                    if pipe_free < bound and not (distance and full & self.needs(node)):
                        start = max(clock, ready_at[node], pipe_free)
                        best, best_cost = distance, start + distance * patience
            live += growth[node]
            full |= live
        return best

    def issue(self, node: Node) -> Node:
        cost = self.timing[node]
        time = max(self.clock, self.ready_at[node])
        if cost.pipes:
            pipe = min(cost.pipes, key=lambda pipe: max(time, self.free_at[pipe]))
            time = max(time, self.free_at[pipe])
            self.free_at[pipe] = time + cost.hold
        self.clock = max(self.clock + cost.dispatch / self.tuning.eagerness, time - self.tuning.lag)
        for follower, delay in self.followers[node]:
            self.waits_for[follower] -= 1
            self.ready_at[follower] = max(self.ready_at[follower], time + delay)
        self.live += self.size[node]
        for arg in set(node.args):
            readers = self.readers[arg]
            if len(readers) == 1:
                self.live -= self.size[arg]
            elif readers[-1] is node:
                self.growth[readers[-2]] -= self.size[arg]
            readers.remove(node)
        return node


def schedule(block: Block, tuning: Tuning, registers: Mapping[Bank, int]) -> Block:
    if not tuning.lookahead:
        return block
    scheduler = Scheduler(block, tuning, registers)
    code = [scheduler.issue(scheduler.pending.pop(scheduler.choose())) for _ in block.code]
    return replace(block, code=code)
