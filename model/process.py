"""Starts a program as Linux would, for code that needs constructors, thread storage or malloc."""

import struct

from unicorn import UC_HOOK_INTR, Uc
from unicorn import arm64_const as arm

from kemrank.model.emulator import ARENA, ARENA_END, HEAP, Cpu
from kemrank.model.image import ModelError

PAGE = 4096
SYSTEM_CALL = 2  # QEMU's number for the exception of `svc`
EXIT, EXIT_GROUP, FUTEX, BRK, MPROTECT = 93, 94, 98, 214, 226
ENOSYS = 38
AT_PHDR, AT_PHNUM, AT_PAGESZ, AT_HWCAP, AT_RANDOM = 3, 5, 6, 16, 25


class Process:
    """The kernel of one program. It grants memory, and refuses all that libc can do without."""

    def __init__(self, hwcap: int, first: Cpu, *others: Cpu) -> None:
        """Runs the program on the first CPU as far as `main`. The others then share its thread."""
        self.memory, self.top = first.memory, ARENA
        self.system_calls = 0
        for cpu in (first, *others):
            cpu.uc.hook_add(UC_HOOK_INTR, self._on_exception)
        image = self.memory.image
        first.run(image.entry, image.symbols["main"], self._first_stack(hwcap))
        for cpu in others:
            cpu.uc.reg_write(
                arm.UC_ARM64_REG_TPIDR_EL0, first.uc.reg_read(arm.UC_ARM64_REG_TPIDR_EL0)
            )

    def _first_stack(self, hwcap: int) -> int:
        """Lays out argc, argv, an empty environment and the auxiliary vector."""
        stack, zeros = HEAP - 2 * PAGE, HEAP - PAGE
        address, count = self.memory.image.program_headers
        auxiliary = {
            AT_PHDR: address,
            AT_PHNUM: count,
            AT_PAGESZ: PAGE,
            AT_HWCAP: hwcap,
            AT_RANDOM: zeros,
        }
        words = [1, zeros, 0, 0, *(word for pair in auxiliary.items() for word in pair), 0, 0]
        self.memory.write(stack, struct.pack(f"<{len(words)}Q", *words))
        return stack

    def _on_exception(self, uc: Uc, exception: int, _: object) -> None:
        if exception != SYSTEM_CALL:
            raise ModelError(f"it trapped at {uc.reg_read(arm.UC_ARM64_REG_PC):#x}")
        self.system_calls += 1
        number, argument = uc.reg_read(arm.UC_ARM64_REG_X8), uc.reg_read(arm.UC_ARM64_REG_X0)
        if number in (EXIT, EXIT_GROUP):
            raise ModelError("it ended the process")
        answer = self._move_break(argument) if number == BRK else -ENOSYS
        uc.reg_write(arm.UC_ARM64_REG_X0, 0 if number in (FUTEX, MPROTECT) else answer % 2**64)

    def _move_break(self, wanted: int) -> int:
        """malloc turns to this when it is refused mmap. Memory given back returns as zeros."""
        if ARENA <= wanted <= ARENA_END:
            self.memory.write(wanted, bytes(max(0, self.top - wanted)))
            self.top = wanted
        return self.top
