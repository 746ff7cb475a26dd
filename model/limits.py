"""Finds a call's loops, and what holds each back. docs/profiling.md gives the method."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kemrank.cores import Core
from kemrank.cores.decode import BRANCH
from kemrank.model.image import UNNAMED
from kemrank.model.pipeline import Trace, instruction_at

DISPATCH = "dispatch"
Positions = NDArray[np.intp]
"""In a trace's arrays."""


def without_misses(core: Core) -> Core:
    return replace(core, icache_miss=0, dcache_miss=0)


def without_branch_costs(core: Core) -> Core:
    return replace(core, taken=0, taken_interval=0, mispredict=0)


class Region(NamedTuple):
    """A loop without its inner loops, or a function without any of its loops."""

    function: str
    is_loop: bool
    positions: Positions


def branch_target(trace: Trace, position: int) -> int | None:
    """The index to which a direct branch goes, if the instruction is one and no call."""
    index = int(trace.indices[position])
    op = instruction_at(trace.image, index)
    if op.kind != BRANCH and not op.text.startswith("b "):
        return None
    # Each instruction is disassembled as if at address 0.
    offset = int(op.text.rpartition("#")[2], 0).to_bytes(8)
    return index + int.from_bytes(offset, signed=True) // 4


def _owners(trace: Trace, members: Positions) -> NDArray[np.int64]:
    """For each of one function's instructions, the start of its innermost loop, or else -1."""
    indices, runs = trace.indices[members], trace.executed[members]
    ends: dict[int, int] = {}
    for index, position in zip(indices.tolist(), members.tolist(), strict=True):
        target = branch_target(trace, position)
        # Code that was moved out of line also jumps back, but to nothing that repeats.
        if target is not None and target <= index and (runs[indices == target] > runs[0]).any():
            ends[target] = index
    owners = np.full(len(members), -1)
    for start in sorted(ends, key=lambda start: start - ends[start]):
        owners[(start <= indices) & (indices <= ends[start])] = start
    return owners


def regions(trace: Trace) -> list[Region]:
    """Each instruction that ran is in one of them. The costliest come first."""
    functions = trace.image.functions
    numbers = functions.find(trace.addresses)
    found = []
    for number in np.unique(numbers):
        members = np.flatnonzero(numbers == number)
        owners = _owners(trace, members)
        found += [
            Region(functions.names[number] or UNNAMED, bool(owner >= 0), members[owners == owner])
            for owner in np.unique(owners)
        ]
    return sorted(found, key=lambda region: -int(trace.spent[region.positions].sum()))


def demands(trace: Trace, core: Core, positions: Positions) -> dict[str, float]:
    """The cycles that dispatch and each group of pipes would need if nothing else took any."""
    slots, held = 0, Counter[int]()
    columns = trace.indices[positions].tolist(), trace.executed[positions].tolist()
    for index, runs in zip(*columns, strict=True):
        cost = core.cost(instruction_at(trace.image, index))
        slots += runs * cost.slots
        for mask, cycles in cost.uops:
            held[mask] += runs * cycles
    names = defaultdict(list)
    for name, mask in core.pipes.items():
        names[mask].append(name)
    found = {DISPATCH: slots / core.width}
    for group, aliases in names.items():
        confined = sum(cycles for mask, cycles in held.items() if mask | group == group)
        plural = "s" * (group.bit_count() > 1)
        found[f"{'/'.join(aliases)} pipe{plural}"] = confined / group.bit_count()
    return found


@dataclass(frozen=True)
class Limits:
    """Some cycles in four parts, which add up to them."""

    floor: float
    resource: str
    """What sets the floor."""
    dependencies: float
    branches: float
    caches: float

    @property
    def greatest(self) -> str:
        parts = {
            self.resource: self.floor,
            "dependencies": self.dependencies,
            "branches": self.branches,
            "caches": self.caches,
        }
        return max(parts, key=parts.__getitem__)


class Experiment(NamedTuple):
    """One call on the same inputs, on a core and on two that are spared some of its costs."""

    core: Core
    real: Trace
    no_misses: Trace
    no_misses_or_branches: Trace

    def limits(self, positions: Positions) -> Limits:
        real, cached, straight = (float(each.spent[positions].sum()) for each in self[1:])
        needs = demands(self.real, self.core, positions)
        resource = max(needs, key=needs.__getitem__)
        # A short region overlaps its neighbours, which can hide some of its cycles.
        floor = min(needs[resource], real)
        cached = min(max(cached, floor), real)
        straight = min(max(straight, floor), cached)
        return Limits(floor, resource, straight - floor, cached - straight, real - cached)
