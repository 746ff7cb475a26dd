"""Keccak's round in scalar, NEON and SHA3 instructions. Word x + 5y is FIPS 202's lane (x, y)."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from hash_constants import keccak_rotations

from codegen.emit import STACK
from codegen.graph import Bank, Block, Node, given, load, store

ROTATIONS = keccak_rotations()
CONSTANT_BYTES = 16  # the table holds each round constant twice, to fill a vector
CONSTANTS_SLOT = 0  # the stack slot that points at this iteration's round constants


class Word(NamedTuple):
    """A word that equals `value` rotated left by `owed` bits."""

    value: Node
    owed: int = 0


def source_of(x: int, y: int) -> int:
    """The word that pi moves to (x, y)."""
    return (x + 3 * y) % 5 + 5 * x


@dataclass(kw_only=True)
class Rounds(ABC):
    """Writes rounds in an order that fits the registers. Subclasses choose the instructions.

    The state, theta's five words and chi's two temporaries need 32 registers. To make room,
    `parked` words of the last row wait on the stack from the parities until that row's turn.
    """

    bank: Bank
    parked: int = 0
    rows: Sequence[int] = range(5)
    columns: Sequence[int] = (1, 3, 0, 2, 4)  # steps of 2 free a parity with each theta word

    def build(self, rounds: int, first_slot: int) -> Block:
        self.code: list[Node] = []
        state = inputs = [given(self.bank) for _ in range(25)]
        for number in range(rounds):
            state = self.round(state, number, first_slot)
        return Block(self.code, inputs, state)

    def round(self, state: list[Node], number: int, first_slot: int) -> list[Node]:
        needed = [(x + step) % 5 for x in self.columns for step in (4, 1)]
        order = list(dict.fromkeys(needed))
        last_row = {source_of(x, self.rows[-1]) % 5: source_of(x, self.rows[-1]) for x in range(5)}
        slots = {last_row[x]: first_slot + 16 * i for i, x in enumerate(order[: self.parked])}

        state = list(state)
        parities: dict[int, Node] = {}
        theta = {}
        for x in self.columns:
            for column in ((x + 4) % 5, (x + 1) % 5):
                if column not in parities:
                    parities[column] = reduce(self.xor, (state[column + 5 * y] for y in self.rows))
                    if last_row[column] in slots:
                        i = last_row[column]
                        state[i] = self.park(state[i], slots[i])
            theta[x] = self.theta(parities[(x + 4) % 5], parities[(x + 1) % 5])

        result = list(state)
        for y in self.rows:
            row = {}
            for x in sorted(range(5), key=lambda x: source_of(x, y) in slots):
                i = source_of(x, y)
                row[x] = self.rho(state[i], theta[i % 5], ROTATIONS[i], (x, y))
            result[5 * y : 5 * y + 5] = self.chi([row[x] for x in range(5)])
            if y == 0:
                result[0] = self.xor(result[0], self.constant(number))
        return result

    def emit(self, text: str, *sources: Node) -> Node:
        self.code += [source for source in sources if source.is_load]
        self.code.append(Node(text, sources, self.bank))
        return self.code[-1]

    @property
    def prefix(self) -> str:
        return "x" if self.bank is Bank.SCALAR else "q"

    def park(self, value: Node, slot: int) -> Node:
        """The same value, which waits on the stack until it is used."""
        self.code.append(store(STACK, slot, value))
        return load(STACK, slot, [self.code[-1]], self.bank)

    def constant(self, number: int) -> Node:
        table = load(STACK, CONSTANTS_SLOT, bank=Bank.SCALAR)
        text = f"ldr {self.prefix}{{d}}, [x{{0}}, #{CONSTANT_BYTES * number}]"
        return self.emit(text, table)

    def chi(self, row: list[Word]) -> list[Node]:
        """Going downwards, the third word can already overwrite an input."""
        return [self.chi_word(row[x], row[x - 4], row[x - 3]) for x in reversed(range(5))][::-1]

    @abstractmethod
    def xor(self, a: Node, b: Node) -> Node: ...

    @abstractmethod
    def theta(self, left: Node, right: Node) -> Node:
        """left ^ (right rotated by 1)"""

    @abstractmethod
    def rho(self, word: Node, theta: Node, bits: int, place: tuple[int, int]) -> Word:
        """(word ^ theta) rotated by `bits`, bound for `place`"""

    @abstractmethod
    def chi_word(self, a: Word, b: Word, c: Word) -> Node:
        """a ^ (~b & c)"""


@dataclass(kw_only=True)
class ScalarRounds(Rounds):
    """One state in general registers.

    A word listed in `lazy`, by row, is not rotated: its three uses in chi take it as a rotated
    operand instead. That saves one instruction and moves three to the shifter's pipe. Of any
    three neighbours in a row one must be rotated, so that chi's results owe nothing.
    """

    bank: Bank = Bank.SCALAR
    lazy: Sequence[Sequence[int]]

    def combine(self, mnemonic: str, a: Word, b: Word) -> Word:
        """The result owes what `a` does."""
        text = mnemonic + " x{d}, x{0}, x{1}"
        bits = (a.owed - b.owed) % 64
        if bits:
            return Word(self.emit(f"{text}, ror #{bits}", a.value, b.value), a.owed)
        return Word(self.emit(text, a.value, b.value), a.owed)

    def xor(self, a: Node, b: Node) -> Node:
        return self.combine("eor", Word(a), Word(b)).value

    def theta(self, left: Node, right: Node) -> Node:
        return self.combine("eor", Word(left), Word(right, 1)).value

    def rho(self, word: Node, theta: Node, bits: int, place: tuple[int, int]) -> Word:
        x, y = place
        mixed = self.xor(word, theta)
        if bits == 0 or x in self.lazy[y]:
            return Word(mixed, bits)
        return Word(self.emit(f"ror x{{d}}, x{{0}}, #{64 - bits}", mixed))

    def chi_word(self, a: Word, b: Word, c: Word) -> Node:
        # Only the second operand can be rotated, but b | ~c is the complement of c & ~b.
        if c.owed:
            mnemonic, product = "eon", self.combine("orn", b, c)
        else:
            mnemonic, product = "eor", self.combine("bic", c, b)
        result = self.combine(mnemonic, *((product, a) if a.owed else (a, product)))
        if result.owed:
            raise ValueError("three neighbours in a row are all lazy")
        return result.value


@dataclass(kw_only=True)
class NeonRounds(Rounds):
    """Two states in Armv8.0 vectors."""

    bank: Bank = Bank.VECTOR

    def rotate(self, value: Node, bits: int) -> Node:
        # On the Cortex-A72 `sri` holds the one shifting pipe twice as long as `usra` does.
        if bits == 1:
            high = self.emit("add v{d}.2d, v{0}.2d, v{0}.2d", value)
        else:
            high = self.emit(f"shl v{{d}}.2d, v{{0}}.2d, #{bits}", value)
        text = f"usra v{{d}}.2d, v{{1}}.2d, #{64 - bits}"
        return self.emit(text, high, value)

    def bitwise(self, mnemonic: str, *sources: Node) -> Node:
        operands = "".join(f", v{{{i}}}.16b" for i in range(len(sources)))
        return self.emit(mnemonic + " v{d}.16b" + operands, *sources)

    def xor(self, a: Node, b: Node) -> Node:
        return self.bitwise("eor", a, b)

    def theta(self, left: Node, right: Node) -> Node:
        return self.xor(left, self.rotate(right, 1))

    def rho(self, word: Node, theta: Node, bits: int, place: tuple[int, int]) -> Word:
        mixed = self.xor(word, theta)
        return Word(self.rotate(mixed, bits) if bits else mixed)

    def chi_word(self, a: Word, b: Word, c: Word) -> Node:
        return self.xor(a.value, self.bitwise("bic", c.value, b.value))


class Sha3Rounds(NeonRounds):
    """Two states on the SHA3 instructions."""

    def round(self, state: list[Node], number: int, first_slot: int) -> list[Node]:
        """Takes each step for the whole state. With so few instructions, latency is the limit:
        the words whose parities come first fill the wait for the last."""
        early = [self.bitwise("eor3", *state[x:15:5]) for x in range(5)]
        parities = [self.bitwise("eor3", early[x], *state[15 + x :: 5]) for x in range(5)]
        order = (1, 4, 2, 0, 3)  # as their neighbours' parities arrive
        theta = {x: self.theta(parities[x - 1], parities[x - 4]) for x in order}

        moved = {}
        for column in order:
            for y in range(5):
                x = (column - 3 * y) % 5
                i = source_of(x, y)
                moved[x, y] = self.rho(state[i], theta[column], ROTATIONS[i], (x, y))

        result = []
        for y in range(5):
            result += [self.chi_word(*(moved[(x + i) % 5, y] for i in range(3))) for x in range(5)]
            if y == 0:
                result[0] = self.xor(result[0], self.constant(number))
        return result

    def theta(self, left: Node, right: Node) -> Node:
        return self.emit("rax1 v{d}.2d, v{0}.2d, v{1}.2d", left, right)

    def rho(self, word: Node, theta: Node, bits: int, place: tuple[int, int]) -> Word:
        text = f"xar v{{d}}.2d, v{{0}}.2d, v{{1}}.2d, #{-bits % 64}"
        return Word(self.emit(text, word, theta))

    def chi_word(self, a: Word, b: Word, c: Word) -> Node:
        return self.bitwise("bcax", a.value, c.value, b.value)
