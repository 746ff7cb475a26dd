"""The `profile` command: checks and times one row, and then explains its figure."""

import argparse
import fnmatch
import sys
from collections import Counter
from dataclasses import replace

import pandas as pd

from kemrank.cli import ui
from kemrank.cli.catalogue import Task
from kemrank.cli.jobs import planner
from kemrank.cli.measure.outdir import new_results
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.peers.names import CRATES
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import Platform
from kemrank.cli.profiles.profile import Profile
from kemrank.cli.selection.suites import SUITES, Suite
from kemrank.errors import UsageError, unknown
from kemrank.ids import Id, is_recipe
from kemrank.reports.output import RENDERERS
from kemrank.reports.rank import notes, phases
from kemrank.reports.render import csv, flame, html
from kemrank.reports.results import PEER_PREFIX
from kemrank.reports.series import Series, from_run
from kemrank.reports.tables.document import Section
from kemrank.reports.tables.styles import count, figure, percent
from kemrank.reports.tables.table import Column, Line, Table

SAMPLING = Sampling(shares=True)
USUAL_OPERATION = "encaps"


def _peers(backend: str, suite: Suite) -> list[str] | None:
    """As little of --peers as it needs, since they take long to fetch and to build."""
    own = [Id(each.id).backend.lower() for each in suite.implementations]
    pinned = [PEER_PREFIX + each for each in CRATES]
    if not backend.startswith(PEER_PREFIX) or fnmatch.filter(own, backend):
        return None
    if not fnmatch.filter(pinned, backend):
        raise unknown("peer", backend, [*pinned, *own, "or name your own code with --suite"])
    return [backend.removeprefix(PEER_PREFIX)] if backend in pinned else []


def _choose(args: argparse.Namespace) -> tuple[Platform, Task]:
    registry.expect([args.platform], lambda kind: kind.profiles, "has no profiles")
    suite, name = SUITES["full"], Id(args.id)
    if args.suite:
        named = planner.find_suite(args.suite)
        suite = replace(suite, implementations=named.implementations)
    peers = _peers(name.backend.lower(), suite)
    choice = {"platform": [args.platform], "only": [args.id], "peers": peers, "counter": None}
    recipes = [f"{name.set}={name.multiplier}"] if is_recipe(name.multiplier) else []
    as_run = argparse.Namespace(**vars(args) | choice | {"multiplier": recipes, "tuning": None})
    (plan,) = planner.plan(as_run, suite, SAMPLING)

    if len(sets := list(dict.fromkeys(task.id.set for task in plan.tasks))) > 1:
        raise UsageError(f"{args.id} matches several sets; choose one of {', '.join(sets)}")
    operations = list(dict.fromkeys(task.operation for task in plan.tasks))
    operation = args.operation or min(operations, key=lambda each: each != USUAL_OPERATION)
    if operation not in operations:
        raise unknown(f"operation of {args.id}", operation, operations)
    return plan.platform, next(task for task in plan.tasks if task.operation == operation)


def _parts(found: Profile, series: Series, total: float) -> Table:
    whole, unit = sum(found.weights.values()), series.unit
    name, share = Column(found.part), Column("share", percent)
    time = Column(unit, count if series.origin == "modelled" else figure)
    lines: list[Line] = [
        {name: part, time: total * weight / whole, share: weight / whole}
        for part, weight in (+Counter(found.weights)).most_common()
    ]
    return Table(f"Time by {found.part}", lines, series, found.notes)


def _as_csv(parts: Table, series: Series, task: Task) -> str:
    """A machine without a cycle counter leaves `cycles` empty, and fills `ns`."""
    frame = pd.DataFrame([line.values() for line in parts.lines])
    frame.columns = pd.Index(["function", "ns" if series.unit == "ns" else "cycles", "share"])
    frame = frame.reindex(columns=["function", "cycles", "share", "ns"])
    context = {key: getattr(series, key) for key in ("platform", "build", "unit", "origin")}
    return csv.write(frame.assign(id=task.id, operation=task.operation, **context))


def _render(form: str, found: Profile, series: Series, task: Task) -> str:
    total = series.entries[0].figure.value
    parts = _parts(found, series, total)
    if form == "csv":
        for alert in notes.alerts(series):
            ui.warn(alert)
        return _as_csv(parts, series, task)
    title = f"{task.id} {task.operation}: {figure(total)} {series.unit}"
    overview = []
    if found.part != "phase" and (row := series.entries[0].row) and row.shares:
        by_phase = Profile("phase", phases.named(row.shares), [phases.NOTE])
        overview = [_parts(by_phase, series, total)]
    tables = [("profile", table) for table in (*overview, parts, *found.tables)]
    section = Section(title, [f"{series.name}; {series.conditions}"], notes.alerts(series), tables)
    if form == "html":
        return html.with_charts(section, flame.charts(found.chains, series.unit))
    return RENDERERS[form]([section])


def profile(args: argparse.Namespace) -> int:
    platform, task = _choose(args)
    tasks, missing = platform.prepare([task])
    if not tasks:
        raise UsageError(f"{task.id} {task.operation}: {missing.get(task, 'no such kernel')}")
    run = platform.start(SAMPLING)
    platform.measure(run, tasks, SAMPLING, lambda: None)
    results = new_results("profile", platform.catalogue.sets)
    results.complete = True
    series = from_run(results, run)
    for problem in series.problems:
        ui.warn(f"no profile of {task.id} {task.operation}: {problem.status}: {problem.reason}")
        return 1
    found = platform.profile(task, run.rows[0], series.entries[0].figure.value)
    sys.stdout.buffer.write(_render(args.format, found, series, task).encode())
    return 0
