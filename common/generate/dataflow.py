"""Straight-line AArch64 code before it has registers."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto


class Bank(Enum):
    SCALAR = auto()
    VECTOR = auto()


# x18 belongs to the platform, and x29 is the frame pointer.
REGISTERS = {Bank.SCALAR: [*range(18), *range(19, 29), 30], Bank.VECTOR: list(range(32))}


class Kind(Enum):
    """Instructions of one kind have the same pipes and latency."""

    PLAIN = auto()
    SHIFTED = auto()
    LOAD = auto()
    STORE = auto()
    VECTOR = auto()
    VECTOR_SHIFT = auto()
    VECTOR_ACCUMULATE = auto()


@dataclass(eq=False)
class Value:
    bank: Bank


@dataclass(eq=False)
class Instruction:
    """In `text`, {d} is the result's register number and {0}, {1}... are the sources'."""

    kind: Kind
    text: str
    sources: tuple[Value, ...]
    result: Value | None = None
    slot: int | None = None  # the stack slot that it reads or writes

    @property
    def in_place(self) -> bool:
        """Whether the result must take the first source's register."""
        return self.kind is Kind.VECTOR_ACCUMULATE


@dataclass
class Block:
    """A loop body, whose outputs are the next iteration's inputs."""

    inputs: list[Value]
    outputs: list[Value] = field(default_factory=list)
    code: list[Instruction] = field(default_factory=list)

    def count_uses(self) -> Counter[Value]:
        return Counter([*self.outputs, *(v for each in self.code for v in each.sources)])


def interleave(blocks: Iterable[Block]) -> Block:
    """Merges independent blocks so that all advance at the same relative pace."""
    merged = Block([])
    places: dict[Instruction, float] = {}
    for block in blocks:
        merged.inputs += block.inputs
        merged.outputs += block.outputs
        places |= {each: i / len(block.code) for i, each in enumerate(block.code)}
    merged.code = sorted(places, key=lambda each: places[each])
    return merged
