"""Prints Keccak permutations as assembly for ELF and Mach-O: keccak_assembly.py BACKEND KERNEL...

common/keccak_x2/permute.h declares the functions and describes the states' layout.
"""

import sys
from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from hash_constants import KECCAK_ROUNDS, keccak_round_constants
from keccak_round import (
    RATES,
    SLOT_BYTES,
    WORDS,
    AccumulatingRound,
    LazyRound,
    NeonRound,
    Round,
    Rounds,
    ScalarRound,
    Sha3Round,
    stored_order,
)

from codegen.emit import STACK, assembly_file
from codegen.graph import REGISTERS, Address, Bank, Node, load
from codegen.kernel import build
from codegen.schedule import Tuning

WORD_STRIDE = CONSTANT_BYTES = 16  # the table holds each round constant twice, to fill a vector
HALF = KECCAK_ROUNDS // 2
PREFIX = {Bank.SCALAR: "x", Bank.VECTOR: "q"}
CALLEE_SAVED = {
    Bank.SCALAR: [f"x{r}, x{r + 1}" for r in range(19, 29, 2)],
    Bank.VECTOR: [f"d{r}, d{r + 1}" for r in range(8, 16, 2)],
}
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
    return Group(Rounds(kind, stored_order(order)), slow)


KERNELS = {
    "neon": {
        "x1": [group(ScalarRound, "a72-scalar")],
        "x2": [group(AccumulatingRound, "a72-neon")],
        "x3": [group(AccumulatingRound, "a72-neon"), group(ScalarRound, "a72-scalar")],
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
        "staggered": [group(Sha3Round, "m1-sha3"), group(ScalarRound, "m1-slow-scalar", slow=True)],
    },
}


class Frame:
    """Hands out a function's stack, from sp up."""

    def __init__(self) -> None:
        self.bytes = FIRST_FREE_SLOT

    def take(self, size: int) -> int:
        start = self.bytes
        self.bytes += size + -size % SLOT_BYTES
        return start

    def enter(self) -> list[str]:
        return ["stp x29, x30, [sp, #-16]!", "mov x29, sp", f"sub sp, sp, #{self.bytes}"]

    def leave(self) -> list[str]:
        return [f"add sp, sp, #{self.bytes}", "ldp x29, x30, [sp], #16", "ret"]


class Part:
    """One group's code: all of its rounds in a line, and the moves before and after them."""

    def __init__(self, group: Group, frame: Frame, table: str) -> None:
        self.bank = bank = group.rounds.kind.bank
        # No register is left to point at the constants. So they follow the code, or wait on the
        # stack if they depend on an argument.
        if group.slow:
            self.constants = frame.take(HALF * CONSTANT_BYTES)
            offsets = range(self.constants, frame.bytes, CONSTANT_BYTES)
            constants = [load(STACK, at, bank=bank) for at in offsets]
        else:
            text = f"ldr {PREFIX[bank]}{{d}}, {table} + "
            constants = [
                Node(text + str(n * CONSTANT_BYTES), bank=bank) for n in range(KECCAK_ROUNDS)
            ]
        self.saved = frame.take(SLOT_BYTES * len(CALLEE_SAVED[bank]))
        block = group.rounds.block(constants, frame.take(SLOT_BYTES * len(group.rounds.parked)))
        code = build(block, AS_ORDERED, spills=Address(STACK, frame.bytes))
        frame.take(max(code.written.get(STACK, 0) - frame.bytes, 0))

        self.rounds = code.lines
        self.words = [code.register[value] for value in block.inputs]
        # General registers that it may change outside the rounds.
        held = self.words if bank is Bank.SCALAR else []
        self.spare = [f"x{r}" for r in REGISTERS[Bank.SCALAR] if r not in held]

    def move_saved(self, mnemonic: str) -> list[str]:
        pairs = enumerate(CALLEE_SAVED[self.bank])
        return [f"{mnemonic} {pair}, [sp, #{self.saved + SLOT_BYTES * i}]" for i, pair in pairs]

    def move_state(self, mnemonic: str, slot: int, prefix: str) -> list[str]:
        base = self.spare[0]
        moves = (
            f"{mnemonic} {prefix}{word}, [{base}, #{WORD_STRIDE * i}]"
            for i, word in enumerate(self.words)
        )
        return [f"ldr {base}, [sp, #{slot}]", *moves]


def interleaved(*streams: list[str]) -> list[str]:
    """All advance at the same relative pace."""
    placed = [(i / len(lines), line) for lines in streams for i, line in enumerate(lines)]
    return [line for _, line in sorted(placed, key=itemgetter(0))]


class Permutation:
    """A function that permutes a group in vectors, one in general registers, or both at once."""

    def __init__(self, name: str, groups: list[Group]) -> None:
        self.name, self.groups, self.frame = name, groups, Frame()
        self.parts = [Part(each, self.frame, self.label("constants")) for each in groups]

    def label(self, name: str) -> str:
        return f"LOCAL({self.name}_{name})"

    def table(self) -> Iterator[str]:
        yield ".p2align 4"
        yield self.label("constants") + ":"
        yield from (f".quad {value:#x}, {value:#x}" for value in keccak_round_constants())

    def take_arguments(self) -> Iterator[str]:
        if not self.groups[-1].slow:
            yield f"add x1, x0, #{WORDS * WORD_STRIDE}"
        else:
            yield f"adr x3, {self.label('constants')}"
            yield f"mov x4, #{HALF * CONSTANT_BYTES}"
            yield "madd x3, x2, x4, x3"
            for at in range(0, HALF * CONSTANT_BYTES, 2 * CONSTANT_BYTES):
                yield f"ldp q0, q1, [x3, #{at}]"
                yield f"stp q0, q1, [sp, #{self.parts[-1].constants + at}]"
        yield f"stp x0, x1, [sp, #{GROUP_SLOTS[0]}]"

    def lines(self) -> Iterator[str]:
        """Moving the vectors takes a general register, so only the scalar moves can overlap."""
        first, streams, last = [], [], []
        for part, slot in zip(self.parts, GROUP_SLOTS, strict=False):
            before = part.move_saved("stp") + part.move_state("ldr", slot, PREFIX[part.bank])
            after = part.move_state("str", slot, PREFIX[part.bank]) + part.move_saved("ldp")
            if part.bank is Bank.VECTOR:
                first, last = before, after
                streams.append(part.rounds)
            else:
                streams.append(before + part.rounds + after)
        yield from self.frame.enter()
        yield from self.take_arguments()
        yield from first + interleaved(*streams) + last
        yield from self.frame.leave()
        yield from self.table()


class Stream(Permutation):
    """One lane, which takes in and gives out whole blocks between its permutations."""

    def __init__(self, name: str, groups: list[Group]) -> None:
        super().__init__(name, groups)
        (self.part,) = self.parts
        self.words, self.spare = self.part.words, self.part.spare
        self.prefix = "x" if self.part.bank is Bank.SCALAR else "d"

    def lines(self) -> Iterator[str]:
        left, rate, least = self.spare[:3]
        yield from self.frame.enter() + self.part.move_saved("stp")
        yield f"stp x0, x4, [sp, #{GROUP_SLOTS[0]}]"
        yield f"stp x1, x2, [sp, #{IN_SLOT}]"
        yield f"stp x3, x4, [sp, #{BYTES_SLOT}]"
        yield from self.part.move_state("ldr", GROUP_SLOTS[0], self.prefix)
        yield self.label("block") + ":"
        yield from self.transfer_block(IN_SLOT)
        yield self.label("rounds") + ":"
        yield from self.part.rounds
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
        yield from self.part.move_state("str", GROUP_SLOTS[0], self.prefix)
        yield f"ldr x0, [sp, #{BYTES_SLOT}]"
        yield self.label("end") + ":"
        yield from self.part.move_saved("ldp") + self.frame.leave()
        yield from self.squeeze_part()
        yield from self.table()

    def short_lines(self) -> Iterator[str]:
        """A second way in, for a whole sponge. It makes the state in registers, and drops it."""
        block, rate = self.spare[:2]
        yield from self.frame.enter() + self.part.move_saved("stp")
        yield "mov x4, #1"
        yield f"stp x0, x4, [sp, #{GROUP_SLOTS[0]}]"
        yield f"stp xzr, x1, [sp, #{IN_SLOT}]"
        yield f"stp x2, x3, [sp, #{BYTES_SLOT}]"
        yield f"ldr {block}, [sp, #{GROUP_SLOTS[0]}]"
        yield f"ldr {rate}, [sp, #{RATE_SLOT}]"
        for i, word in enumerate(self.words):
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
        yield self.label("part") + ":"
        yield f"ldp {data}, {count}, [sp, #{OUT_SLOT}]"
        yield f"lsr {count}, {count}, #3"
        yield f"mov {end}, #1"
        yield f"lsl {end}, {end}, {count}"
        for i, word in enumerate(self.words[: max(RATES) // 8 - 1]):
            yield f"tbnz {end}, #{i}, {self.label('end')}"
            yield f"str {self.prefix}{word}, [{data}, #{8 * i}]"
        yield f"b {self.label('end')}"

    def move(self, mnemonic: str, registers: list[int], address: str) -> str:
        names = ", ".join(f"{self.prefix}{number}" for number in registers)
        return f"{mnemonic}{'p' if len(registers) == 2 else 'r'} {names}, {address}"

    def squeeze(self, words: list[int], address: str) -> Iterator[str]:
        yield self.move("st", words, address)

    def absorb(self, words: list[int], address: str) -> Iterator[str]:
        bank = self.part.bank
        free = [r for r in REGISTERS[bank] if r not in self.words]
        taken = [free[0], free[-1]][: len(words)]  # in general registers, two between are in use
        yield self.move("ld", taken, address)
        name = "x{}" if bank is Bank.SCALAR else "v{}.8b"
        for word, other in zip(words, taken, strict=True):
            yield "eor " + ", ".join(map(name.format, (word, word, other)))

    def transfer_block(self, slot: int) -> Iterator[str]:
        """Absorbs or squeezes a block through the pointer in a slot, unless that is null."""
        _, rate, data, following = self.spare[:4]  # a squeeze keeps the first
        done = self.label(f"transferred_{slot}")
        yield f"ldr {data}, [sp, #{slot}]"
        yield f"cbz {data}, {done}"
        yield f"ldr {rate}, [sp, #{RATE_SLOT}]"
        yield f"add {following}, {data}, {rate}"
        yield f"str {following}, [sp, #{slot}]"
        for start, end in pairwise((0, *RATES)):
            if start:
                yield f"cmp {rate}, #{start}"
                yield f"b.eq {done}"
            for i in range(start // 8, end // 8, 2):
                words, address = self.words[i : min(i + 2, end // 8)], f"[{data}, #{8 * i}]"
                yield from (self.squeeze if slot == OUT_SLOT else self.absorb)(words, address)
        yield done + ":"


def main() -> None:
    backend, *names = sys.argv[1:]
    prefix = f"kr_common_{backend.replace('-', '_')}_keccak_"
    functions = {}
    for name in names:
        groups = KERNELS[backend][name]
        function = Stream(name, groups) if name == "x1" else Permutation(name, groups)
        functions[prefix + name] = function.lines()
        if isinstance(function, Stream) and function.part.bank is Bank.SCALAR:
            functions[prefix + "short"] = function.short_lines()
    print("/* Generated by common/generate/keccak_assembly.py. */")
    print(*assembly_file({}, functions), sep="\n")


if __name__ == "__main__":
    main()
