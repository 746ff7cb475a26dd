"""Estimates the cycles of one call on an x86-64 core that is not at hand.

llvm-mca schedules the instructions that the call executed. It has no front end, so each stretch of
them takes at least as long as an Intel core needs to fetch, decode and rename it.
"""

import json
import os
import re
import subprocess
from bisect import bisect_right
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import iced_x86 as iced
import numpy as np
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection
from iced_x86 import FlowControl, Mnemonic, OpKind, Register
from numpy.typing import NDArray

from kemrank.cli.constant_time.mappings import Mappings
from kemrank.errors import UsageError

Column = NDArray[np.float64]
"""A number for each instruction of a trace."""


@dataclass(frozen=True)
class FrontEnd:
    """From Intel's Optimization Reference Manual, and Fog's "The microarchitecture of ... CPUs"."""

    renamed: int
    """Fused micro-operations a cycle."""
    window: int
    """The bytes of code that the cache of decoded instructions maps to one set of eight ways."""
    sets: int
    ways_per_window: int
    jump_erratum: bool
    """Whether a window stays out of that cache if a jump crosses or touches its end."""


WAYS, SLOTS_PER_WAY = 8, 6
DECODED_BYTES, DECODED_INSTRUCTIONS = 16, 4  # a cycle, without that cache
STRING_START, STRING_BYTES = 35, 32  # the cycles that `rep` takes to start, and its bytes a cycle
STRETCH = 100  # instructions; the queues between the two ends hold about as many
BATCH = 50_000  # instructions for one run of llvm-mca

CORES = {
    "skylake": ("skylake-avx512", FrontEnd(4, 32, 32, 3, jump_erratum=True)),
    "icelake": ("icelake-server", FrontEnd(5, 64, 48, 6, jump_erratum=False)),
    "zen4": ("znver4", None),
}
_AFTER_SKYLAKE = {
    feature
    for name, feature in vars(iced.CpuidFeature).items()
    if re.match("AVX512_|AVX_|VAES|VPCLMULQDQ|GFNI|SHA", name)
}
_FUSE_WITH_JUMP = {Mnemonic.CMP, Mnemonic.TEST, Mnemonic.ADD, Mnemonic.SUB, Mnemonic.AND}
_FUSE_WITH_JUMP |= {Mnemonic.INC, Mnemonic.DEC}


class Share(NamedTuple):
    """Of one function."""

    cycles: float
    beside_sibling: float
    """The cycles while the core's other thread is busy, as it often is on a rented machine."""
    back_end: float
    """The cycles by llvm-mca alone."""
    instructions: int
    undecoded: float
    """The instructions that missed the cache of decoded ones."""
    code_bytes: int
    lacked: int
    """The instructions that the core does not have. llvm-mca schedules them all the same."""


@cache
def _functions(file: Path) -> list[tuple[int, str]]:
    """By their offsets in the file."""
    with file.open("rb") as stream:
        elf = ELFFile(stream)
        sections = list(elf.iter_sections())
        shifts = {n: s["sh_offset"] - s["sh_addr"] for n, s in enumerate(sections)}
        table = elf.get_section_by_name(".symtab")
        found = [
            (symbol["st_value"] + shifts[symbol["st_shndx"]], symbol.name)
            for symbol in (table.iter_symbols() if isinstance(table, SymbolTableSection) else ())
            if symbol["st_shndx"] in shifts
            and (
                symbol["st_info"]["type"] == "STT_FUNC" or symbol["st_info"]["bind"] != "STB_LOCAL"
            )
        ]
    return sorted([(0, file.name), *found])


class Trace:
    """What kemrank-record wrote."""

    def __init__(self, output: bytes) -> None:
        words = np.frombuffer(output, np.uint64, len(output) // 8)
        count = int(np.argmin(words))
        self.code: dict[int, iced.Instruction] = {}
        self.function: dict[int, str] = {}
        mappings = Mappings(os.fsdecode(output[8 * count + 8 :]))
        contents = cache(Path.read_bytes)
        for pc in np.unique(words[:count]).tolist():
            file, at = mappings.locate(pc)
            self.code[pc] = iced.Decoder(64, contents(file)[at : at + 15], ip=pc).decode()
            functions = _functions(file)
            self.function[pc] = functions[bisect_right(functions, (at + 1, "")) - 1][1]
        runs = [(pc, len(list(run))) for pc, run in groupby(words[:count].tolist())]
        self.addresses: list[int] = [pc for pc, _ in runs]
        self.repeats = {index: times for index, (_, times) in enumerate(runs) if times > 1}


def _text(instruction: iced.Instruction) -> str:
    """llvm-mca would give a call 100 cycles, and knows nothing of a string's length."""
    if instruction.flow_control == FlowControl.CONDITIONAL_BRANCH:
        return "jne 0"
    if instruction.flow_control != FlowControl.NEXT:
        return "jmp 0"
    if instruction.is_string_instruction or instruction.mnemonic in (
        Mnemonic.NOP,
        Mnemonic.ENDBR64,
    ):
        return "nop"
    formatter = iced.Formatter(iced.FormatterSyntax.GAS)
    formatter.rip_relative_addresses = formatter.gas_show_mnemonic_size_suffix = True
    return str(formatter.format(instruction))


def _schedule(trace: Trace, mca: str, cpu: str) -> tuple[Column, dict[int, int]]:
    """The cycles that each instruction adds at retirement, and micro-operations by address."""
    texts = {pc: _text(instruction) for pc, instruction in trace.code.items()}
    command = [mca, "-mtriple=x86_64", f"-mcpu={cpu}", "-iterations=1", "-json", "-all-views=0"]
    command += ["-instruction-info", "-timeline", "-timeline-max-cycles=0"]
    cycles, operations = [], {}
    for start in range(0, len(trace.addresses), BATCH):
        batch = trace.addresses[start : start + BATCH]
        source = "\n".join(texts[pc] for pc in batch)
        done = subprocess.run(command, input=source, capture_output=True, text=True)
        if done.returncode or "error:" in done.stderr:
            raise UsageError(f"{mca} for {cpu}: {' '.join(done.stderr.split())[:400]}")
        (region,) = json.loads(done.stdout)["CodeRegions"]
        retired = [each["CycleRetired"] for each in region["TimelineView"]["TimelineInfo"]]
        cycles += np.diff(retired, prepend=0).tolist()
        for pc, info in zip(batch, region["InstructionInfoView"]["InstructionList"], strict=True):
            operations[pc] = info["NumMicroOpcodes"]
    return np.array(cycles, float), operations


def _fused(trace: Trace, pc: int, operations: int) -> tuple[int, int]:
    """An instruction's micro-operations in the cache of decoded ones, and when they are renamed."""
    own, following = trace.code[pc], trace.code.get(trace.code[pc].next_ip)
    if own.mnemonic in _FUSE_WITH_JUMP and following and following.is_jcc_short_or_near:
        return 0, 0
    if own.mnemonic in (Mnemonic.PUSH, Mnemonic.POP):
        return 1, 1
    if own.is_call_near or own.is_call_near_indirect:
        return 2, 2
    if OpKind.MEMORY not in map(own.op_kind, range(own.op_count)) or own.mnemonic == Mnemonic.LEA:
        return operations, operations
    fused = max(1, operations - 1)
    # With an index, a VEX or EVEX instruction's load parts from its operation again.
    return fused, operations if own.memory_index != Register.NONE and own.op_count > 2 else fused


def _ways(trace: Trace, front: FrontEnd, slots: dict[int, int]) -> dict[int, int]:
    """The ways that each window of code needs, or 0 if it cannot be kept."""
    filled: Counter[int] = Counter()
    barred = set()
    for pc, own in trace.code.items():
        filled[pc // front.window] += slots[pc]
        if own.flow_control != FlowControl.NEXT or not slots[pc]:  # a jump, or fused with one
            end = own.next_ip if slots[pc] else trace.code[own.next_ip].next_ip
            if front.jump_erratum and pc // front.window != end // front.window:
                barred.add(pc // front.window)
    ways = {window: max(1, -(-count // SLOTS_PER_WAY)) for window, count in filled.items()}
    return {w: 0 if w in barred or n > front.ways_per_window else n for w, n in ways.items()}


def _misses(trace: Trace, window_bytes: int, count: int, ways: dict[int, int]) -> Iterator[bool]:
    """For each instruction of two calls in a row. A set drops its least recently used window."""
    sets: list[OrderedDict[int, int]] = [OrderedDict() for _ in range(count)]
    previous, missed = 0, False
    for pc in trace.addresses * 2:
        window = pc // window_bytes
        if pc < previous or window != previous // window_bytes:
            kept = sets[window % count]
            missed = window not in kept
            if ways[window]:
                kept[window] = ways[window]
                kept.move_to_end(window)
                while missed and sum(kept.values()) > WAYS:
                    kept.popitem(last=False)
        previous = pc
        yield missed


def _with_front_end(
    trace: Trace, scheduled: Column, operations: dict[int, int], front: FrontEnd, threads: int
) -> tuple[Column, Column]:
    """Each instruction's cycles, and whether it was decoded anew. Threads that share a core take
    turns in its front end, and each has an equal part of the decoded instructions."""
    fused = {pc: _fused(trace, pc, count) for pc, count in operations.items()}
    ways = _ways(trace, front, {pc: pair[0] for pc, pair in fused.items()})
    twice = np.fromiter(_misses(trace, front.window, front.sets // threads, ways), float)
    missed = twice[len(scheduled) :]
    slots, renamed = np.array([fused[pc] for pc in trace.addresses]).T
    sizes = np.array([trace.code[pc].len for pc in trace.addresses])
    decoding = np.maximum(sizes / DECODED_BYTES, slots / DECODED_INSTRUCTIONS)
    fetching = np.where(missed, decoding, slots / SLOTS_PER_WAY)
    limits = np.array([scheduled, threads * renamed / front.renamed, threads * fetching])
    stretches = np.split(limits, range(STRETCH, len(scheduled), STRETCH), axis=1)
    return np.concatenate([each[each.sum(axis=1).argmax()] for each in stretches]), missed


def estimate(trace: Trace, core: str, mca: str) -> dict[str, Share]:
    """By function."""
    cpu, front = CORES[core]
    scheduled, operations = _schedule(trace, mca, cpu)
    alone, shared, missed = scheduled, np.nan * scheduled, np.nan * scheduled
    if front:
        alone, missed = _with_front_end(trace, scheduled, operations, front, threads=1)
        shared, _ = _with_front_end(trace, scheduled, operations, front, threads=2)
    strings = 0 * scheduled
    for index, times in trace.repeats.items():
        unit = iced.MemorySizeExt.size(trace.code[trace.addresses[index]].memory_size)
        strings[index] = STRING_START + times * unit / STRING_BYTES
    columns = np.array([alone + strings, shared + strings, scheduled + strings, missed])

    indices: dict[str, list[int]] = defaultdict(list)
    for index, pc in enumerate(trace.addresses):
        indices[trace.function[pc]].append(index)
    lacking = _AFTER_SKYLAKE if core == "skylake" else set()
    foreign = {pc for pc, own in trace.code.items() if lacking & {*own.cpuid_features()}}
    shares = {}
    for name, own in indices.items():
        executed = [trace.addresses[index] for index in own]
        alone_sum, shared_sum, scheduled_sum, undecoded = columns[:, own].sum(axis=1).tolist()
        size = sum(trace.code[pc].len for pc in {*executed})
        lacked = sum(pc in foreign for pc in executed)
        shares[name] = Share(
            alone_sum, shared_sum, scheduled_sum, len(own), undecoded, size, lacked
        )
    return shares
