"""Profiles a row on a model: its functions, lines and loops, and what holds them back."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from kemrank.cli.builds.binutils import Binutils
from kemrank.cli.catalogue import Task
from kemrank.cli.profiles.profile import Profile
from kemrank.cores import Core
from kemrank.model import limits, profile
from kemrank.model.bench import Bench
from kemrank.model.limits import Experiment, Limits, Region
from kemrank.model.pipeline import Trace, instruction_at
from kemrank.reports.tables.styles import count, percent
from kemrank.reports.tables.table import Column, Line, Table

MOST_LINES, MOST_REGIONS, MOST_LISTINGS, LONGEST_LISTING = 15, 10, 3, 32
CYCLES, SHARE, RUNS = Column("cycles", count), Column("share", percent), Column("runs", count)
NUMBER, SOURCE = Column("#", count), Column("line")


def explain(bench_on: Callable[[Core], Bench], core: Core, task: Task) -> Profile:
    """Of the round that gives the row its figure: the median one."""
    bench = bench_on(core)
    bench.timed.follows_calls = True
    rounds = bench.measure(str(task))
    middle = int(np.argsort([each.cycles for each in rounds])[len(rounds) // 2])
    trace, cached = rounds[middle], limits.without_misses(core)
    variants = (cached, limits.without_branch_costs(cached))
    spared = [bench_on(variant).measure(str(task))[middle] for variant in variants]
    experiment = Experiment(core, trace, *spared)

    sources = Binutils.for_aarch64().lines(trace.image.path, trace.addresses.tolist())
    hottest = limits.regions(trace)[:MOST_REGIONS]
    tables = [
        _whole(experiment),
        _lines(trace, sources),
        _regions(experiment, hottest),
        *(_listing(trace, sources, n, r) for n, r in enumerate(hottest[:MOST_LISTINGS], 1)),
    ]
    note = "A cycle counts for the instruction that the core was waiting to retire."
    shown = [table for table in tables if table.lines]
    return Profile("function", profile.by_function(trace), [note], shown, trace.chains)


def _cost(trace: Trace, cycles: float) -> Line:
    return {CYCLES: cycles, SHARE: cycles / trace.cycles}


def _whole(experiment: Experiment) -> Table:
    trace = experiment.real
    needs = Counter(limits.demands(trace, experiment.core, np.arange(len(trace.indices))))
    (resource, floor), *_ = ordered = (+needs).most_common()
    note = (
        f"No order of these {trace.instructions:,} instructions could take under {floor:,.0f} "
        f"cycles, the floor set by {resource}."
    )
    lines = [{Column("resource"): name} | _cost(trace, cycles) for name, cycles in ordered]
    return Table("What the instruction mix needs", lines, None, [note])


def _lines(trace: Trace, sources: list[str]) -> Table:
    totals: Counter[str] = Counter()
    for source, spent in zip(sources, trace.spent.tolist(), strict=True):
        totals[source] += spent
    unplaced = totals.pop("", 0)
    lines = [{SOURCE: s} | _cost(trace, n) for s, n in (+totals).most_common(MOST_LINES)]
    notes = [f"{unplaced / trace.cycles:.1%} is in code that names no source line."]
    return Table("The costliest source lines", lines, None, notes if unplaced else [])


def _parts(found: Limits, cycles: int) -> Line:
    parts = {
        "floor": found.floor,
        "depend.": found.dependencies,
        "branches": found.branches,
        "caches": found.caches,
    }
    return {Column(name, percent): part / cycles for name, part in parts.items()}


def _regions(experiment: Experiment, regions: list[Region]) -> Table:
    trace, lines = experiment.real, []
    for number, region in enumerate(regions, 1):
        if not (cycles := int(trace.spent[region.positions].sum())):
            break
        found = experiment.limits(region.positions)
        line: Line = {NUMBER: number, Column("where"): _name(region), CYCLES: cycles}
        causes: Line = {Column("floor by"): found.resource, Column("held back by"): found.greatest}
        lines.append(line | _parts(found, cycles) | causes)
    note = (
        "The four shares split the cycles of their line. The floor is what its instruction mix "
        "needs. Branches and caches are what it saves when they cost nothing. Dependencies are the "
        "rest: waiting for results, and for room in the core's queues. A loop leaves out its inner "
        "loops, and a function its loops and its callees."
    )
    return Table("The hottest loops and functions", lines, None, [note])


def _name(region: Region) -> str:
    return f"{region.function}{', a loop' * region.is_loop}"


def _listing(trace: Trace, sources: list[str], number: int, region: Region) -> Table:
    positions, notes = region.positions, []
    if len(positions) > LONGEST_LISTING:
        sums = np.convolve(trace.spent[positions], np.ones(LONGEST_LISTING), "valid")
        notes.append(f"The costliest {LONGEST_LISTING} in a row, of {len(positions):,}.")
        positions = positions[sums.argmax() :][:LONGEST_LISTING]
    lines: list[Line] = [
        {
            Column("address"): f"{trace.addresses[at]:x}",
            Column("instruction"): _instruction(trace, at),
            RUNS: int(trace.executed[at]),
            Column("cycles each", "{:.1f}".format): float(trace.spent[at] / trace.executed[at]),
            SOURCE: sources[at].rpartition("/")[2],
        }
        for at in positions.tolist()
    ]
    return Table(f"The instructions of {number}: {_name(region)}", lines, None, notes)


def _instruction(trace: Trace, position: int) -> str:
    text = instruction_at(trace.image, int(trace.indices[position])).text
    if (target := limits.branch_target(trace, position)) is None:
        return text
    return f"{text.rpartition('#')[0]}{trace.image.code_base + 4 * target:x}"
