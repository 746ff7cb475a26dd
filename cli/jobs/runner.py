"""The `run` command: builds, measures and reports one platform after another."""

import argparse
import os
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

from kemrank.cli import ui
from kemrank.cli.catalogue import Task
from kemrank.cli.jobs import request
from kemrank.cli.jobs.planner import Plan, find_suite, plan
from kemrank.cli.measure.outdir import OutputFolder
from kemrank.cli.measure.sampling import COUNTERS, Sampling
from kemrank.errors import UsageError, unknown
from kemrank.reports.output import conclusion, summary, tables
from kemrank.reports.results import Run, Skipped


def _build(
    planned: Plan, sampling: Sampling, label: str | None, named: Collection[str]
) -> tuple[Run, list[Task]]:
    """A run without rows, and the tasks that it can measure."""
    platform = planned.platform
    tasks, missing = platform.prepare(planned.tasks)
    for reason in dict.fromkeys(missing.values()):
        ui.warn(f"skipping some rows on {platform.name}: {reason}")
    found = {task.operation for task in (*tasks, *missing)}
    absent = [
        t.operation for t in planned.tasks if t.operation in named and t.operation not in found
    ]
    if absent:
        ui.warn(f"{platform.name} has no kernel {', '.join(dict.fromkeys(absent))}")
    run = platform.start(sampling)
    if label and run.origin == "measured":
        run.machine = label
    platform.label(run, tasks)
    left = missing | planned.too_slow
    run.skipped = [Skipped(id=t.id, operation=t.operation, reason=left[t]) for t in left]
    run.warnings += planned.warnings
    return run, tasks


def _show(text: str) -> None:
    if text:
        print(text, end="\n\n", flush=True)


def run(args: argparse.Namespace) -> int:
    folder, failed = measure(args)
    print(f"Report: {folder.path / 'report.html'}")
    return int(failed)


def measure(args: argparse.Namespace) -> tuple[OutputFolder, bool]:
    """Prints each platform's summary. It gives the finished folder, and whether any row failed."""
    request.read_files(args)
    suite = find_suite(args.suite, args.suite_text)
    if args.counter is not None and args.counter not in COUNTERS:
        raise unknown("counter", args.counter, COUNTERS)
    sampling = Sampling(args.counter, args.coins, args.sudo, shares=True, seconds=suite.seconds)
    OutputFolder.verify(args.out)
    plans = plan(args, suite, sampling)

    title = os.fsencode(Path(args.suite).name).decode(errors="replace")
    runs: list[Run] = []
    folder, failed = None, False
    with ExitStack() as stack:
        for planned in plans:
            run, tasks = _build(planned, sampling, args.label, suite.operations)
            if not tasks and not run.skipped:
                ui.note(f"Nothing selected runs on {run.platform}.")
                continue
            if any(
                (each.platform, each.build.name) == (run.platform, run.build.name) for each in runs
            ):
                raise UsageError(f"{args.suite}: two of its builds are both {run.build.name}")
            runs.append(run)
            if tasks and not folder:
                folder = stack.enter_context(OutputFolder(args.out, title, {}))
                folder.results.request = request.of(args)
            if not folder:
                continue
            folder.results.runs = list(runs)
            folder.results.sets |= planned.platform.catalogue.sets
            planned.platform.measure(run, tasks, sampling, folder.save)
            folder.save()
            if len(plans) == 1:
                _show(conclusion(folder.results))
            _show(summary(folder.results, run))
            failed |= sum(bool(row.samples) for row in run.rows) < len(tasks)
        if not folder:
            reasons = [skipped.reason for each in runs for skipped in each.skipped]
            reason = reasons[0] if reasons else "no back end here has those kernels"
            raise UsageError(f"all that is selected was skipped: {reason}")
        folder.results.complete = True
        if len(plans) > 1:  # It needs every platform, and at the end it stays on the screen.
            _show(conclusion(folder.results))
        if suite.tables:
            print(tables(folder.results, suite.tables), end="")
    return folder, failed
