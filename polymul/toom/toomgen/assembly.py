"""Schedules a program for the Cortex-A72, gives it registers and writes it as assembly.

The A72 looks only about 24 vector instructions ahead, so its second pipe stays idle unless the
source alternates multiplications with other work. Compilers do not arrange that without spilling.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from toomgen.program import ACCUMULATING, Address, Op, Spiller, fuse, linearise, users_of

REGISTERS = range(32)
CALLER_SAVED = (*range(8), *range(16, 32))
SHIFTS = {"shl", "ushr"}
WIDENING = {"smull", "smull2", "smlal", "smlal2", "smlsl", "smlsl2"}

DISPATCH_WIDTH = 3
LOOKAHEAD = 48  # instructions among which the scheduler chooses
SPARE_REGISTERS = 4  # kept from the spiller, so that the scheduler can start work early
DISTANCE_PENALTY = 0.01  # cycles for each instruction that is overtaken


class Timing(NamedTuple):
    pipes: tuple[str, ...]
    busy: int
    latency: int


def timing(op: Op) -> Timing:
    if op.name == "ldr":
        return Timing(("load",), 1, 5)
    if op.name == "str":
        return Timing(("store",), 2, 4)
    if op.name in WIDENING:
        return Timing(("f0",), 1, 4)
    if op.name in ("mul", "mla", "mls", "sqrdmulh"):
        return Timing(("f0",), 2, 5)
    return Timing(("f1",) if op.name in SHIFTS else ("f1", "f0"), 1, 3)


def growth(op: Op, last_reader: dict[Op, Op]) -> int:
    """The change in the number of live values."""
    return (op.name != "str") - sum(last_reader[arg] is op for arg in set(op.args))


class Scheduler:
    """A list scheduler that lets an instruction overtake others only while registers suffice."""

    def __init__(self, ops: list[Op], registers: int) -> None:
        self.registers = registers
        self.pending = list(ops)
        self.timing = {op: timing(op) for op in ops}
        self.readers: dict[Op, list[Op]] = defaultdict(list)  # those still pending
        self.followers: dict[Op, list[tuple[Op, int]]] = defaultdict(list)
        self.waits_for = dict.fromkeys(ops, 0)
        self.ready_at = dict.fromkeys(ops, 0.0)
        self.free_at: dict[str, float] = defaultdict(float)
        self.clock = 0.0
        self.live = 0
        self.link(ops)
        self.last_reader = {value: readers[-1] for value, readers in self.readers.items()}
        self.growth = {op: growth(op, self.last_reader) for op in ops}

    def link(self, ops: list[Op]) -> None:
        accesses: dict[Address, list[Op]] = defaultdict(list)
        for op in ops:
            edges = [(arg, self.timing[arg].latency) for arg in op.args]
            if op.name in ACCUMULATING:
                if self.timing[op.args[0]].pipes == ("f0",):
                    edges[0] = op.args[0], self.timing[op].busy
                edges += [(reader, 0) for reader in self.readers[op.args[0]]]
            if op.address:
                for other in accesses[op.address]:
                    if "str" in (op.name, other.name):
                        edges.append((other, self.timing[other].latency))
                accesses[op.address].append(op)
            for earlier, delay in edges:
                self.followers[earlier].append((op, delay))
            self.waits_for[op] = len(edges)
            for arg in dict.fromkeys(op.args):
                self.readers[arg].append(op)

    def start(self, op: Op) -> tuple[float, str]:
        earliest = max(self.clock, self.ready_at[op])
        starts = [(max(earliest, self.free_at[pipe]), pipe) for pipe in self.timing[op].pipes]
        return min(starts, key=lambda start: start[0])

    def choose(self) -> Op:
        best, best_cost = self.pending[0], float("inf")
        live = peak = self.live
        for distance, op in enumerate(self.pending[:LOOKAHEAD]):
            if self.clock + distance * DISTANCE_PENALTY >= best_cost:
                break
            if not self.waits_for[op]:
                frees = op.name == "str" or any(len(self.readers[arg]) == 1 for arg in op.args)
                if distance == 0 or frees or peak < self.registers:
                    cost = self.start(op)[0] + distance * DISTANCE_PENALTY
                    if cost < best_cost:
                        best, best_cost = op, cost
            live += self.growth[op]
            peak = max(peak, live)
        return best

    def issue(self, op: Op) -> None:
        time, pipe = self.start(op)
        self.free_at[pipe] = time + self.timing[op].busy
        self.clock = max(self.clock + 1 / DISPATCH_WIDTH, time - 1)
        self.pending.remove(op)
        for follower, delay in self.followers[op]:
            self.waits_for[follower] -= 1
            self.ready_at[follower] = max(self.ready_at[follower], time + delay)
        self.live += op.name != "str"
        for arg in dict.fromkeys(op.args):
            self.readers[arg].remove(op)
            if not self.readers[arg]:
                self.live -= 1
            elif self.last_reader[arg] is op:
                self.last_reader[arg] = self.readers[arg][-1]
                self.growth[self.last_reader[arg]] -= 1

    def run(self) -> list[Op]:
        order = []
        while self.pending:
            order.append(self.choose())
            self.issue(order[-1])
        return order


@dataclass
class Assembly:
    lines: list[str]
    factors: list[int]  # the table at the pointer `factors`, in whole vectors
    spill_slots: int  # vectors at the pointer `spill`


def render(op: Op, result: int, args: list[int], factors: list[int]) -> str:
    if op.address:
        pointer, index = op.address
        return f"{op.name} q{args[0] if args else result}, [%[{pointer}], #{16 * index}]"
    if op.name == "movi":
        return f"movi v{result}.2d, #0"
    result_shape = source_shape = op.shape
    if op.name in WIDENING:
        result_shape, source_shape = "4s", "8h" if op.name.endswith("2") else "4h"
    operands = [f"v{result}.{result_shape}"]
    operands += [f"v{arg}.{source_shape}" for arg in args[op.name in ACCUMULATING :]]
    if op.name in SHIFTS:
        operands.append(f"#{op.constant}")
    elif op.constant is not None:
        operands.append("v{}.h[{}]".format(*divmod(factors.index(op.constant), 8)))
    return f"{op.name} {', '.join(operands)}"


def assemble(roots: list[Op], scheduled: bool, registers: Sequence[int]) -> Assembly:
    """`roots` are the stores, after any instructions whose order should guide the rest.

    The factors take the first registers, which must count up from v0.
    """
    fuse(roots)
    scaling = [op for op in users_of(roots) if op.name not in SHIFTS]
    factors = sorted({op.constant for op in scaling if op.constant is not None})
    factors += [0] * (-len(factors) % 8)
    reserved = len(factors) // 8
    free = deque(registers[reserved:])

    spiller = Spiller(linearise(roots), len(free) - (SPARE_REGISTERS if scheduled else 0))
    ops = Scheduler(spiller.ops, len(free)).run() if scheduled else spiller.ops

    lines = [f"ldr q{i}, [%[factors], #{16 * i}]" for i in range(reserved)]
    last_reader = {arg: op for op in ops for arg in op.args}
    register: dict[Op, int] = {}
    for op in ops:
        args = [register[arg] for arg in op.args]
        free += [register[arg] for arg in dict.fromkeys(op.args) if last_reader[arg] is op]
        if op.name != "str":
            register[op] = args[0] if op.name in ACCUMULATING else free[0]
            free.remove(register[op])
        lines.append(render(op, register.get(op, 0), args, factors))
    return Assembly(lines, factors, spiller.slots)
