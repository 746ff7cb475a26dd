"""The instruction words, as hardware/rtl/kr_pkg.sv and the units decode them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

COUNT_BITS = 6
OPERAND_BITS = 32
PC_BITS = 11
OPCODE_SHIFT = 3 * COUNT_BITS + OPERAND_BITS
INSTRUCTION_BITS = OPCODE_SHIFT + 4
ENTRIES = 32
SLOTS = 16
WORD_BYTES = 8
WIDTHS = (1, 4, 5, 10, 11, 12)


class Unit(IntEnum):
    HASH = 0
    UNPACK = 1
    ARITHMETIC = 2
    PACK = 3


class Opcode(IntEnum):
    ENTRY = 1
    END = 2
    ABSORB = 3
    FINISH = 4
    UNIFORM = 5
    NOISE = 6
    UNPACK = 7
    DIGEST = 8
    NTT = 9
    INTT = 10
    DOT = 11
    ADD = 12
    PACK = 13
    MOVE = 14


class Hash(IntEnum):
    SHA3_256 = 0
    SHA3_512 = 1
    SHAKE128 = 2
    SHAKE256 = 3

    @property
    def rate(self) -> int:
        return 200 - 2 * (32, 64, 16, 32)[self]


_HASHING = {"address": 10, "words": 8, "hash": 2, "blocks": 2, "suffix": 2, "first": 4, "second": 4}
_STREAMING = {"address": 10, "width": 4, "slot": 4, "option": 1}
_ARITHMETIC = {"work": 4, "vector": 4, "input": 4, "output": 4, "last": 2, "emit": 1, "option": 1}
FIELDS: dict[Opcode, dict[str, int]] = {
    Opcode.END: {"first": 10, "end": 10},
    **dict.fromkeys((Opcode.ABSORB, Opcode.FINISH), _HASHING),
    **dict.fromkeys((Opcode.UNIFORM, Opcode.NOISE, Opcode.UNPACK, Opcode.DIGEST), _STREAMING),
    **dict.fromkeys((Opcode.NTT, Opcode.INTT, Opcode.DOT, Opcode.ADD), _ARITHMETIC),
    Opcode.PACK: _STREAMING,
    Opcode.MOVE: {"target": 10, "source": 10, "further": 10, "kind": 2},
}
"""The operands' widths, from bit 0 up."""


class SourceError(Exception):
    """A fault in a program. Whoever knows the line adds it."""


@dataclass
class Instruction:
    unit: Unit
    opcode: Opcode
    operands: dict[str, int]
    waits: dict[Unit, int] = field(default_factory=dict)
    """How many instructions each other unit must have completed."""
    source: str = ""

    def encode(self) -> int:
        word, shift = self.opcode << OPCODE_SHIFT, 0
        fields = [(n, self.operands.get(n, 0), bits) for n, bits in FIELDS[self.opcode].items()]
        fields.append(("padding", 0, OPERAND_BITS - sum(FIELDS[self.opcode].values())))
        for step in (1, 2, 3):
            other = Unit((self.unit + step) % len(Unit))
            fields.append((f"wait for {other.name}", self.waits.get(other, 0), COUNT_BITS))
        for name, value, bits in fields:
            if not 0 <= value < 1 << bits:
                raise SourceError(f"{name} is {value}, which does not fit in {bits} bits")
            word |= value << shift
            shift += bits
        return word


def entry(starts: Sequence[int]) -> int:
    """The word that tells where each unit's instructions start."""
    return Opcode.ENTRY << OPCODE_SHIFT | sum(pc << PC_BITS * u for u, pc in enumerate(starts))
