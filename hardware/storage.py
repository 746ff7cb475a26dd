"""Allocates the four memories to a program, and works out which instruction waits for which."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Literal

from kemrank.hardware import interface
from kemrank.hardware.isa import SLOTS, WORD_BYTES, SourceError, Unit

Memory = Literal["bytes", "input", "work", "output"]
Form = Literal["plain", "unreduced", "twinned"]
"""What a cell holds. Unreduced coefficients may reach 4095; a twinned slot also has x times it."""


@dataclass(frozen=True)
class Span:
    """Bytes of data RAM, or slots of a polynomial RAM. Slots wrap round."""

    memory: Memory
    name: str
    start: int
    length: int

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int | slice) -> "Span":
        if isinstance(index, int):
            index = slice(index, index + 1)
        first = index.start or 0
        end = self.length if index.stop is None else index.stop
        if not 0 <= first < end <= self.length:
            raise SourceError(f"{self.name}[{first}:{end}] is not within its {self.length}")
        return replace(self, start=self.start + first, length=end - first)

    @property
    def units(self) -> range:
        """Its words, or its slots before wrapping."""
        size = WORD_BYTES if self.memory == "bytes" else 1
        if self.start % size or self.length % size:
            raise SourceError(f"this part of {self.name} is not whole words of {size} bytes")
        return range(self.start // size, (self.start + self.length) // size)

    @property
    def address(self) -> int:
        return self.units[0] if self.memory == "bytes" else self.start % SLOTS


@dataclass
class _Cell:
    holds: int | None = None
    """The unwrapped position that was last written here."""
    form: Form = "plain"
    writer: dict[Unit, int] = field(default_factory=dict)
    readers: dict[Unit, int] = field(default_factory=dict)


class Storage:
    def __init__(self) -> None:
        self._free: dict[Memory, int] = defaultdict(int, {"bytes": interface.SCRATCH})
        self._cells: dict[tuple[Memory, int], _Cell] = defaultdict(_Cell)

    def allocate(self, memory: Memory, name: str, length: int) -> Span:
        """Slots are handed out in a ring, so the one that is reused is the oldest."""
        span = Span(memory, name, self._free[memory], length)
        room = interface.RAM_BYTES - WORD_BYTES - span.start if memory == "bytes" else SLOTS
        if not 0 < length <= room:
            raise SourceError(f"{name} needs {length}, and {memory} has room for 1 to {room}")
        self._free[memory] += length
        return span

    def _of(self, span: Span) -> list[tuple[int, _Cell]]:
        size = interface.RAM_BYTES if span.memory == "bytes" else SLOTS
        return [(at, self._cells[span.memory, at % size]) for at in span.units]

    def forms(self, span: Span) -> set[Form]:
        """Fails unless all of the span has been written, and is still there."""
        for at, cell in self._of(span):
            if cell.holds is None or cell.holds < at:
                raise SourceError(f"{span.name} is read before it is written")
            if cell.holds > at:
                raise SourceError(f"{span.name} has lost its slot to a later declaration")
        return {cell.form for _, cell in self._of(span)}

    def read(self, span: Span, by: dict[Unit, int]) -> list[dict[Unit, int]]:
        """Records the reader, by its unit and number there. Returns what it must wait for."""
        self.forms(span)
        for _, cell in self._of(span):
            cell.readers |= by
        return [cell.writer for _, cell in self._of(span)]

    def write(self, span: Span, by: dict[Unit, int], form: Form) -> list[dict[Unit, int]]:
        earlier = []
        for at, cell in self._of(span):
            if cell.holds is not None and cell.holds > at:
                raise SourceError(f"{span.name} has lost its slot to a later declaration")
            earlier += [cell.writer, cell.readers]
            cell.holds, cell.form, cell.writer, cell.readers = at, form, by, {}
        return earlier
