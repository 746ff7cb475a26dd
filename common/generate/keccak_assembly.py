"""Prints a back end's Keccak permutations as assembly for ELF and Mach-O.

common/keccak_x2/permute.h declares the functions and describes the states' layout.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hash_constants import keccak_round_constants
from keccak_round import (
    CONSTANT_BYTES,
    CONSTANTS_SLOT,
    NeonRounds,
    Rounds,
    ScalarRounds,
    Sha3Rounds,
)

from codegen.emit import STACK, assembly_file
from codegen.graph import REGISTERS, Address, Bank
from codegen.kernel import build
from codegen.order import merged
from codegen.schedule import Tuning

WORD_STRIDE = 16
GROUP_BYTES = 25 * WORD_STRIDE
RATES = (72, 136, 168)

# The frame, from sp: the constants' pointer, the arguments, the parked words, then any spills.
STATE_SLOT, IN_SLOT, OUT_SLOT, BYTES_SLOT, RATE_SLOT = range(8, 48, 8)
PARKING_SLOT = 48

CORTEX_A72 = Tuning("a72", lookahead=60, lag=0)
APPLE_M1 = Tuning("m1", lookahead=60, lag=0)


@dataclass
class Kernel:
    """Each of `groups` permutes one group of interleaved states, or the first state in it."""

    name: str
    tuning: Tuning
    groups: Sequence[Rounds]
    streams: bool = False
    unrolled: int = 4


# The orders and lazy words are the best of a few hundred random choices in the cycle model.
KERNELS = {
    "neon": [
        # Twelve lazy words send about a third of the instructions to the shifter's pipe.
        Kernel(
            "x1",
            CORTEX_A72,
            [
                ScalarRounds(
                    parked=3,
                    rows=(0, 1, 3, 4, 2),
                    columns=(3, 0, 2, 4, 1),
                    lazy=[(1, 2, 4), (0, 4), (0, 1, 3), (0, 1), (0, 1)],
                )
            ],
            streams=True,
        ),
        Kernel(
            "x2", CORTEX_A72, [NeonRounds(parked=3, rows=(0, 4, 2, 3, 1), columns=(2, 4, 1, 3, 0))]
        ),
        # Here dispatch is the limit, so as many words as possible are lazy.
        Kernel(
            "x3",
            CORTEX_A72,
            [
                NeonRounds(parked=1, rows=(1, 2, 3, 4, 0), columns=(2, 4, 1, 3, 0)),
                ScalarRounds(
                    parked=3, rows=(4, 2, 3, 0, 1), columns=(4, 1, 3, 0, 2), lazy=[(0, 1, 3)] * 5
                ),
            ],
        ),
    ],
    "neon-sha3": [
        Kernel(
            "x1",
            APPLE_M1,
            [Sha3Rounds()],
            streams=True,
        ),
        Kernel("x2", APPLE_M1, [Sha3Rounds()]),
        # A rotated operand takes two turns of a pipe, so it seldom pays.
        Kernel("x3", APPLE_M1, [Sha3Rounds(), ScalarRounds(parked=3, lazy=[(), (), (2,), (), ()])]),
    ],
}


class Function:
    """The text of one kernel: its frame, its loads and stores, and the loop of rounds."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel
        blocks, self.locals_bytes = [], PARKING_SLOT
        for rounds in kernel.groups:
            blocks.append(rounds.build(kernel.unrolled, self.locals_bytes))
            self.locals_bytes += 16 * rounds.parked
        body = merged(blocks)
        self.body = build(body, kernel.tuning, spills=Address(STACK, self.locals_bytes))
        spilled = self.body.written.get(STACK, 0)
        self.locals_bytes = max(self.locals_bytes, spilled + -spilled % 16)
        self.words = [[self.body.register[value] for value in block.inputs] for block in blocks]

        banks = {rounds.bank for rounds in kernel.groups}
        held = {self.body.register[v] for v in body.inputs if v.bank is Bank.SCALAR}
        self.spare = [f"x{r}" for r in REGISTERS[Bank.SCALAR] if r not in held]
        self.saved = []
        if Bank.SCALAR in banks:
            self.saved += [f"x{r}, x{r + 1}" for r in range(19, 29, 2)]
        if Bank.VECTOR in banks:
            self.saved += [f"d{r}, d{r + 1}" for r in range(8, 16, 2)]

    def lines(self) -> Iterator[str]:
        frame_bytes = self.locals_bytes + 16 * len(self.saved)
        yield "stp x29, x30, [sp, #-16]!"
        yield "mov x29, sp"
        yield f"sub sp, sp, #{frame_bytes}"
        yield from self.move_saved("stp")
        yield f"str x0, [sp, #{STATE_SLOT}]"
        if self.kernel.streams:
            yield f"stp x1, x2, [sp, #{IN_SLOT}]"
            yield f"stp x3, x4, [sp, #{BYTES_SLOT}]"
        yield f"mov {self.spare[0]}, x0"
        yield from self.move_state("ldr")
        yield from self.stream() if self.kernel.streams else self.permute()
        yield f"ldr {self.spare[0]}, [sp, #{STATE_SLOT}]"
        yield from self.move_state("str")
        if self.kernel.streams:
            yield f"ldr x0, [sp, #{BYTES_SLOT}]"
        yield from self.move_saved("ldp")
        yield f"add sp, sp, #{frame_bytes}"
        yield "ldp x29, x30, [sp], #16"
        yield "ret"

    def move_saved(self, mnemonic: str) -> Iterator[str]:
        for i, pair in enumerate(self.saved):
            yield f"{mnemonic} {pair}, [sp, #{self.locals_bytes + 16 * i}]"

    def move_state(self, mnemonic: str) -> Iterator[str]:
        for i in range(25):
            for group, rounds in enumerate(self.kernel.groups):
                prefix = self.word_prefix if self.kernel.streams else rounds.prefix
                address = f"[{self.spare[0]}, #{GROUP_BYTES * group + WORD_STRIDE * i}]"
                yield f"{mnemonic} {prefix}{self.words[group][i]}, {address}"

    def label(self, name: str) -> str:
        return f"LOCAL({self.kernel.name}_{name})"

    def permute(self) -> Iterator[str]:
        table, following = self.spare[:2]
        yield f"adrp {table}, PAGE(round_constants)"
        yield f"add {table}, {table}, PAGE_OFFSET(round_constants)"
        yield self.label("rounds") + ":"
        yield f"str {table}, [sp, #{CONSTANTS_SLOT}]"
        yield from self.body.lines
        yield f"ldr {table}, [sp, #{CONSTANTS_SLOT}]"
        yield f"ldr {following}, [{table}, #{CONSTANT_BYTES * self.kernel.unrolled}]!"
        yield f"cbnz {following}, {self.label('rounds')}"

    @property
    def word_prefix(self) -> str:
        return "x" if self.kernel.groups[0].bank is Bank.SCALAR else "d"

    def stream(self) -> Iterator[str]:
        left, rate = self.spare[:2]
        yield self.label("block") + ":"
        yield from self.transfer_block(IN_SLOT)
        yield from self.permute()
        yield from self.transfer_block(OUT_SLOT)
        yield f"ldp {left}, {rate}, [sp, #{BYTES_SLOT}]"
        yield f"sub {left}, {left}, {rate}"
        yield f"str {left}, [sp, #{BYTES_SLOT}]"
        yield f"cmp {left}, {rate}"
        yield f"b.hs {self.label('block')}"

    def transfer_block(self, slot: int) -> Iterator[str]:
        """Absorbs or squeezes a block through the pointer in a slot, unless that is null."""
        data, rate, following = self.spare[:3]
        done = self.label(f"transferred_{slot}")
        yield f"ldr {data}, [sp, #{slot}]"
        yield f"cbz {data}, {done}"
        yield f"ldr {rate}, [sp, #{RATE_SLOT}]"
        yield f"add {following}, {data}, {rate}"
        yield f"str {following}, [sp, #{slot}]"
        for i, word in enumerate(self.words[0][: max(RATES) // 8]):
            if 8 * i in RATES:
                yield f"cmp {rate}, #{8 * i}"
                yield f"b.eq {done}"
            address = f"[{data}, #{8 * i}]"
            if slot == OUT_SLOT:
                yield f"str {self.word_prefix}{word}, {address}"
            elif self.word_prefix == "x":
                yield f"ldr {following}, {address}"
                yield f"eor x{word}, x{word}, {following}"
            else:
                free = max(set(REGISTERS[Bank.VECTOR]) - set(self.words[0]))
                yield f"ldr d{free}, {address}"
                yield f"eor v{word}.8b, v{word}.8b, v{free}.8b"
        yield done + ":"


def main() -> None:
    backend = sys.argv[1]
    # The zero ends the loop.
    constants = [f".quad {value:#x}, {value:#x}" for value in [*keccak_round_constants(), 0]]
    prefix = f"kr_common_{backend.replace('-', '_')}_keccak_"
    functions = {prefix + kernel.name: Function(kernel).lines() for kernel in KERNELS[backend]}
    print("/* Generated by common/generate/keccak_assembly.py. */")
    print(*assembly_file({"round_constants": constants}, functions), sep="\n")


if __name__ == "__main__":
    main()
