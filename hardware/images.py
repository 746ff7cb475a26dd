"""The contents of the two ROMs, as the files that $readmemh loads."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from kemrank.errors import UsageError
from kemrank.hardware import assembler, isa
from kemrank.hardware.interface import PROGRAMS, SETS
from kemrank.hardware.program import Program

HARDWARE = Path(__file__).resolve().parent
SOURCES = HARDWARE / "programs"
PROGRAM_FILE, TWIDDLE_FILE = "programs.hex", "twiddles.hex"

Q, ZETA = 3329, 17
_PAIRS, _LAYERS = 128, 7

Images = dict[str, str]
"""The text of each file."""


def assemble_all(folder: Path = SOURCES) -> list[Program]:
    return [
        assembler.assemble(folder / f"{operation}{assembler.SUFFIX}", SETS[name])
        for name, operation in PROGRAMS
    ]


def link(programs: Sequence[Program]) -> list[int]:
    """The entries, then each unit's instructions. What is left is zero, which is illegal."""
    rom = [0] * isa.ENTRIES
    for number, program in enumerate(programs):
        starts = []
        for stream in program.streams.values():
            starts.append(len(rom))
            rom += [instruction.encode() for instruction in stream]
        rom[number] = isa.entry(starts)
    size = 1 << isa.PC_BITS
    if len(rom) > size:
        raise UsageError(f"the programs take {len(rom)} words, and the ROM has {size}")
    return rom + [0] * (size - len(rom))


def listing(programs: Sequence[Program]) -> Iterator[str]:
    address = isa.ENTRIES
    for number, ((name, operation), program) in enumerate(zip(PROGRAMS, programs, strict=True)):
        yield f"program {number}: {name} {operation}"
        for unit, stream in program.streams.items():
            yield f"  {unit.name.lower()}"
            for each in stream:
                waits = " ".join(f"{u.name[0]}{count}" for u, count in each.waits.items() if count)
                yield f"    {address:03x}  {each.encode():014x}  {waits:12} {each.source}"
                address += 1


def _reverse(index: int) -> int:
    return int(f"{index:07b}"[::-1], 2)


def twiddles(butterflies: int) -> list[int]:
    """A constant for each pair of coefficients, in the order in which kr_sequencer.sv asks.

    The forward transform is the specification's. The inverse is a cyclic transform by decimation
    in time, which the same butterflies can do, and then an untwist that also divides by 128.
    """
    steps = range(_PAIRS // 2)
    forward = [_reverse(2**layer + n % 2**layer) for layer in range(_LAYERS) for n in steps]
    inverse = [-2 * (n - n % 2 ** (6 - layer)) for layer in range(_LAYERS) for n in steps]
    roots = [2 * _reverse(pair) + 1 for pair in range(_PAIRS)]
    unused = [0] * len(steps)
    values = [pow(ZETA, power, Q) for power in (*forward, *unused, *inverse, *unused, *roots)]
    untwist = [pow(_PAIRS * ZETA**pair, -1, Q) for pair in range(_PAIRS)]
    values += [*untwist, *(Q - factor for factor in untwist), *[1] * _PAIRS, *[0] * 4 * _PAIRS]
    width = butterflies // 2
    words = (values[at : at + width] for at in range(0, len(values), width))
    return [sum(value << 12 * lane for lane, value in enumerate(word)) for word in words]


def _hex(words: Iterable[int], bits: int) -> str:
    return "".join(f"{word:0{-(-bits // 4)}x}\n" for word in words)


def images(butterflies: int, rom: Sequence[int] | None = None) -> Images:
    return {
        PROGRAM_FILE: _hex(rom or link(assemble_all()), isa.INSTRUCTION_BITS),
        TWIDDLE_FILE: _hex(twiddles(butterflies), 6 * butterflies),
    }
