"""Keccak's round in scalar, NEON and SHA3 instructions, one step at a time.

Word x + 5y is FIPS 202's lane (x, y). keccak_orders.toml names the steps, and orders them.
"""

import re
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from hash_constants import keccak_rotations

from codegen.emit import STACK
from codegen.graph import Bank, Block, Node, given, load, store

ROTATIONS = keccak_rotations()
WORDS = 25
RATES = (72, 136, 168)
SLOT_BYTES = 16
STEP = re.compile(r"([a-z]+)(\d*)('?)")
ORDERS = tomllib.loads(Path(__file__).with_name("keccak_orders.toml").read_text())


class Step(NamedTuple):
    name: str
    word: int  # or column
    lag: int  # 1 if it runs among the next round's steps


def parse_order(text: str) -> list[Step]:
    steps = []
    for token in text.split():
        if not (match := STEP.fullmatch(token)):
            raise ValueError(f"'{token}' is not a step")
        steps.append(Step(match[1], int(match[2] or 0), len(match[3])))
    return steps


def stored_order(name: str) -> list[Step]:
    return parse_order(ORDERS[name])


def pi_source(j: int, places: int) -> int:
    """The word that pi brings to this many places after word j in its row."""
    x, y = (j + places) % 5, j // 5
    return (x + 3 * y) % 5 + 5 * x


class Word(NamedTuple):
    """A word that equals `value` rotated left by `owed` bits."""

    value: Node
    owed: int = 0


class Round(ABC):
    """Each public method is a step, and appends its instructions to `code`."""

    bank: Bank

    def __init__(
        self,
        code: list[Node],
        state: dict[int, Word],
        constant: Node,
        slots: dict[int, int],
        *,
        last: bool,
    ) -> None:
        self.code, self.state, self.slots, self.last = code, state, slots, last
        self.round_constant = constant
        self.sums: list[list[Word]] = [[] for _ in range(5)]  # of a column, still to be added
        self.thetas: dict[int, Word] = {}
        self.parked: dict[int, Node] = {}
        self.fetched: dict[int, Word] = {}
        self.mixed: dict[int, Word] = {}
        self.shifted: dict[int, Word] = {}
        self.products: dict[int, Word] = {}
        self.result: dict[int, Word] = {}

    def _emit(self, text: str, *args: Word, owed: int = 0) -> Word:
        self.code.append(Node(text, tuple(arg.value for arg in args), self.bank))
        return Word(self.code[-1], owed)

    def _parity(self, x: int) -> Word:
        return self.sums[x % 5][0]

    def _unmixed(self, i: int) -> tuple[Word, Word]:
        return self.fetched.get(i) or self.state[i], self.thetas[i % 5]

    def _moved(self, j: int, places: int) -> Word:
        return self.mixed[pi_source(j, places)]

    @abstractmethod
    def _xor(self, a: Word, b: Word) -> Word: ...

    def sum(self, i: int) -> None:
        column = self.sums[i % 5]
        column[:] = [self._xor(column[0], self.state[i]) if column else self.state[i]]

    def park(self, i: int) -> None:
        self.parked[i] = store(STACK, self.slots[i], self.state[i].value)
        self.code.append(self.parked[i])

    def fetch(self, i: int) -> None:
        self.code.append(load(STACK, self.slots[i], [self.parked[i]], self.bank))
        self.fetched[i] = Word(self.code[-1], self.state[i].owed)

    def constant(self, _: int) -> None:
        self.code.append(self.round_constant)

    def iota(self, _: int) -> None:
        self.result[0] = self._xor(self.result[0], Word(self.round_constant))


class ScalarRound(Round):
    """One state in general registers.

    A word without a `rho` step is lazy: it owes its rotation, and its readers take it as a rotated
    operand (Becker and Kannwischer, ePrint 2022/1243). Chi's results owe nothing if one of any
    three neighbours in a row owes nothing.
    """

    bank = Bank.SCALAR

    def _combine(self, mnemonic: str, a: Word, b: Word) -> Word:
        """The result owes what `a` does."""
        bits = (a.owed - b.owed) % 64
        rotation = f", ror #{bits}" if bits else ""
        return self._emit(f"{mnemonic} x{{d}}, x{{0}}, x{{1}}{rotation}", a, b, owed=a.owed)

    def _xor(self, a: Word, b: Word) -> Word:
        return self._combine("eor", a, b)

    def theta(self, x: int) -> None:
        left, right = self._parity(x - 1), self._parity(x + 1)
        self.thetas[x] = self._xor(left, Word(right.value, right.owed + 1))

    def mix(self, i: int) -> None:
        value, owed = self._xor(*self._unmixed(i))
        self.mixed[i] = Word(value, (owed + ROTATIONS[i]) % 64)

    def rho(self, i: int) -> None:
        if (word := self.mixed[i]).owed:
            self.mixed[i] = self._emit(f"ror x{{d}}, x{{0}}, #{64 - word.owed}", word)

    def nand(self, j: int) -> None:
        # Only the second operand can be rotated, but b | ~c is the complement of c & ~b.
        b, c = self._moved(j, 1), self._moved(j, 2)
        self.products[j] = self._combine("orn", b, c) if c.owed else self._combine("bic", c, b)

    def chi(self, j: int) -> None:
        a, product = self._moved(j, 0), self.products[j]
        mnemonic = "eon" if product.value.op == "orn" else "eor"
        self.result[j] = self._combine(mnemonic, *((product, a) if a.owed else (a, product)))


class LazyRound(ScalarRound):
    """For a core that rotates operands for nothing. Only the last round rotates any word."""

    def mix(self, i: int) -> None:
        super().mix(i)
        if self.last and i // 5 in (0, 2):  # pi takes row y to column y
            self.rho(i)


class VectorRound(Round):
    """Two states in vectors."""

    bank = Bank.VECTOR

    def _bitwise(self, mnemonic: str, *args: Word) -> Word:
        operands = "".join(f", v{{{i}}}.16b" for i in range(len(args)))
        return self._emit(mnemonic + " v{d}.16b" + operands, *args)

    def _xor(self, a: Word, b: Word) -> Word:
        return self._bitwise("eor", a, b)


class NeonRound(VectorRound):
    """In Armv8.0, where a rotation takes two steps."""

    insertion = "sri"

    def _shift(self, word: Word, bits: int) -> Word:
        if bits == 1:  # either pipe can add
            return self._emit("add v{d}.2d, v{0}.2d, v{0}.2d", word)
        return self._emit(f"shl v{{d}}.2d, v{{0}}.2d, #{bits}", word)

    def _insert(self, shifted: Word, word: Word, bits: int) -> Word:
        return self._emit(f"{self.insertion} v{{d}}.2d, v{{1}}.2d, #{64 - bits}", shifted, word)

    def double(self, x: int) -> None:
        self.thetas[x] = self._shift(self._parity(x + 1), 1)

    def carry(self, x: int) -> None:
        self.thetas[x] = self._insert(self.thetas[x], self._parity(x + 1), 1)

    def theta(self, x: int) -> None:
        self.thetas[x] = self._xor(self._parity(x - 1), self.thetas[x])

    def mix(self, i: int) -> None:
        self.mixed[i] = self._xor(*self._unmixed(i))

    def shift(self, i: int) -> None:
        self.shifted[i] = self._shift(self.mixed[i], ROTATIONS[i])

    def rho(self, i: int) -> None:
        self.mixed[i] = self._insert(self.shifted[i], self.mixed[i], ROTATIONS[i])

    def nand(self, j: int) -> None:
        self.products[j] = self._bitwise("bic", self._moved(j, 2), self._moved(j, 1))

    def chi(self, j: int) -> None:
        self.result[j] = self._xor(self._moved(j, 0), self.products[j])


class AccumulatingRound(NeonRound):
    """On the Cortex-A72 `sri` holds the one shifting pipe twice as long as `usra` does."""

    insertion = "usra"


class Sha3Round(VectorRound):
    """On the SHA3 instructions."""

    def sum(self, i: int) -> None:
        column = self.sums[i % 5]
        column.append(self.state[i])
        if len(column) == 3:
            column[:] = [self._bitwise("eor3", *column)]

    def theta(self, x: int) -> None:
        parities = self._parity(x - 1), self._parity(x + 1)
        self.thetas[x] = self._emit("rax1 v{d}.2d, v{0}.2d, v{1}.2d", *parities)

    def mix(self, i: int) -> None:
        text = f"xar v{{d}}.2d, v{{0}}.2d, v{{1}}.2d, #{-ROTATIONS[i] % 64}"
        self.mixed[i] = self._emit(text, *self._unmixed(i))

    def chi(self, j: int) -> None:
        self.result[j] = self._bitwise("bcax", *(self._moved(j, places) for places in (0, 2, 1)))


class Rounds(NamedTuple):
    """A kind of round, and the order of its steps."""

    kind: type[Round]
    order: Sequence[Step]

    @property
    def parked(self) -> list[int]:
        return [step.word for step in self.order if step.name == "park"]

    def block(self, constants: Sequence[Node], first_slot: int) -> Block:
        """A round for each constant. Parked words take 16 bytes each of the stack."""
        slots = {i: first_slot + SLOT_BYTES * n for n, i in enumerate(self.parked)}
        inputs = [given(self.kind.bank) for _ in range(WORDS)]
        state = {i: Word(value) for i, value in enumerate(inputs)}
        code: list[Node] = []
        rounds = []
        for constant in constants:
            rounds.append(self.kind(code, state, constant, slots, last=constant is constants[-1]))
            state = rounds[-1].result

        for period in range(len(rounds) + 1):
            for name, word, lag in self.order:
                if 0 <= period - lag < len(rounds):
                    getattr(rounds[period - lag], name)(word)
        if any(word.owed for word in state.values()):
            raise ValueError("three neighbours in a row are all lazy")
        return Block(code, inputs, [state[i].value for i in range(WORDS)])
