"""Orders a kernel's instructions so that the multiplier never waits."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import chain
from typing import NamedTuple

from toeplitz.graph import Node


class Pace(NamedTuple):
    lead: int  # ticks between an instruction and its use by another stream
    haste: float  # the stream's top rate over its mean rate


class Cost(NamedTuple):
    latency: int
    pipes: str  # a letter for each that can run it, in order of preference
    hold: int = 1  # the cycles for which it takes that pipe


class Pipeline(NamedTuple):
    width: int  # instructions a cycle
    window: int  # how far an instruction may move up
    costs: dict[str, Cost]  # by mnemonic; "" stands for the rest


class Tuning(NamedTuple):
    """How to write code for one core."""

    spare_multiplier: bool  # whether it can afford to multiply by powers of two
    chains: int  # sums of products in progress at once
    matrix: Pace
    vector: Pace
    join: Pace
    slack: int  # registers kept free
    pipeline: Pipeline | None  # None if the core looks far enough ahead to hide latency itself


class Instruction(NamedTuple):
    """Its places are registers, or vectors in memory."""

    text: str
    reads: Sequence[Hashable]
    writes: Hashable


def sources(node: Node) -> list[Node]:
    """The instructions whose results this one reads, from registers or through memory."""
    return [source for arg in node.args for source in (arg.after if arg.op == "ldr" else (arg,))]


def interleave(nodes: Sequence[Node], tuning: Tuning) -> list[Node]:
    """The stream "product" sets the pace, one tick an instruction. The streams that feed it run as
    late as they can and the one that drains it as early, each at a bounded rate. So additions and
    stores fall between multiplications, where a core with short issue queues can overlap them."""
    streams = defaultdict(list)
    for node in nodes:
        streams[node.stream].append(node)
    ticks = len(streams["product"])
    time = {node: float(tick) for tick, node in enumerate(streams["product"])}

    first_use: dict[Node, float] = {}
    for node in streams["product"]:
        for source in sources(node):
            first_use.setdefault(source, time[node])
    for name, pace in (("matrix", tuning.matrix), ("vector", tuning.vector)):
        at = float(ticks)
        for node in reversed(streams[name]):
            at -= ticks / len(streams[name]) / pace.haste
            time[node] = at = min(at, first_use.get(node, at + pace.lead) - pace.lead)

    at, drain = 0.0, tuning.join
    for node in streams["join"]:
        at += ticks / len(streams["join"]) / drain.haste
        ready = [time[source] + drain.lead for source in sources(node) if source.stream != "join"]
        time[node] = at = max([at, *ready])
    return sorted(nodes, key=time.__getitem__)


def successors(code: Sequence[Instruction], costs: Sequence[Cost]) -> list[dict[int, int]]:
    """For each instruction, those that must follow it, and by how many cycles."""
    writer: dict[Hashable, int] = {}
    readers: dict[Hashable, list[int]] = defaultdict(list)
    delays: list[dict[int, int]] = [{} for _ in code]
    for index, (_, reads, writes) in enumerate(code):
        for reader in readers.pop(writes, ()):
            delays[reader][index] = 0
        if writes in writer:
            delays[writer[writes]][index] = 0
        for place in reads:
            if (source := writer.get(place)) is not None:
                cost = costs[source]
                accumulated = place == writes and cost == costs[index] and len(cost.pipes) == 1
                delays[source][index] = cost.hold if accumulated else cost.latency
            if place != writes:
                readers[place].append(index)
        writer[writes] = index
    return delays


def hide_latency(code: Sequence[Instruction], pipeline: Pipeline) -> list[Instruction]:
    """Lists the instructions in the order in which the core could start them."""
    costs = [pipeline.costs.get(line.text.split()[0], pipeline.costs[""]) for line in code]
    delays = successors(code, costs)
    blockers = Counter(chain.from_iterable(delays))
    ready_at = [0] * len(code)
    unblocked = [index for index in range(len(code)) if not blockers[index]]
    busy_until: dict[str, int] = defaultdict(int)
    order: list[Instruction] = []
    cycle = 0
    while unblocked:
        unblocked.sort()
        horizon, full = unblocked[0] + pipeline.window, len(order) + pipeline.width
        for index in [i for i in unblocked if i < horizon and ready_at[i] <= cycle]:
            free = [pipe for pipe in costs[index].pipes if busy_until[pipe] <= cycle]
            if not free or len(order) == full:
                continue
            busy_until[free[0]] = cycle + costs[index].hold
            order.append(code[index])
            unblocked.remove(index)
            for later, delay in delays[index].items():
                ready_at[later] = max(ready_at[later], cycle + delay)
                blockers[later] -= 1
                if not blockers[later]:
                    unblocked.append(later)
        cycle += 1
    assert len(order) == len(code)
    return order
