"""A CPU that records where a call jumps, and which addresses it reads and writes."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from unicorn import UC_HOOK_CODE, UC_HOOK_MEM_READ, UC_HOOK_MEM_WRITE

from kemrank.model.emulator import Cpu, Memory

WINDOW, MOST_WINDOWS = 1 << 16, 1 << 20
NO_WINDOW = 2**64 - 1


class Event(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_uint64) for name in ("pc", "is_jump", "address"))


class State(ctypes.Structure):
    """struct tracer"""

    _fields_ = (
        ("pc", ctypes.c_uint64),
        ("events", ctypes.c_uint64),
        ("kept_window", ctypes.c_uint64),
        ("digests", ctypes.c_uint64 * MOST_WINDOWS),
        ("kept", Event * WINDOW),
    )


@dataclass(frozen=True)
class Divergence:
    """The first instruction at which two traces part."""

    pc: int
    is_branch: bool


class TracedCpu:
    def __init__(self, memory: Memory, library: Path) -> None:
        self.cpu, self.state = Cpu(memory), State()
        self.library = ctypes.CDLL(str(library))
        for events, hook in (
            (UC_HOOK_CODE, self.library.tracer_on_instruction),
            (UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, self.library.tracer_on_memory),
        ):
            address = ctypes.cast(hook, ctypes.c_void_p).value or 0
            self.cpu.hook(events, address, ctypes.addressof(self.state))

    def _windows(self) -> int:
        return min(int(self.state.events) // WINDOW + 1, MOST_WINDOWS)

    def trace(self, function: str, kept_window: int = NO_WINDOW) -> list[int]:
        """Calls the function, and returns a digest for each window of its trace."""
        ctypes.memset(self.state.digests, 0, self._windows() * ctypes.sizeof(ctypes.c_uint64))
        self.state.pc, self.state.events, self.state.kept_window = 0, 0, kept_window
        self.cpu.call(function)
        return list(self.state.digests[: self._windows()])

    def _events(self, function: str, window: int) -> list[tuple[int, int, int]]:
        self.trace(function, window)
        count = max(0, min(self.state.events - window * WINDOW, WINDOW))
        return [(event.pc, event.is_jump, event.address) for event in self.state.kept[:count]]

    def divergence(self, function: str, *loads: Callable[[], object]) -> Divergence:
        """Where the function's traces part, after each of two ways to set its inputs."""
        digests = []
        for load in loads:
            load()
            digests.append(self.trace(function))
        window = next(i for i, (a, b) in enumerate(zip_longest(*digests)) if a != b)
        runs = []
        for load in loads:
            load()
            runs.append(self._events(function, window))
        pair = next(pair for pair in zip_longest(*runs) if pair[0] != pair[1])
        # Both runs came straight from one instruction, so the first to leave that line comes first.
        pc, is_jump, _ = min(filter(None, pair))
        return Divergence(pc, bool(is_jump))
