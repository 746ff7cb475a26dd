"""Models the probe's workloads, the same ones that the harness times."""

from pathlib import Path

from kemrank.cores import Core
from kemrank.model.emulator import HEAP, HEAP_BYTES, Cpu, Memory
from kemrank.model.image import Image, ModelError
from kemrank.model.pipeline import TimedCpu, Trace
from kemrank.model.process import Process

WARM_UP, ROUNDS = 2, 3
LONG = 250_000
"""A call of more instructions gets one warm-up and one measured round: its inputs and the
predictors' state hardly change its figure."""

NAME_BYTES = 256
WORKLOAD = HEAP + NAME_BYTES


class Bench:
    """One emulated core. It serves one thread."""

    def __init__(self, image: Image, core: Core, pipeline: Path) -> None:
        self.memory = Memory(image, core.hwcap)
        if flag := image.symbols.get("kr_workload_borrows_keys"):
            self.memory.write(flag, b"\1")
        self.untimed = Cpu(self.memory)
        self.untimed.link()
        self.timed = TimedCpu(self.memory, core, pipeline)

    def _bytes(self, task: str, pool: int) -> int:
        self.memory.write(HEAP, task.encode()[: NAME_BYTES - 1] + b"\0")
        return self.untimed.call("kr_workload_bytes", HEAP, pool)

    def can_run(self, task: str) -> bool:
        """Whether the library offers the task on a CPU with this core's features."""
        return self._bytes(task, 1) > 0

    def open(self, task: str, pool: int, shake_coins: bool = False) -> None:
        if not 0 < self._bytes(task, pool) <= HEAP_BYTES - NAME_BYTES:
            raise ModelError(f"this core cannot run {task}")
        if self.untimed.call("kr_workload_open", WORKLOAD, HEAP, pool, shake_coins) & 0xFFFFFFFF:
            raise ModelError(f"the inputs of {task} could not be made")
        self.timed.reset()

    def round(self) -> Trace:
        """One call of the open task, on its next input."""
        self.untimed.call("kr_workload_next", WORKLOAD)
        trace = self.timed.call("kr_workload_run", WORKLOAD)
        if trace.result & 0xFFFFFFFF:
            raise ModelError("the operation reported an error")
        return trace

    def measure(self, task: str, shake_coins: bool = False) -> list[Trace]:
        """The measured rounds. They do not depend on what the bench ran before."""
        # As in the harness, a kernel or product meets inputs that the warm-up has cached.
        self.open(task, WARM_UP + ROUNDS if task.startswith("kem:") else WARM_UP, shake_coins)
        if self.round().instructions > LONG:
            return [self.round()]
        return [self.round() for _ in range(WARM_UP - 1 + ROUNDS)][-ROUNDS:]

    def coins(self) -> int | None:
        """The cycles of expanding the open task's coins, or None if it has none."""
        self.timed.reset()
        for _ in range(2):  # The first call warms the caches.
            trace = self.timed.call("kr_workload_expand_coins", WORKLOAD)
        return None if trace.result & 0xFFFFFFFF else trace.cycles


class PeerBench(Bench):
    """For someone else's code, which may rely on all that a process has. Its heap remembers, so a
    bench serves one task."""

    def __init__(self, image: Image, core: Core, pipeline: Path) -> None:
        super().__init__(image, core, pipeline)
        self.process = Process(core.hwcap, self.untimed, self.timed.cpu)
        self.system_calls: list[int] = []

    def round(self) -> Trace:
        before = self.process.system_calls
        trace = super().round()
        self.system_calls.append(self.process.system_calls - before)
        return trace

    def measure(self, task: str, shake_coins: bool = False) -> list[Trace]:
        traces = super().measure(task, shake_coins)
        if any(self.system_calls[-len(traces) :]):
            raise ModelError("it makes system calls, whose time the model cannot tell")
        return traces
