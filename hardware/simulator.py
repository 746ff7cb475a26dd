"""Builds the circuit with Verilator, and talks to its bus."""

import hashlib
import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from kemrank.hardware import tools
from kemrank.hardware.images import HARDWARE, Images
from kemrank.hardware.tools import Workshop
from kemrank.reports import files

MANAGER = HARDWARE / "sim" / "bus_manager.cpp"
VERILATE = ("verilator", "--cc", "-O3", "-Wno-fatal", "--top-module", tools.TOP, "--Mdir", ".")
COMPILE = ("c++", "-std=c++17", "-O1", "-pthread", "-DVL_TIME_CONTEXT")
_RUNTIME = ("verilated.cpp", "verilated_threads.cpp")
_CYCLES_PER_WORD = 1000
"""After so many, a transfer counts as hung, however the manager stalls."""


class CircuitError(Exception):
    """The circuit misbehaved, or its simulator stopped."""


def include_flags(workshop: Workshop) -> list[str]:
    root = Path(workshop.answer("verilator", "--getenv", "VERILATOR_ROOT"), "include")
    return [f"-isystem{root}", f"-isystem{root / 'vltstd'}"]


def build(
    workshop: Workshop, butterflies: int | None, circuit: dict[str, str] | None = None
) -> Path:
    """The simulator of the circuit, from the cache if it is there. A netlist has no parameter."""
    circuit = circuit or tools.circuit()
    verilate = [*VERILATE, *([f"-GBUTTERFLIES={butterflies}"] if butterflies else []), *circuit]
    manager = MANAGER.read_text("utf-8")
    versions = [workshop.answer(tool, "--version") for tool in ("verilator", "c++")]
    key = tools.fingerprint([*versions, *verilate, *COMPILE, manager, *circuit.values()])
    program = workshop.cache / f"simulator-{key[:16]}"
    seal = program.with_suffix(".sha256")
    with FileLock(program.with_suffix(".lock")):
        with suppress(OSError):
            if seal.read_bytes() == hashlib.sha256(program.read_bytes()).digest():
                return program
        with (
            workshop.waiting(f"Building the simulator for {butterflies} butterflies"),
            workshop.scratch({**circuit, MANAGER.name: manager}) as folder,
        ):
            workshop.run(folder, *verilate)
            # As one unit, since Verilator's headers take longer to compile than its code.
            parts = [*sorted(path.name for path in folder.glob("*.cpp")), *_RUNTIME]
            tools.fill(folder, {"all.cc": "".join(f'#include "{name}"\n' for name in parts)})
            workshop.run(folder, *COMPILE, *include_flags(workshop), "all.cc", "-o", "simulator")
            data = (folder / "simulator").read_bytes()
        files.write(program, data)
        program.chmod(0o755)
        files.write(seal, hashlib.sha256(data).digest())
    return program


class Transfer(NamedTuple):
    data: bytes
    errors: int
    """The words that were answered with SLVERR."""
    cycles: int


class Bus:
    """The commands of hardware/sim/bus_manager.cpp. Each may end in a CircuitError."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def command(self, *words: object) -> dict[str, Any]:
        process = self._process
        assert process.stdin and process.stdout and process.stderr
        with suppress(BrokenPipeError):
            print(*words, file=process.stdin, flush=True)
        line = process.stdout.readline()
        with suppress(ValueError):
            return dict(json.loads(line))
        process.kill()
        said = process.stderr.read().strip() or line.strip() or f"status {process.wait()}"
        raise CircuitError(f"stopped the simulator: {said:.200}")

    def transfer(
        self, to: int = 0, data: bytes = b"", source: int = 0, length: int = 0, strobes: int = 15
    ) -> Transfer:
        """Writes `data` and reads `length` bytes, both at once."""
        limit = _CYCLES_PER_WORD * (len(data) + length) // 4
        reply = self.command("transfer", to, data.hex() or "-", strobes, source, length // 4, limit)
        if not reply["complete"]:
            raise CircuitError("got no response on the bus")
        return Transfer(bytes.fromhex(reply["data"]), reply["errors"], reply["cycles"])

    def wait(self, limit: int) -> int | None:
        """The cycles until the interrupt, or None if it has not come."""
        reply = self.command("wait", limit)
        return int(reply["cycles"]) if reply["irq"] else None

    def reset(self) -> None:
        self.command("reset")

    def stall(self, percent: int) -> None:
        self.command("stall", percent)


@contextmanager
def power_on(workshop: Workshop, program: Path, images: Images, seed: int = 1) -> Iterator[Bus]:
    """A circuit whose registers and RAMs start at random, after one cycle of reset."""
    with workshop.scratch(images) as folder:
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            [program, str(seed)], cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe, text=True
        )
        try:
            yield Bus(process)
        finally:
            process.kill()
            process.communicate()
