"""A CPU whose every instruction streams through the pipeline of pipeline.c."""

import ctypes
import struct
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from capstone import CS_ARCH_ARM64, CS_MODE_ARM, Cs
from numpy.typing import NDArray
from unicorn import UC_HOOK_CODE
from unicorn.unicorn_py3.unicorn import uclib

from kemrank.cores import Core, MissingFeatureError
from kemrank.cores.decode import Instruction, decode
from kemrank.model.access import access_of
from kemrank.model.calls import Calls, Chain
from kemrank.model.emulator import STACK_BASE, STACK_TOP, Cpu, Memory
from kemrank.model.image import Image, ModelError

OP = struct.Struct("=7Bx8s4s6Hi3H2B")  # struct op
SETTINGS = """fetch taken taken_interval mispredict width window vector_renames queue
    narrow_pipes alternating_pipes splits_memory forward forward_narrow unaligned icache_kib
    icache_ways icache_miss dcache_kib dcache_ways dcache_miss"""  # struct core
Decoder = ctypes.CFUNCTYPE(None, ctypes.c_uint64)
OnJump = ctypes.CFUNCTYPE(None, ctypes.c_uint64, ctypes.c_uint64, ctypes.c_int64)
DISASSEMBLER, DISASSEMBLER_LOCK = Cs(CS_ARCH_ARM64, CS_MODE_ARM), threading.Lock()


class Code(ctypes.Structure):
    _fields_ = (
        ("base", ctypes.c_uint64),
        ("instructions", ctypes.c_uint64),
        ("ops", ctypes.c_void_p),
        ("executed", ctypes.c_void_p),
        ("cycles", ctypes.c_void_p),
        ("decode", Decoder),
        ("stack_base", ctypes.c_uint64),
        ("lowest_stack", ctypes.c_uint64),
        ("read_register", ctypes.c_void_p),
        ("on_jump", OnJump),
        ("cycle", ctypes.c_int64),
    )


def disassemble(word: bytes) -> tuple[str, str]:
    """An instruction's mnemonic and operands."""
    with DISASSEMBLER_LOCK:
        for _, _, mnemonic, operands in DISASSEMBLER.disasm_lite(word, 0):
            return mnemonic, operands
    raise ModelError(f"the model does not know the instruction {word[::-1].hex()}")


@cache
def _decode_word(word: bytes, before: bytes = b"") -> Instruction:
    return decode(*(" ".join(disassemble(each)) for each in (word, before) if each))


def instruction_at(image: Image, index: int) -> Instruction:
    word = image.word(index)
    op = _decode_word(word)
    return _decode_word(word, image.word(index - 1)) if op.cls == "aes_mix" else op


@cache
def encode(op: Instruction, core: Core) -> bytes:
    try:
        cost = core.cost(op)
    except MissingFeatureError as error:
        raise ModelError(str(error)) from error
    uops = [number for uop in cost.uops for number in uop]
    return OP.pack(
        True,
        op.kind,
        cost.latency,
        cost.slots,
        op.accumulator,
        cost.accumulator_latency or cost.latency,
        op.writeback,
        bytes(op.sources),
        bytes(op.results),
        *(uops + [0] * 6)[:6],
        *access_of(op),
    )


@dataclass(frozen=True)
class Trace:
    """What one call did. The arrays have an entry per distinct instruction that it ran."""

    image: Image
    result: int
    stack_bytes: int
    indices: NDArray[np.int64]
    executed: NDArray[np.uint64]
    spent: NDArray[np.uint64]
    """Cycles by which each instruction delayed retirement."""
    chains: Mapping[Chain, int]
    """The same cycles by chain of callers. There is only one unless the CPU followed calls."""

    @property
    def addresses(self) -> NDArray[np.int64]:
        return self.image.code_base + 4 * self.indices

    @property
    def cycles(self) -> int:
        return int(self.spent.sum())

    @property
    def instructions(self) -> int:
        return int(self.executed.sum())


class TimedCpu:
    follows_calls = False

    def __init__(self, memory: Memory, core: Core, library: Path) -> None:
        self.image, self.core, self.cpu = memory.image, core, Cpu(memory)
        self.error: Exception | None = None
        count = len(self.image.code) // 4
        self.ops = ctypes.create_string_buffer(count * OP.size)
        self.executed, self.spent = np.zeros((2, count), np.uint64)
        self.code = Code(
            self.image.code_base,
            count,
            ctypes.addressof(self.ops),
            self.executed.ctypes.data,
            self.spent.ctypes.data,
            Decoder(self._decode),
            STACK_BASE,
            STACK_TOP,
            ctypes.cast(uclib.uc_reg_read, ctypes.c_void_p),
        )
        self.library = ctypes.CDLL(str(library))
        self.library.pipeline_bytes.restype = ctypes.c_size_t
        self.library.pipeline_reset.restype = ctypes.c_bool
        self.state = ctypes.create_string_buffer(self.library.pipeline_bytes())
        hook = ctypes.cast(self.library.pipeline_on_instruction, ctypes.c_void_p).value or 0
        self.cpu.hook(UC_HOOK_CODE, hook, ctypes.addressof(self.state))
        self.reset()

    def reset(self) -> None:
        """Empties the caches and predictors."""
        settings = [getattr(self.core, name) for name in SETTINGS.split()]
        core = (ctypes.c_int32 * len(settings))(*settings)
        if not self.library.pipeline_reset(self.state, core, ctypes.byref(self.code)):
            raise ModelError(f"a size in {self.core.name}.toml is out of the model's range")

    def _decode(self, index: int) -> None:
        try:
            op = encode(instruction_at(self.image, index), self.core)
            ctypes.memmove(ctypes.addressof(self.ops) + index * OP.size, op, OP.size)
        except Exception as error:  # ctypes would print and drop it, leaving a wrong figure
            self.error = self.error or error
            self.cpu.uc.emu_stop()

    def call(self, function: str, *arguments: int) -> Trace:
        self.error = None
        self.executed.fill(0)
        self.spent.fill(0)
        self.code.lowest_stack = STACK_TOP
        calls = Calls(self.image, function, self.code.cycle)
        self.code.on_jump = OnJump(calls.jumped) if self.follows_calls else OnJump()
        result = self.cpu.call(function, *arguments)
        self.library.pipeline_drain(self.state)
        if self.error:
            raise self.error
        ran = np.flatnonzero(self.executed != 0)  # NumPy searches booleans much faster.
        stack_bytes = STACK_TOP - self.code.lowest_stack
        calls.charge(self.code.cycle)
        columns = ran, self.executed[ran], self.spent[ran]
        return Trace(self.image, result, stack_bytes, *columns, calls.cycles)
