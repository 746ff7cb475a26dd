"""Writes instructions as text, and that as inline assembly or as a file for ELF and Mach-O."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from codegen.graph import CONSTANTS, REGISTER_BYTES, VECTOR_BYTES, Address, Bank, Block, Node

STACK = "sp"  # the one pointer that is a register; others are operands of an `asm` statement

FILE_HEADER = """\
#ifdef __APPLE__
#define SYMBOL(name) _##name
#define LOCAL(name) L##name
#define PAGE(name) L##name@PAGE
#define PAGE_OFFSET(name) L##name@PAGEOFF
    .section __TEXT,__const
#else
#define SYMBOL(name) name
#define LOCAL(name) .L##name
#define PAGE(name) .L##name
#define PAGE_OFFSET(name) :lo12:.L##name
    .section .note.GNU-stack,"",%progbits
    .section .rodata
#endif"""


@dataclass
class Code:
    """A finished block."""

    lines: list[str]
    register: Mapping[Node, int]  # of each input, among others
    vectors: Sequence[int]  # the registers that it may change
    bases: dict[str, Address]  # where each base register of its loads and stores must point
    written: dict[str, int]  # for each pointer that it stores through, the end of what it writes
    constants: bytes

    def local_arrays(self, parameters: Iterable[str]) -> dict[str, int]:
        """The bytes of what it writes to, other than the parameters."""
        return {
            pointer: size for pointer, size in self.written.items() if pointer not in parameters
        }


class Function(NamedTuple):
    """C source, and the stack that its local arrays take."""

    text: str
    stack_bytes: int


def render(block: Block, register: Mapping[Node, int], vectors: Sequence[int]) -> Code:
    code = Code([], register, vectors, {}, {}, block.constants)
    for node in block.code:
        args = [register[arg] for arg in node.args]
        if not node.address:
            code.lines.append(node.text.format(*args, d=register[node]))
            continue
        # An offset is a multiple of the size, so each misalignment gets a base of its own.
        pointer, offset = node.address
        size = REGISTER_BYTES[node.bank]
        skew = offset % size
        base = STACK if pointer == STACK else f"%[{pointer}{skew}]"
        code.bases[base] = Address(pointer, 0 if pointer == STACK else skew)
        moved = f"{'q' if node.bank is Bank.VECTOR else 'x'}{args[0] if args else register[node]}"
        code.lines.append(f"{node.text} {moved}, [{base}, #{offset - skew}]")
        if node.is_store:
            code.written[pointer] = max(code.written.get(pointer, 0), offset + size)
    return code


def c_statements(code: Code, parameters: Sequence[str]) -> list[str]:
    """Vector code as one `asm`. What it writes to, other than `parameters`, is a local array."""
    local = f"_Alignas({VECTOR_BYTES}) uint8_t"
    lines = [f"{local} {p}[{size}];" for p, size in code.local_arrays(parameters).items()]
    used = {address.pointer for address in code.bases.values()}
    if CONSTANTS in used:
        lines.append(f"static const {local} {CONSTANTS}[] = {{{str(list(code.constants))[1:-1]}}};")
    operands = [
        f'{base[1:]} "r"((const uint8_t *){p} + {at})' for base, (p, at) in code.bases.items()
    ]
    return [
        *lines,
        *(f"(void){pointer};" for pointer in parameters if pointer not in used),
        "__asm__ volatile(",
        *(f'    "{line}\\n"' for line in code.lines),
        "    :",
        "    : " + ", ".join(operands),
        '    : "memory", ' + ", ".join(f'"v{register}"' for register in code.vectors) + ");",
    ]


def c_function(name: str, parameters: Iterable[str], body: Iterable[str]) -> str:
    indented = "".join(f"    {line}\n" for line in body)
    return f"KR_INLINE void {name}({', '.join(parameters)})\n{{\n{indented}}}\n"


def inline_function(name: str, pointers: Sequence[str], code: Code) -> Function:
    parameters = (f"{'' if p in code.written else 'const '}void *{p}" for p in pointers)
    text = c_function(name, parameters, c_statements(code, pointers))
    return Function(text, sum(code.local_arrays(pointers).values()))


def assembly_file(
    tables: Mapping[str, Iterable[str]],
    functions: Mapping[str, Iterable[str]],
    table_alignment: int = VECTOR_BYTES,
) -> Iterator[str]:
    """A .S file. Lines name a table by PAGE and PAGE_OFFSET, and their own labels by LOCAL."""

    def indented(lines: Iterable[str]) -> Iterator[str]:
        return (line if line.endswith(":") else "    " + line for line in lines)

    yield FILE_HEADER
    for name, lines in tables.items():
        yield from indented([f".balign {table_alignment}", f"LOCAL({name}):", *lines])
    yield "    .text"
    for name, lines in functions.items():
        yield ""
        yield from indented([".p2align 4", f".globl SYMBOL({name})", f"SYMBOL({name}):", *lines])
        yield "#ifndef __APPLE__"
        yield from indented([f".type {name}, %function", f".size {name}, . - {name}"])
        yield "#endif"
