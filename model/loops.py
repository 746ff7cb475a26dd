"""Small loops of one instruction each, timed in the model and set beside measurements."""

import math
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from kemrank.cores import Core
from kemrank.cores.decode import decode
from kemrank.model.bench import Bench
from kemrank.model.emulator import HEAP
from kemrank.model.forms import Form, forms_run

MEASUREMENTS = Path(__file__).with_name("measurements.toml")
STEPS = 192
ROTATING, STEADY = 24, 25  # registers below the first take results, and the second never does
STORES = 26  # the register that points to memory for stores


@dataclass(frozen=True)
class Loop:
    """One mnemonic of a line of measurements.toml."""

    name: str
    code: Template
    measured: dict[str, list[float]]
    borrows: str
    disputed: dict[str, str]

    def step(self, result: int = 0, source: int = 4) -> str:
        further = {f"d{i}": result + i for i in (1, 2, 3)}
        return self.code.substitute(d=result, s=source, **further)

    def functions(self) -> dict[str, list[str]]:
        """The steps that time its latency, and those that time its throughput."""
        results = len(set(self.code.get_identifiers()) - {"s"}) or 1
        return {
            f"{self.name}_latency": [self.step(0, 0)] * STEPS,
            f"{self.name}_interval": [
                self.step(i * results % ROTATING, STEADY) for i in range(STEPS)
            ],
        }


class Timing(NamedTuple):
    """In cycles a step."""

    modelled: float
    measured: float

    @property
    def error(self) -> float:
        return self.modelled / self.measured - 1


class Result(NamedTuple):
    loop: Loop
    forms: frozenset[Form]
    timings: dict[str, Timing]
    """Those of "latency" and "interval" that were measured."""
    dispute: str
    """Why the model departs from them, if it does so on purpose."""


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(MEASUREMENTS.read_text("utf-8"))


def credit() -> str:
    return str(_file()["credit"])


def load() -> list[Loop]:
    loops: list[Loop] = []
    for line in map(dict, _file()["forms"]):
        ops, code, borrows = line.pop("ops"), line.pop("code"), line.pop("borrows", "")
        disputed = {core: _file()["disputes"][core] for core in line.pop("disputed", "").split()}
        for op in ops.split():
            loops.append(
                Loop(
                    f"loop{len(loops)}", Template(code.replace("$op", op)), line, borrows, disputed
                )
            )
    return loops


def assembly(loops: Sequence[Loop]) -> str:
    lines = [".arch armv8.2-a+crypto+sha3+dotprod", ".global _start", "_start:", "leaf: ret"]
    for loop in loops:
        for name, steps in loop.functions().items():
            lines += [f"{name}: mov x29, x30", *steps, "br x29"]
    return "\n".join([*lines, ""])


def run(bench: Bench, core: Core, loops: Sequence[Loop]) -> Iterator[Result]:
    """Times the loops that the core can run and was measured on, in a program of `assembly`."""
    bench.memory.write(HEAP, HEAP.to_bytes(8, "little"))
    registers = [HEAP + 1024 * (number == STORES) for number in range(29)]
    for loop in loops:
        if core.name not in loop.measured or not core.can_run(decode(loop.step())):
            continue
        latency, throughput = loop.measured[core.name]
        timings = {}
        for what, measured in (("latency", latency), ("interval", 1 / throughput)):
            if not math.isnan(measured):
                bench.timed.reset()
                # The first call warms the caches, and the second fills the pipeline.
                *_, trace = (bench.timed.call(f"{loop.name}_{what}", *registers) for _ in range(3))
                timings[what] = Timing(trace.cycles / STEPS, measured)
        forms = frozenset(form for form, use in forms_run(trace).items() if use.count >= STEPS)
        yield Result(loop, forms, timings, loop.disputed.get(core.name, ""))
