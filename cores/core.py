"""Reads a core's file. docs/model.md describes the format."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from .decode import CLASS_FEATURES, CLASSES, Instruction, decode

FOLDER = Path(__file__).parent
SIZES = range(5)  # of `Instruction.quads`

# Linux's names for the bits of AT_HWCAP, from bit 0.
_HWCAP = """fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm jscvt
    fcma lrcpc dcpop sha3 sm3 sm4 asimddp sha512"""
HWCAP_BITS = {name: 1 << bit for bit, name in enumerate(_HWCAP.split())}


class MissingFeatureError(ValueError):
    """The core cannot run an instruction."""


class Cost(NamedTuple):
    latency: int
    uops: list[tuple[int, int]]  # pipe mask, cycles held
    slots: int  # of dispatch
    accumulator_latency: int  # 0: no early forwarding


@dataclass(frozen=True, eq=False)
class Core:
    """`dataclasses.replace` makes a variant. Times are in cycles."""

    name: str
    title: str
    aliases: tuple[str, ...]  # other names for it or its machines; messages use the first
    features: frozenset[str]
    pipes: Mapping[str, int]  # the mask of each named group
    costs: Mapping[tuple[str, int], Cost]  # by class and size

    fetch: int  # instructions a cycle
    taken: int  # from fetching a taken branch to fetching its target
    taken_interval: int  # the least time between two taken branches
    mispredict: int
    width: int  # dispatch slots a cycle
    wide_result_slots: int  # further slots for each 128-bit result
    window: int  # instructions in flight
    vector_renames: int  # vector results in flight
    queue: int  # micro-ops that can wait for each pipe
    narrow_pipes: int  # those whose queue takes one micro-op a cycle
    alternating_pipes: int  # two neighbours that take turns, however full their queues are

    splits_memory: bool  # each cycle of a load or store is a micro-op that picks its own pipe
    forward: int  # from a store to a load of the same bytes
    forward_narrow: int  # the same, if 16 bytes or more are loaded after a store of under 8
    unaligned: int  # for each 16 bytes loaded from an address that 8 does not divide
    icache_kib: int
    icache_ways: int
    icache_miss: int
    dcache_kib: int
    dcache_ways: int
    dcache_miss: int

    @property
    def hwcap(self) -> int:
        """What getauxval(AT_HWCAP) answers."""
        return sum(HWCAP_BITS[feature] for feature in self.features)

    def can_run(self, op: Instruction) -> bool:
        return not op.feature or op.feature in self.features

    def cost(self, instruction: str | Instruction) -> Cost:
        """The cost of a line of assembly, such as `mul v0.8h, v1.8h, v2.h[3]`."""
        op = decode(instruction) if isinstance(instruction, str) else instruction
        if not self.can_run(op):
            raise MissingFeatureError(
                f"'{op.text}' needs the feature {op.feature}, which a {self.aliases[0]} lacks"
            )
        cost = self.costs[op.cls, op.quads]
        extra = self.wide_result_slots * op.wide_results + bool(op.writeback)
        return cost._replace(slots=cost.slots + extra)


def names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml"))


@cache
def load(name: str) -> Core:
    if name not in names():
        raise ValueError(f"unknown core {name!r}; choose from {', '.join(names())}")
    return parse(name, (FOLDER / f"{name}.toml").read_text(encoding="utf-8-sig"))


def parse(name: str, text: str) -> Core:
    try:
        return _core(name, tomllib.loads(text))
    except KeyError as error:
        raise ValueError(f"{name}.toml does not define {error}") from error
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name}.toml: {error}") from error


def _core(name: str, file: dict[str, Any]) -> Core:
    pipes = {group: sum(1 << pipe for pipe in members) for group, members in file["pipes"].items()}
    features, table = frozenset(file["features"]), file["costs"]
    if strange := (features - HWCAP_BITS.keys()) | (table.keys() - CLASSES):
        raise ValueError(f"no feature or class is called {min(strange)!r}")
    costs: dict[tuple[str, int], Cost] = {}
    for cls in sorted(CLASSES):
        if CLASS_FEATURES.get(cls, "asimd") in features:
            entry = table[table[cls]] if isinstance(table[cls], str) else table[cls]
            costs |= {(cls, size): _cost(pipes, size, **entry) for size in SIZES}
    settings = file["pipeline"] | file["memory"]
    for key in ("narrow_pipes", "alternating_pipes"):
        settings[key] = sum(pipes[group] for group in settings[key])
    return Core(name, file["title"], tuple(file["aliases"]), features, pipes, costs, **settings)


Figure = int | list[int]
"""One for every size, or a list by size whose last entry serves the larger ones too."""


def _cost(
    pipes: Mapping[str, int],
    size: int,
    latency: Figure,
    holds: Mapping[str, Figure],
    slots: Figure = 1,
    accumulator: Figure = 0,
) -> Cost:
    def at(figure: Figure) -> int:
        return figure if isinstance(figure, int) else figure[min(size, len(figure) - 1)]

    if len(holds) > 3:
        raise ValueError("an instruction can hold at most three groups of pipes")
    uops = [(pipes[group], at(cycles)) for group, cycles in holds.items() if at(cycles)]
    return Cost(at(latency), uops, at(slots), at(accumulator))
