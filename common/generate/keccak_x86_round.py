"""Keccak's round on x86: in general registers with BMI, in AVX2, and in AVX-512.

Word x + 5y is FIPS 202's lane (x, y). keccak_orders.toml names the steps, and orders them. A round
starts from the words and their columns' parities, and makes both for the next one. Text is in
Intel's syntax, where v7 stands for register 7 until the function's writer names it.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from keccak_round import ROTATIONS, WORDS, Step, pi_source

from codegen.allocate import Allocator
from codegen.graph import Bank, Block, Node, given, store

Operand = Node | str  # a value in a register, or the text of one in memory

CONSTANT = "rax"  # points at the constant of the loop's first round
# vpternlog takes a function as its value at these three arguments.
TRUTH_COLUMNS = (0xF0, 0xCC, 0xAA)


class Instruction(NamedTuple):
    """One whose operands are not yet in the order and the places that its encoding wants."""

    mnemonic: str
    operands: tuple[Operand, ...]
    result: Node
    immediate: int | None = None


class Round(ABC):
    """Each public method is a step, and appends its instructions to `code`."""

    registers: int
    move: str
    xor: str
    constant_bytes = 8
    terms = 2  # that one instruction can add

    def __init__(
        self,
        code: list[Instruction],
        state: Sequence[Operand],
        parities: Sequence[Operand],
        slots: dict[Step, str],
        number: int,
    ) -> None:
        self.code, self.state, self.parities, self.slots = code, state, parities, slots
        self.round_constant = f"[{CONSTANT} + {number * self.constant_bytes}]"
        self.thetas: dict[int, list[Operand]] = {}  # the terms that each column gets
        self.mixed: dict[int, Operand] = {}
        self.halves: dict[Operand, list[Node]] = {}  # of a rotation by two shifts
        self.products: dict[int, Operand] = {}
        self.result: dict[int, Operand] = {}
        self.sums: list[list[Operand]] = [[] for _ in range(5)]  # still to be added

    def _emit(self, mnemonic: str, *operands: Operand, immediate: int | None = None) -> Node:
        self.code.append(Instruction(mnemonic, operands, given(), immediate))
        return self.code[-1].result

    def _add(self, *terms: Operand) -> Node:
        return self._emit(self.xor, *terms)

    def _store(self, value: Operand, step: Step) -> str:
        self._emit("store", value, self.slots[step])
        return self.slots[step]

    def _moved(self, j: int, places: int) -> Operand:
        return self.mixed[pi_source(j, places)]

    @abstractmethod
    def _rotate(self, word: Operand, bits: int) -> Node: ...

    def turn(self, x: int) -> None:
        self.thetas[x] = [self._rotate(self.parities[(x + 1) % 5], 1), self.parities[(x - 1) % 5]]

    def theta(self, x: int) -> None:
        self.thetas[x] = [self._add(*self.thetas[x])]

    def stash(self, x: int) -> None:
        self.thetas[x] = [self._store(self.thetas[x][0], Step("stash", x, 0))]

    def mix(self, i: int) -> None:
        self.mixed[i] = self._add(self.state[i], *self.thetas[i % 5])

    def rho(self, i: int) -> None:
        self.mixed[i] = self._rotate(self.mixed[i], ROTATIONS[i])

    def chi(self, j: int) -> None:
        self.result[j] = self._add(self.products[j], self._moved(j, 0))

    def iota(self, _: int) -> None:
        self.result[0] = self._add(self.result[0], self.round_constant)

    def park(self, j: int) -> None:
        self.result[j] = self._store(self.result[j], Step("park", j, 0))

    def sum(self, j: int) -> None:
        column = self.sums[j % 5]
        column.append(self.result[j])
        if len(column) == self.terms:
            column[:] = [self._add(*column)]


class ScalarRound(Round):
    """One state in general registers."""

    registers, move, xor = 14, "mov", "xor"

    def _rotate(self, word: Operand, bits: int) -> Node:
        return self._emit("rorx", word, immediate=64 - bits)

    def nand(self, j: int) -> None:
        self.products[j] = self._emit("andn", self._moved(j, 1), self._moved(j, 2))


class Avx2Round(Round):
    """Four states. A rotation is a shuffle of bytes, or two shifts with steps of their own."""

    registers, move, xor = 16, "vmovdqa", "vpxor"
    constant_bytes = 32

    def _shift(self, word: Operand, bits: int) -> None:
        """To the left, or to the right by a negative count."""
        if bits == 1:  # more pipes can add
            shifted = self._emit("vpaddq", word, word)
        else:
            shifted = self._emit("vpsllq" if bits > 0 else "vpsrlq", word, immediate=abs(bits))
        self.halves.setdefault(word, []).append(shifted)

    def _rotate(self, word: Operand, bits: int) -> Node:
        if bits % 8 == 0:
            return self._emit("vpshufb", word, f"[rip + LOCAL(rotate_{bits})]")
        return self._emit("vpor", *self.halves[word])

    def double(self, x: int) -> None:
        self._shift(self.parities[(x + 1) % 5], 1)

    def carry(self, x: int) -> None:
        self._shift(self.parities[(x + 1) % 5], -63)

    def left(self, i: int) -> None:
        self._shift(self.mixed[i], ROTATIONS[i])

    def right(self, i: int) -> None:
        self._shift(self.mixed[i], ROTATIONS[i] - 64)

    def nand(self, j: int) -> None:
        self.products[j] = self._emit("vpandn", self._moved(j, 1), self._moved(j, 2))


class Avx512Round(Round):
    """Any number of states, with every word in a register. A column needs no `theta` step, since
    `mix` can add both of its terms."""

    registers, move, xor = 32, "vmovdqa64", "vpxorq"
    terms = 3

    def _add(self, *terms: Operand) -> Node:
        return self._emit("xor3" if len(terms) == 3 else self.xor, *terms)

    def _rotate(self, word: Operand, bits: int) -> Node:
        return self._emit("vprolq", word, immediate=bits)

    def chi(self, j: int) -> None:
        self.result[j] = self._emit("chi", *(self._moved(j, places) for places in range(3)))

    def iota(self, _: int) -> None:
        self.result[0] = self._add(self.result[0], f"qword ptr {self.round_constant}BROADCAST")


def truth_table(mnemonic: str, order: Sequence[int]) -> int:
    """vpternlog's immediate for `xor3` or `chi`, when it gets their operands in this order."""
    a, b, c = (TRUTH_COLUMNS[order.index(i)] for i in range(3))
    return a ^ b ^ c if mnemonic == "xor3" else a ^ (~b & c)


def encode(code: Sequence[Instruction], kept: Sequence[Node], move: str) -> list[Node]:
    """Gives an instruction that overwrites an operand one that is dead, or else a copy. Only its
    last operand may be in memory. Each result's node becomes its instruction."""
    last_read = {value: time for time, each in enumerate(code) for value in each.operands}
    last_read |= dict.fromkeys(kept, len(code))
    nodes: list[Node] = []

    def write(node: Node, mnemonic: str, operands: Sequence[Operand], *, in_place: bool) -> Node:
        node.args = tuple(each for each in operands if isinstance(each, Node))
        names = [each if isinstance(each, str) else f"v{{{i}}}" for i, each in enumerate(operands)]
        node.text = f"{mnemonic} " + ", ".join(["v{d}", *names[in_place:]])
        nodes.append(node)
        return node

    for time, (mnemonic, operands, result, immediate) in enumerate(code):
        if mnemonic == "store":
            value, place = operands
            assert isinstance(value, Node) and isinstance(place, str)
            nodes.append(store(place, 0, value))
            continue
        in_memory = [isinstance(each, str) for each in operands]
        dead = [last_read[each] == time and isinstance(each, Node) for each in operands]
        order = sorted(range(len(operands)), key=in_memory.__getitem__)
        in_place = mnemonic in ("xor", "xor3", "chi")
        if in_place:
            order.sort(key=lambda i: (not dead[i], not in_memory[i]))
        first, *others = (operands[i] for i in order)
        if isinstance(first, str) or (in_place and not dead[order[0]]):
            first = write(given(), move, [first], in_place=False)
        if mnemonic in ("xor3", "chi"):
            mnemonic, immediate = "vpternlogq", truth_table(mnemonic, order)
        last = [] if immediate is None else [str(immediate)]
        write(result, mnemonic, [first, *others, *last], in_place=in_place)
    return nodes


class Loop(NamedTuple):
    """Rounds that end with everything where it began."""

    lines: list[str]
    rounds: int
    words: list[str]  # a register, or a place in memory
    parities: list[str]  # registers


def loop(kind: type[Round], order: Sequence[Step], slots: Sequence[dict[Step, str]]) -> Loop:
    """A round for each of `slots`, which say where its `park` and `stash` steps store."""
    first: list[Operand] = [slots[-1].get(Step("park", i, 0)) or given() for i in range(WORDS)]
    first += [given() for _ in range(5)]
    code: list[Instruction] = []
    values = first
    for number, places in enumerate(slots):
        this = kind(code, values[:WORDS], values[WORDS:], places, number)
        for name, word, _ in order:
            getattr(this, name)(word)
        values = [this.result[i] for i in range(WORDS)] + [total for (total,) in this.sums]

    inputs, outputs = ([v for v in each if isinstance(v, Node)] for each in (first, values))
    block = Block(encode(code, outputs, kind.move), inputs, outputs)
    register = Allocator(block, {Bank.VECTOR: range(kind.registers)}).register
    lines = [
        f"{kind.move} {node.address.pointer}, v{register[node.args[0]]}"
        if node.address
        else node.text.format(*(register[arg] for arg in node.args), d=register[node])
        for node in block.code
    ]
    homes = [each if isinstance(each, str) else f"v{register[each]}" for each in first]
    return Loop(lines, len(slots), homes[:WORDS], homes[WORDS:])
