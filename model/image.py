"""A static AArch64 executable: its bytes, its symbols, and the source file behind each address."""

from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection
from elftools.elf.sections import Symbol, SymbolTableSection
from numpy.typing import NDArray

EXECUTABLE = 1  # PF_X
UNNAMED = "(unnamed code)"


class ModelError(Exception):
    """The program cannot be modelled."""


class Ranges:
    """Named address ranges that do not overlap."""

    def __init__(self, ranges: list[tuple[int, int, str]]) -> None:
        ordered = sorted([(0, 0, ""), *ranges])
        self.starts = np.array([start for start, _, _ in ordered])
        self.sizes = np.array([size for _, size, _ in ordered])
        self.names = [name for _, _, name in ordered]

    def find(self, addresses: NDArray[np.int64]) -> NDArray[np.int64]:
        """The index of the range round each address; 0, whose name is empty, where none is."""
        index = np.searchsorted(self.starts, addresses, side="right") - 1
        return np.where(addresses < self.starts[index] + self.sizes[index], index, 0)


def _text(elf: ELFFile) -> range:
    text = next(section for section in elf.iter_sections() if section.name == ".text")
    return range(text["sh_addr"], text["sh_addr"] + text["sh_size"])


def _functions(symbols: list[Symbol], text: range) -> Ranges:
    """Assembly may give an entry point no size. In .text, it then reaches to the next one."""
    entries = [
        (s["st_value"], s["st_size"], s.name)
        for s in symbols
        if s["st_info"]["type"] == "STT_FUNC"
        or (s["st_info"]["type"], s["st_info"]["bind"]) == ("STT_NOTYPE", "STB_GLOBAL")
    ]
    starts = sorted({text.stop, *(start for start, _, _ in entries)})
    reach = {start: following - start for start, following in pairwise(starts)}
    sized = {start for start, size, _ in entries if size}
    return Ranges(
        [
            (start, size or reach[start], name)
            for start, size, name in entries
            if size or (start in text and start not in sized)
        ]
    )


class Image:
    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as file:
            elf = ELFFile(file)
            table = elf.get_section_by_name(".symtab")
            if elf["e_machine"] != "EM_AARCH64" or elf["e_type"] != "ET_EXEC":
                raise ModelError(f"{path} is not a static AArch64 executable")
            if not isinstance(table, SymbolTableSection):
                raise ModelError(f"{path} has no symbols")
            loads = list(elf.iter_segments("PT_LOAD"))
            self.segments: list[tuple[int, bytes]] = [(s["p_vaddr"], s.data()) for s in loads]
            self.end: int = max(s["p_vaddr"] + s["p_memsz"] for s in loads)
            code = next(s for s in loads if s["p_flags"] & EXECUTABLE)
            self.code_base: int = code["p_vaddr"]
            self.code: bytes = code.data()
            self.entry: int = elf["e_entry"]
            self.program_headers: tuple[int, int] = (
                loads[0]["p_vaddr"] + elf["e_phoff"],
                elf["e_phnum"],
            )

            symbols = [s for s in table.iter_symbols() if s.name and s.name[0] != "$"]
            self.symbols: dict[str, int] = {s.name: s["st_value"] for s in symbols}
            self.functions = _functions(symbols, _text(elf))

            # libc picks memcpy and the like at start-up: (slot, resolver).
            section = elf.get_section_by_name(".rela.plt")
            entries = section.iter_relocations() if isinstance(section, RelocationSection) else ()
            self.resolvers: list[tuple[int, int]] = [
                (entry["r_offset"], entry["r_addend"]) for entry in entries
            ]

    @cached_property
    def sources(self) -> Ranges:
        """The translation unit of each address, as the compiler was given its path."""
        with self.path.open("rb") as file:
            dwarf = ELFFile(file).get_dwarf_info()
            aranges = dwarf.get_aranges()
            ranges = []
            for entry in aranges.entries if aranges else ():
                name = dwarf.get_CU_at(entry.info_offset).get_top_DIE().attributes["DW_AT_name"]
                if entry.begin_addr:
                    ranges.append((entry.begin_addr, entry.length, name.value.decode()))
        return Ranges(ranges)

    def word(self, index: int) -> bytes:
        """Instruction number `index` of the code."""
        return self.code[4 * index : 4 * index + 4]
