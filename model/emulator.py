"""Runs functions of an image in Unicorn. Only process.py runs libc's start-up code."""

import ctypes
import mmap

from unicorn import (
    UC_ARCH_ARM64,
    UC_MODE_ARM,
    UC_PROT_ALL,
    UC_PROT_READ,
    UC_PROT_WRITE,
    Uc,
    UcError,
)
from unicorn import arm64_const as arm
from unicorn.unicorn_py3.unicorn import uclib

from kemrank.model.image import Image, ModelError

MIB = 1 << 20
IMAGE, SIZE = 2 * MIB, 126 * MIB
RETURN = 32 * MIB  # a call ends on reaching this address
THREAD = RETURN + MIB
HEAP = THREAD + MIB
STACK_TOP = ARENA = 96 * MIB
ARENA_END = IMAGE + SIZE  # of what malloc may have
STACK_BASE = STACK_TOP - 8 * MIB
HEAP_BYTES = STACK_BASE - HEAP


class Memory:
    """The address space, which several CPUs may share."""

    def __init__(self, image: Image, hwcap: int) -> None:
        if image.code_base < IMAGE or image.end > RETURN:
            raise ModelError(f"{image.path} does not fit between {IMAGE:#x} and {RETURN:#x}")
        self.image = image
        self.bytes = mmap.mmap(-1, SIZE)
        for address, data in image.segments:
            self.write(address, data)
        if "_dl_hwcap" in image.symbols:
            self.write(image.symbols["_dl_hwcap"], hwcap.to_bytes(8, "little"))

    def write(self, address: int, data: bytes) -> None:
        self.bytes[address - IMAGE : address - IMAGE + len(data)] = data


class Cpu:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.uc = Uc(UC_ARCH_ARM64, UC_MODE_ARM)
        self.uc.ctl_set_cpu_model(arm.UC_CPU_ARM64_MAX)
        start = ctypes.addressof(ctypes.c_char.from_buffer(memory.bytes))
        # Unicorn searches for translated code at every store to memory that may hold some.
        code_bytes = THREAD - IMAGE
        self.uc.mem_map_ptr(IMAGE, code_bytes, UC_PROT_ALL, start)
        self.uc.mem_map_ptr(
            THREAD, SIZE - code_bytes, UC_PROT_READ | UC_PROT_WRITE, start + code_bytes
        )
        self.uc.reg_write(arm.UC_ARM64_REG_CPACR_EL1, 3 << 20)  # enables the vector unit
        self.uc.reg_write(arm.UC_ARM64_REG_TPIDR_EL0, THREAD)

    def link(self) -> None:
        """Lets libc choose its string functions, as its start-up code would."""
        for slot, resolver in self.memory.image.resolvers:
            self.memory.write(slot, self._call(resolver).to_bytes(8, "little"))

    def call(self, function: str, *arguments: int) -> int:
        image = self.memory.image
        if function not in image.symbols:
            raise ModelError(f"{image.path} has no function {function}")
        return self._call(image.symbols[function], *arguments)

    def _call(self, address: int, *arguments: int) -> int:
        for number, value in enumerate(arguments):
            self.uc.reg_write(arm.UC_ARM64_REG_X0 + number, value)
        self.uc.reg_write(arm.UC_ARM64_REG_LR, RETURN)
        self.run(address, RETURN, STACK_TOP)
        return int(self.uc.reg_read(arm.UC_ARM64_REG_X0))

    def run(self, start: int, end: int, stack: int) -> None:
        self.uc.reg_write(arm.UC_ARM64_REG_SP, stack)
        try:
            self.uc.emu_start(start, end)
        except UcError as error:
            raise ModelError(f"the emulator stopped: {error}") from error

    def hook(self, events: int, callback: int, user: int) -> None:
        """Installs a C function: Unicorn's Python hooks are too slow for every instruction."""
        add = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * 7)(("uc_hook_add", uclib))
        handle = ctypes.c_size_t()
        if add(self.uc._uch, ctypes.byref(handle), events, callback, user, 1, 0):
            raise ModelError("Unicorn refused a hook")
