"""Prints one Keccak permutation for x86-64, as assembly: keccak_x86.py BACKEND KERNEL

common/keccak_x2/permute.h declares the functions and describes the states' layout.
"""

import re
import sys
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from hash_constants import keccak_round_constants
from keccak_round import RATES, ROTATIONS, Step, stored_order
from keccak_x86_round import CONSTANT, Avx2Round, Avx512Round, Round, ScalarRound, loop

from codegen.emit import assembly_file

GENERAL = ("rcx", "rdx", "rbx", "rbp", "rsi", "rdi", *(f"r{number}" for number in range(8, 16)))
CALLEE_SAVED = ("rbx", "rbp", "r12", "r13", "r14", "r15")
ARGUMENTS = {"state": "rdi", "in": "rsi", "out": "rdx", "bytes": "rcx", "rate": "r8"}
RED_ZONE = 128  # bytes below the stack pointer, which short offsets reach
STRIDES = {"avx2": 32, "avx512": 64}  # between a state's words


class Kernel(NamedTuple):
    kind: type[Round]
    order: str
    bytes: int  # of a register


KERNELS = {
    "avx2": {"x1": Kernel(ScalarRound, "x86-scalar", 8), "x4": Kernel(Avx2Round, "x86-avx2", 32)},
    "avx512": {
        name: Kernel(Avx512Round, "x86-avx512", size)
        for name, size in {"x1": 16, "x4": 32, "x8": 64}.items()
    },
}


def in_memory(place: str) -> bool:
    return "[" in place


class Permutation:
    """A function that permutes the states that fill a register."""

    def __init__(self, kernel: Kernel, stride: int) -> None:
        self.kind, self.size, self.stride = kernel.kind, kernel.bytes, stride
        self.frame_bytes = 0
        order = stored_order(kernel.order)
        stores = [step for step in order if step.name in ("park", "stash")]
        # The loop has two rounds, so that parked words can go back and forth between two places.
        away = {step: self.take(self.size) for step in stores}
        back = away | {step: self.home(step) for step in stores if step.name == "park"}
        self.loop = loop(self.kind, order, [away, back])
        self.end = self.take(8)

    def take(self, size: int) -> str:
        self.frame_bytes += size
        return f"[rsp + {self.frame_bytes - size - RED_ZONE}]"

    def home(self, step: Step) -> str:
        """Where a parked word lies before the first round, and after the last."""
        return f"[{ARGUMENTS['state']} + {self.stride * step.word}]"

    def tables(self) -> dict[str, list[str]]:
        copies = self.kind.constant_bytes // 8
        values = (", ".join([hex(value)] * copies) for value in keccak_round_constants())
        found = {"constants": [f".quad {each}" for each in values]}
        if self.kind is Avx2Round:
            for bits in (each for each in ROTATIONS if each and each % 8 == 0):
                sources = (i // 8 % 2 * 8 + (i - bits // 8) % 8 for i in range(self.size))
                found[f"rotate_{bits}"] = [".byte " + ", ".join(map(str, sources))]
        return found

    def add(self, total: str, term: str) -> str:
        operands = [total, term] if self.kind is ScalarRound else [total, total, term]
        return f"{self.kind.xor} {', '.join(operands)}"

    def rounds(self) -> Iterator[str]:
        for x, parity in enumerate(self.loop.parities):
            first, *others = self.loop.words[x::5]
            if self.kind is Avx512Round:
                yield f"{self.kind.xor} {parity}, {first}, {others[0]}"
                yield f"vpternlogq {parity}, {others[1]}, {others[2]}, 0x96"
                yield self.add(parity, others[3])
            else:
                yield f"{self.kind.move} {parity}, {first}"
                yield from (self.add(parity, word) for word in others)
        yield f"lea {CONSTANT}, [rip + LOCAL(constants)]"
        yield ".p2align 5"
        yield "LOCAL(round):"
        yield from self.loop.lines
        # Skylake does not keep a decoded jump that touches the end of 32 bytes.
        yield ".p2align 5,, 20"
        yield f"add {CONSTANT}, {self.loop.rounds * self.kind.constant_bytes}"
        yield f"cmp {CONSTANT}, {self.end}"
        yield "jne LOCAL(round)"

    def body(self) -> Iterator[str]:
        held = [
            (word, f"[{ARGUMENTS['state']} + {self.stride * i}]")
            for i, word in enumerate(self.loop.words)
            if not in_memory(word)
        ]
        yield from (f"{self.kind.move} {word}, {place}" for word, place in held)
        yield from self.rounds()
        yield from (f"{self.kind.move} {place}, {word}" for word, place in held)
        yield "vzeroupper"

    def lines(self) -> Iterator[str]:
        enter, leave = [], []
        below = f"{max(self.frame_bytes - RED_ZONE, 0)}"
        if self.kind is ScalarRound:
            enter = [*(f"push {name}" for name in CALLEE_SAVED), f"sub rsp, {below}"]
            leave = [f"add rsp, {below}", *(f"pop {name}" for name in reversed(CALLEE_SAVED))]
        elif self.frame_bytes > RED_ZONE:
            enter = ["push rbp", "mov rbp, rsp", f"sub rsp, {below}", f"and rsp, -{self.size}"]
            leave = ["leave"]
        table_bytes = len(keccak_round_constants()) * self.kind.constant_bytes
        enter += [f"lea rax, [rip + LOCAL(constants) + {table_bytes}]", f"mov {self.end}, rax"]
        yield from map(self.named, [*enter, *self.body(), *leave, "ret"])

    def named(self, line: str) -> str:
        """With the names of its registers."""
        prefix = {16: "xmm", 32: "ymm", 64: "zmm"}.get(self.size)
        line = line.replace("BROADCAST", f"{{1to{self.size // 8}}}")
        return re.sub(r"\bv(\d+)", lambda v: prefix + v[1] if prefix else GENERAL[int(v[1])], line)


class Stream(Permutation):
    """One lane, which takes in and gives out whole blocks between its permutations. Outside the
    rounds, rax and the parities' registers are free."""

    def __init__(self, kernel: Kernel, stride: int) -> None:
        super().__init__(kernel, stride)
        self.argument = {name: self.take(8) for name in ARGUMENTS}
        self.spare = self.loop.parities[0]

    def home(self, step: Step) -> str:
        return self.take(self.size)

    def copy(self, to: str, source: str) -> Iterator[str]:
        move = "mov" if self.kind is ScalarRound else "vmovq"
        if in_memory(to) and in_memory(source):
            yield f"{move} {self.spare}, {source}"
            source = self.spare
        yield f"{move} {to}, {source}"

    def absorb(self, word: str, place: str) -> Iterator[str]:
        if self.kind is not ScalarRound:
            yield self.add(word, f"qword ptr {place}BROADCAST")
        elif in_memory(word):
            yield from self.copy(self.spare, place)
            yield self.add(word, self.spare)
        else:
            yield self.add(word, place)

    def transfer_block(self, name: str) -> Iterator[str]:
        """Absorbs or squeezes a block through the argument `in` or `out`, unless that is null."""
        pointer, rate, done = self.argument[name], self.argument["rate"], f"LOCAL({name}_done)"
        yield from (f"mov rax, {pointer}", "test rax, rax", f"je {done}")
        for start, end in pairwise((0, *RATES)):
            if start:
                yield from (f"cmp qword ptr {rate}, {start}", f"je LOCAL({name}_moved)")
            for i in range(start // 8, end // 8):
                word, place = self.loop.words[i], f"[rax + {8 * i}]"
                yield from self.absorb(word, place) if name == "in" else self.copy(place, word)
        yield from (f"LOCAL({name}_moved):", f"add rax, {rate}", f"mov {pointer}, rax", f"{done}:")

    def body(self) -> Iterator[str]:
        state, left, rate = (self.argument[name] for name in ("state", "bytes", "rate"))
        places = [(word, f"[rax + {self.stride * i}]") for i, word in enumerate(self.loop.words)]
        yield from (f"mov {self.argument[name]}, {held}" for name, held in ARGUMENTS.items())
        yield f"mov rax, {ARGUMENTS['state']}"
        yield from (line for word, place in places for line in self.copy(word, place))
        yield "LOCAL(block):"
        yield from self.transfer_block("in")
        yield from self.rounds()
        yield from self.transfer_block("out")
        yield from (f"mov rax, {left}", f"sub rax, {rate}", f"mov {left}, rax")
        yield from (f"cmp rax, {rate}", "jae LOCAL(block)", f"mov rax, {state}")
        yield from (line for word, place in places for line in self.copy(place, word))
        yield f"mov rax, {left}"


def main() -> None:
    backend, name = sys.argv[1:]
    function = (Stream if name == "x1" else Permutation)(KERNELS[backend][name], STRIDES[backend])
    lines = [".intel_syntax noprefix", *function.lines(), ".att_syntax"]
    functions = {f"kr_common_{backend}_keccak_{name}": lines}
    print("/* Generated by common/generate/keccak_x86.py. */")
    print(*assembly_file(function.tables(), functions, table_alignment=32), sep="\n")


if __name__ == "__main__":
    main()
