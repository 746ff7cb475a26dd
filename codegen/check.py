"""Proves that finished text computes its graph, through registers and through memory.

Both run on symbols: equal instructions on equal symbols give equal symbols. The text is read back
as an assembler would read it, so nothing here trusts the spiller, the scheduler or the allocator.
"""

import re
from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from codegen.emit import Code
from codegen.graph import LANE_REGISTERS, REGISTER_BYTES, Address, Bank, Block, Node

REGISTER = re.compile(r"\b([vqdxw])(\d+)\b")
ACCESS = re.compile(r"(ldr|str) ([qx])(\d+), \[(sp|%\S+), #(\d+)\]")
COPY = re.compile(r"mov (v\.16b, v\.16b|x, x)")
READS_RESULT = re.compile(
    r"(ml[as]|[su]ml[as]l2?|sqdml[as]l2?|sqrdml[as]h|[su]r?sra|[su]adalp|[su]abal?2?|[su]dot"
    r"|sli|sri|bsl|bit|bif|tbx|ins|movk|bfi|bfxil|\w*(xtu?n|shru?n|hn)2) "
)
CELL = 8  # bytes; every store starts at a multiple


class FlowError(Exception):
    """A fault in the generator, or a graph whose loads do not name the stores that they read."""


class Form(NamedTuple):
    """An instruction without the numbers of its registers."""

    shape: str
    banks: tuple[Bank, ...]  # of each register, the result first
    first_read: int
    is_copy: bool


@cache
def form_of(*pieces: str) -> Form:
    """The pieces are an instruction's text between its numbers, with their letters apart."""
    shape = "".join(pieces)
    banks = tuple(Bank.SCALAR if letter in "xw" else Bank.VECTOR for letter in pieces[1::2])
    return Form(shape, banks, not READS_RESULT.match(shape), bool(COPY.fullmatch(shape)))


def parse(line: str) -> tuple[Form, list[int]]:
    pieces = REGISTER.split(line)
    numbers = list(map(int, pieces[2::3]))
    del pieces[2::3]
    return form_of(*pieces), numbers


@cache
def parse_template(text: str) -> tuple[Form, list[int]]:
    """Also gives the argument that each read register holds."""
    form, numbers = parse(text.format(0, 1, 2, 3, d=0))
    return form, numbers[form.first_read :]


@cache
def parts(value: int, bank: Bank) -> list[tuple[int, Bank, int]]:
    return [(value, bank, part) for part in range(0, REGISTER_BYTES[bank], CELL)]


class Symbols:
    """Numbers expressions. Memory is a dictionary of the cells that were written."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}

    def of(self, *expression: Hashable) -> int:
        return self.numbers.setdefault(expression, len(self.numbers))

    def write(self, memory: "Memory", address: Address, bank: Bank, value: int) -> None:
        pointer, offset = address
        if offset % CELL:
            raise FlowError(f"a store to {pointer} + {offset} is misaligned")
        for cell in parts(value, bank):
            memory[pointer, offset + cell[2]] = cell

    def read(self, memory: "Memory", address: Address, bank: Bank) -> int:
        pointer, offset = address
        skew = offset % CELL
        found: list[Hashable] = [skew]
        for at in range(offset - skew, offset + REGISTER_BYTES[bank], CELL):
            found.append(memory.get((pointer, at)) or (pointer, at))
        if (first := memory.get((pointer, offset))) and found[1:] == parts(first[0], bank):
            return first[0]
        return self.of(*found)


Memory = dict[tuple[str, int], tuple[int, Bank, int]]  # a value, and which part of it


def run_graph(block: Block, symbols: Symbols) -> tuple[list[int], Memory]:
    value = {node: symbols.of("input", i) for i, node in enumerate(block.inputs)}

    def write(memory: Memory, node: Node) -> None:
        assert node.address
        symbols.write(memory, node.address, node.bank, get(node.args[0]))

    def get(node: Node) -> int:
        if node not in value:
            if not node.address:
                raise FlowError(f"the block uses '{node.text}' before it runs")
            seen: Memory = {}
            for earlier in node.after:
                write(seen, earlier)
            value[node] = symbols.read(seen, node.address, node.bank)
        return value[node]

    memory: Memory = {}
    for node in block.code:
        if node.is_store:
            write(memory, node)
        elif not node.is_load:
            form, read = parse_template(node.text)
            args = [get(node.args[i]) for i in read]
            value[node] = args[0] if form.is_copy else symbols.of(form.shape, *args)
    return [get(node) for node in block.outputs], memory


def run_text(block: Block, code: Code, symbols: Symbols) -> tuple[list[int | None], Memory]:
    homes = [(node.bank, code.register[node]) for node in block.inputs]
    registers = {home: symbols.of("input", i) for i, home in enumerate(homes)}
    memory: Memory = {}
    for line in code.lines:
        if (access := ACCESS.fullmatch(line)) is not None:
            op, letter, number, base, offset = access.groups()
            bank = Bank.VECTOR if letter == "q" else Bank.SCALAR
            pointer, skew = code.bases[base]
            address = Address(pointer, skew + int(offset))
            if op == "ldr":
                registers[bank, int(number)] = symbols.read(memory, address, bank)
            else:
                symbols.write(memory, address, bank, registers.get((bank, int(number)), -1))
            continue
        form, numbers = parse(line)
        if numbers[-1] >= LANE_REGISTERS and ".h[" in line:
            raise FlowError(f"'{line}' takes a lane from a high register")
        places = list(zip(form.banks, numbers, strict=True))
        args = [registers.get(place, -1) for place in places[form.first_read :]]
        registers[places[0]] = args[0] if form.is_copy else symbols.of(form.shape, *args)
    if stray := {n for bank, n in registers if bank is Bank.VECTOR} - set(code.vectors):
        raise FlowError(f"the code changes v{min(stray)}, which is not its own")
    return [registers.get(home) for home in homes], memory


def check(block: Block, code: Code, spills: Address) -> None:
    """Memory from `spills` on may hold anything afterwards, unless the graph writes there."""
    symbols = Symbols()
    outputs, wanted = run_graph(block, symbols)
    results, memory = run_text(block, code, symbols)
    for i, (output, result) in enumerate(zip(outputs, results, strict=True)):
        if output != result:
            raise FlowError(f"output {i} is not in the register of input {i}")
    for pointer, offset in sorted(wanted.keys() | memory.keys()):
        expected = wanted.get((pointer, offset))
        is_spill = not expected and pointer == spills.pointer and offset >= spills.offset
        if not is_spill and memory.get((pointer, offset)) != expected:
            raise FlowError(f"{pointer} + {offset} does not hold what the graph stores there")
