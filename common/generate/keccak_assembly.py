"""Prints Keccak permutations as assembly for ELF and Mach-O: keccak_assembly.py BACKEND KERNEL...

common/keccak_x2/permute.h declares the functions and describes the states' layout.
"""

import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hash_constants import KECCAK_ROUNDS, keccak_round_constants
from keccak_round import (
    SLOT_BYTES,
    WORDS,
    AccumulatingRound,
    LazyRound,
    NeonRound,
    Round,
    Rounds,
    ScalarRound,
    Sha3Round,
    parse_order,
)

from codegen.emit import STACK, assembly_file
from codegen.graph import REGISTERS, Address, Bank, Node, load
from codegen.kernel import build
from codegen.order import merged
from codegen.schedule import Tuning

WORD_STRIDE = CONSTANT_BYTES = 16  # the table holds each round constant twice, to fill a vector
RATES = (72, 136, 168)
HALF = KECCAK_ROUNDS // 2
PREFIX = {Bank.SCALAR: "x", Bank.VECTOR: "q"}
ORDERS = tomllib.loads(Path(__file__).with_name("keccak_orders.toml").read_text())
AS_ORDERED = Tuning("m1", lookahead=0)  # nothing moves, so any core with SHA3 will do

# The frame, from sp: the groups' addresses, the other arguments, then what the rounds keep there.
GROUP_SLOTS = 0, 8
LEAST_SLOT = 8  # a stream has one group, and goes on while this many bytes are left
IN_SLOT, OUT_SLOT, BYTES_SLOT, RATE_SLOT, FIRST_FREE_SLOT = range(16, 56, 8)


class Group(NamedTuple):
    """A pair of interleaved states, or the first of them."""

    rounds: Rounds
    slow: bool = False  # it takes half of the rounds


def group(kind: type[Round], order: str, *, slow: bool = False) -> Group:
    return Group(Rounds(kind, parse_order(ORDERS[order])), slow)


KERNELS = {
    "neon": {
        "x1": [group(ScalarRound, "a72-scalar")],
        "x2": [group(AccumulatingRound, "a72-neon")],
        "x3": [group(AccumulatingRound, "a72-neon"), group(ScalarRound, "m1-scalar")],
    },
    "neon-rdm": {
        "x1": [group(LazyRound, "a76-scalar")],
        "x2": [group(NeonRound, "a76-neon")],
        "x3": [group(NeonRound, "a76-neon"), group(LazyRound, "a76-scalar")],
        "staggered": [group(LazyRound, "a76-scalar"), group(NeonRound, "a76-neon", slow=True)],
    },
    "neon-sha3": {
        "x1": [group(Sha3Round, "m1-sha3")],
        "x2": [group(Sha3Round, "m1-sha3")],
        "x3": [group(Sha3Round, "m1-sha3"), group(ScalarRound, "m1-scalar")],
        "staggered": [group(Sha3Round, "m1-sha3"), group(ScalarRound, "m1-scalar", slow=True)],
    },
}


class Permutation:
    """A function: its frame, the states' loads and stores, and all of the rounds in a line."""

    def __init__(self, name: str, groups: list[Group]) -> None:
        self.name, self.groups = name, groups
        self.banks = [each.rounds.kind.bank for each in groups]
        self.staggered = groups[-1].slow
        self.slow_constants = top = FIRST_FREE_SLOT
        top += self.staggered * HALF * CONSTANT_BYTES

        blocks = []
        for each in groups:
            blocks.append(each.rounds.block(self.constants(each), top))
            top += SLOT_BYTES * len(each.rounds.parked)
        self.body = build(merged(blocks), AS_ORDERED, spills=Address(STACK, top))
        spilled = self.body.written.get(STACK, 0)
        self.locals_bytes = max(top, spilled + -spilled % SLOT_BYTES)
        self.words = [[self.body.register[value] for value in block.inputs] for block in blocks]

        held = self.words[self.banks.index(Bank.SCALAR)] if Bank.SCALAR in self.banks else []
        self.spare = [f"x{r}" for r in REGISTERS[Bank.SCALAR] if r not in held]
        self.saved = []
        if Bank.SCALAR in self.banks:
            self.saved += [f"x{r}, x{r + 1}" for r in range(19, 29, 2)]
        if Bank.VECTOR in self.banks:
            self.saved += [f"d{r}, d{r + 1}" for r in range(8, 16, 2)]

    def label(self, name: str) -> str:
        return f"LOCAL({self.name}_{name})"

    def constants(self, of: Group) -> list[Node]:
        """No register is left to point at them, so they follow the code, or wait on the stack."""
        bank = of.rounds.kind.bank
        if of.slow:
            slots = range(0, HALF * CONSTANT_BYTES, CONSTANT_BYTES)
            return [load(STACK, self.slow_constants + at, bank=bank) for at in slots]
        text = f"ldr {PREFIX[bank]}{{d}}, {self.label('constants')} + "
        return [Node(text + str(n * CONSTANT_BYTES), bank=bank) for n in range(KECCAK_ROUNDS)]

    def enter(self) -> Iterator[str]:
        yield "stp x29, x30, [sp, #-16]!"
        yield "mov x29, sp"
        yield f"sub sp, sp, #{self.locals_bytes + 16 * len(self.saved)}"
        yield from self.move_saved("stp")

    def leave(self) -> Iterator[str]:
        yield from self.move_saved("ldp")
        yield f"add sp, sp, #{self.locals_bytes + 16 * len(self.saved)}"
        yield "ldp x29, x30, [sp], #16"
        yield "ret"

    def table(self) -> Iterator[str]:
        yield ".p2align 4"
        yield self.label("constants") + ":"
        yield from (f".quad {value:#x}, {value:#x}" for value in keccak_round_constants())

    def lines(self) -> Iterator[str]:
        yield from self.enter()
        yield from self.take_arguments()
        yield from self.move_states("ldr")
        yield from self.body.lines
        yield from self.move_states("str")
        yield from self.leave()
        yield from self.table()

    def move_saved(self, mnemonic: str) -> Iterator[str]:
        for i, pair in enumerate(self.saved):
            yield f"{mnemonic} {pair}, [sp, #{self.locals_bytes + 16 * i}]"

    def take_arguments(self) -> Iterator[str]:
        if not self.staggered:
            yield f"add x1, x0, #{WORDS * WORD_STRIDE}"
        yield f"stp x0, x1, [sp, #{GROUP_SLOTS[0]}]"
        if self.staggered:
            yield f"adr x3, {self.label('constants')}"
            yield f"mov x4, #{HALF * CONSTANT_BYTES}"
            yield "madd x3, x2, x4, x3"
            for at in range(0, HALF * CONSTANT_BYTES, 2 * CONSTANT_BYTES):
                yield f"ldp q0, q1, [x3, #{at}]"
                yield f"stp q0, q1, [sp, #{self.slow_constants + at}]"

    def prefix(self, bank: Bank) -> str:
        return PREFIX[bank]

    def move_states(self, mnemonic: str) -> Iterator[str]:
        for base, slot, _ in zip(self.spare, GROUP_SLOTS, self.groups, strict=False):
            yield f"ldr {base}, [sp, #{slot}]"
        for i in range(WORDS):
            for base, bank, words in zip(self.spare, self.banks, self.words, strict=False):
                yield f"{mnemonic} {self.prefix(bank)}{words[i]}, [{base}, #{WORD_STRIDE * i}]"


class Stream(Permutation):
    """One lane, which takes in and gives out whole blocks between its permutations."""

    def prefix(self, bank: Bank) -> str:
        return "x" if bank is Bank.SCALAR else "d"

    def lines(self) -> Iterator[str]:
        left, rate, least = self.spare[:3]
        yield from self.enter()
        yield f"stp x0, x4, [sp, #{GROUP_SLOTS[0]}]"
        yield f"stp x1, x2, [sp, #{IN_SLOT}]"
        yield f"stp x3, x4, [sp, #{BYTES_SLOT}]"
        yield from self.move_states("ldr")
        yield self.label("block") + ":"
        yield from self.transfer_block(IN_SLOT)
        yield self.label("rounds") + ":"
        yield from self.body.lines
        yield f"ldp {left}, {rate}, [sp, #{BYTES_SLOT}]"
        yield f"subs {left}, {left}, {rate}"
        yield f"b.lo {self.label('part')}"
        yield f"str {left}, [sp, #{BYTES_SLOT}]"
        yield from self.transfer_block(OUT_SLOT)
        yield f"ldr {least}, [sp, #{LEAST_SLOT}]"
        yield f"cmp {left}, {least}"
        yield f"b.hs {self.label('block')}"
        yield f"cmp {least}, #1"
        yield f"b.eq {self.label('end')}"
        yield from self.move_states("str")
        yield f"ldr x0, [sp, #{BYTES_SLOT}]"
        yield self.label("end") + ":"
        yield from self.leave()
        yield from self.squeeze_part()
        yield from self.table()

    def short_lines(self) -> Iterator[str]:
        """A second way in, for a whole sponge. It makes the state in registers, and drops it."""
        (words,), (block, rate) = self.words, self.spare[:2]
        yield from self.enter()
        yield "mov x4, #1"
        yield f"stp x0, x4, [sp, #{GROUP_SLOTS[0]}]"
        yield f"stp xzr, x1, [sp, #{IN_SLOT}]"
        yield f"stp x2, x3, [sp, #{BYTES_SLOT}]"
        yield f"ldr {block}, [sp, #{GROUP_SLOTS[0]}]"
        yield f"ldr {rate}, [sp, #{RATE_SLOT}]"
        for i, word in enumerate(words):
            if 8 * i < min(RATES):
                yield f"ldr x{word}, [{block}, #{8 * i}]"
            elif 8 * i + 8 in RATES:  # the last bit of the padding
                yield f"cmp {rate}, #{8 * i + 8}"
                yield f"cset x{word}, eq"
                yield f"lsl x{word}, x{word}, #63"
            else:
                yield f"mov x{word}, #0"
        yield f"b {self.label('rounds')}"

    def squeeze_part(self) -> Iterator[str]:
        """The whole words of a last block that is not whole, as only `short_lines` asks for."""
        data, count, end = self.spare[:3]
        (bank,), (words,) = self.banks, self.words
        yield self.label("part") + ":"
        yield f"ldp {data}, {count}, [sp, #{OUT_SLOT}]"
        yield f"lsr {count}, {count}, #3"
        yield f"mov {end}, #1"
        yield f"lsl {end}, {end}, {count}"
        for i, word in enumerate(words[: max(RATES) // 8 - 1]):
            yield f"tbnz {end}, #{i}, {self.label('end')}"
            yield f"str {self.prefix(bank)}{word}, [{data}, #{8 * i}]"
        yield f"b {self.label('end')}"

    def transfer_block(self, slot: int) -> Iterator[str]:
        """Absorbs or squeezes a block through the pointer in a slot, unless that is null."""
        _, rate, data, following = self.spare[:4]  # the first outlives this
        (bank,), (words,) = self.banks, self.words
        done = self.label(f"transferred_{slot}")
        yield f"ldr {data}, [sp, #{slot}]"
        yield f"cbz {data}, {done}"
        yield f"ldr {rate}, [sp, #{RATE_SLOT}]"
        yield f"add {following}, {data}, {rate}"
        yield f"str {following}, [sp, #{slot}]"
        for i, word in enumerate(words[: max(RATES) // 8]):
            if 8 * i in RATES:
                yield f"cmp {rate}, #{8 * i}"
                yield f"b.eq {done}"
            address = f"[{data}, #{8 * i}]"
            if slot == OUT_SLOT:
                yield f"str {self.prefix(bank)}{word}, {address}"
            elif bank is Bank.SCALAR:
                yield f"ldr {following}, {address}"
                yield f"eor x{word}, x{word}, {following}"
            else:
                free = max(set(REGISTERS[Bank.VECTOR]) - set(words))
                yield f"ldr d{free}, {address}"
                yield f"eor v{word}.8b, v{word}.8b, v{free}.8b"
        yield done + ":"


def main() -> None:
    backend, *names = sys.argv[1:]
    prefix = f"kr_common_{backend.replace('-', '_')}_keccak_"
    functions = {}
    for name in names:
        groups = KERNELS[backend][name]
        function = Stream(name, groups) if name == "x1" else Permutation(name, groups)
        functions[prefix + name] = function.lines()
        if isinstance(function, Stream) and function.banks == [Bank.SCALAR]:
            functions[prefix + "short"] = function.short_lines()
    print("/* Generated by common/generate/keccak_assembly.py. */")
    print(*assembly_file({}, functions), sep="\n")


if __name__ == "__main__":
    main()
