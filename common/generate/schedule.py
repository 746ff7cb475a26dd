"""Orders a block for a core's pipes without outgrowing the registers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dataflow import REGISTERS, Bank, Block, Instruction, Kind, Value

LOOKAHEAD = 60  # instructions


class Core(NamedTuple):
    width: int  # instructions per cycle
    pipes: Mapping[Kind, Sequence[str]]  # the choices, best first
    latency: Mapping[Kind, int]


CORTEX_A72 = Core(
    width=3,
    pipes={
        Kind.PLAIN: ("I0", "I1"),
        Kind.SHIFTED: ("M",),
        Kind.LOAD: ("L",),
        Kind.STORE: ("S",),
        Kind.VECTOR: ("F0", "F1"),
        Kind.VECTOR_SHIFT: ("F1",),
        Kind.VECTOR_ACCUMULATE: ("F1",),
    },
    latency={
        Kind.PLAIN: 1,
        Kind.SHIFTED: 2,
        Kind.LOAD: 4,
        Kind.STORE: 1,
        Kind.VECTOR: 3,
        Kind.VECTOR_SHIFT: 3,
        Kind.VECTOR_ACCUMULATE: 4,
    },
)

APPLE_M1 = Core(
    width=8,
    pipes={
        Kind.PLAIN: ("I0", "I1", "I2", "I3", "I4", "I5"),
        Kind.SHIFTED: ("I0", "I1", "I2"),
        Kind.LOAD: ("L0", "L1", "L2"),
        Kind.STORE: ("S0", "S1"),
        Kind.VECTOR: ("F0", "F1", "F2", "F3"),
    },
    latency={Kind.PLAIN: 1, Kind.SHIFTED: 2, Kind.LOAD: 4, Kind.VECTOR: 2},
)


class Pressure:
    """Counts the live values as instructions are taken."""

    def __init__(self, uses: Mapping[Value, int], live: Mapping[Bank, int]) -> None:
        self.uses, self.live = dict(uses), dict(live)

    def take(self, instruction: Instruction) -> bool:
        """Returns whether the values still fit the registers."""
        for value in instruction.sources:
            self.uses[value] -= 1
            self.live[value.bank] -= self.uses[value] == 0
        if instruction.result is None:
            return True
        bank = instruction.result.bank
        self.live[bank] += 1
        return self.live[bank] <= len(REGISTERS[bank])

    def allows(self, code: Sequence[Instruction]) -> bool:
        trial = Pressure({v: self.uses[v] for each in code for v in each.sources}, self.live)
        return all(map(trial.take, code))


def schedule(block: Block, core: Core) -> Block:
    """Fills each cycle with the earliest instructions that are ready and have a free pipe.

    The block's own order must fit the registers. An instruction overtakes others only if they
    still fit afterwards, so the schedule never needs a spill.
    """
    pressure = Pressure(block.count_uses(), Counter(value.bank for value in block.inputs))
    pressure.live = dict.fromkeys(Bank, 0) | pressure.live
    if not pressure.allows(block.code):
        raise ValueError("the block needs more registers than there are")
    ready = dict.fromkeys(block.inputs, 0)
    waiting, code, cycle = list(block.code), [], 0

    while waiting:
        busy: set[str] = set()
        passed: list[Instruction] = []
        for each in waiting[:LOOKAHEAD]:
            pipe = next((p for p in core.pipes[each.kind] if p not in busy), None)
            if (
                pipe
                and len(busy) < core.width
                and all(ready.get(value, cycle + 1) <= cycle for value in each.sources)
                and (each.slot is None or all(other.slot != each.slot for other in passed))
                and pressure.allows([each, *passed])
            ):
                busy.add(pipe)
                pressure.take(each)
                code.append(each)
                if each.result:
                    ready[each.result] = cycle + core.latency[each.kind]
            else:
                passed.append(each)
        waiting[:LOOKAHEAD] = passed
        cycle += 1
    return Block(block.inputs, block.outputs, code)
