"""The `check` command."""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

from kemrank.cli import ui
from kemrank.cli.catalogue import Task
from kemrank.cli.checks import acvp, junit
from kemrank.cli.checks.probe import Depth
from kemrank.cli.constant_time import survey
from kemrank.cli.jobs import options
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import Platform
from kemrank.cli.selection import suites
from kemrank.errors import CONTROL, UsageError
from kemrank.ids import Id
from kemrank.reports.results import Check, listed

Outcomes = Mapping[str, Check]
Gaps = dict[str, dict[str, str]]
"""What each group of outcomes left out, with the reasons."""
_LEFT_OUT = "LEFT OUT"
_NOT_CHECKED = "NOT CHECKED for branches and addresses"


def _title(task: Task) -> str:
    """A KEM's operations share one check."""
    return task.id if task.kind == "kem" else f"{task.id} {task.operation}"


def _print_failures(platform: str, outcomes: Outcomes) -> None:
    for title, outcome in outcomes.items():
        if not outcome.passed:
            more = f" and {len(outcome.failures) - 3} more" if len(outcome.failures) > 3 else ""
            print(f"FAILED {platform} {title}: {'; '.join(outcome.failures[:3])}{more}")


def _print_count(platform: str, noun: str, group: Outcomes) -> None:
    """The checks share one method."""
    passed = sum(outcome.passed for outcome in group.values())
    method = next(iter(group.values())).method
    print(f"{platform}: {passed} of {len(group)} {noun} pass ({method})", flush=True)


def _print(platform: str, checks: Mapping[Task, Check]) -> None:
    _print_failures(platform, {_title(task): outcome for task, outcome in checks.items()})
    by_method: dict[tuple[str, str], dict[str, Check]] = {}
    for task, outcome in checks.items():
        noun = "implementations" if task.kind == "kem" else "kernels and products"
        by_method.setdefault((noun, outcome.method), {})[_title(task)] = outcome
    for (noun, _), group in by_method.items():
        _print_count(platform, noun, group)


def _account_for(nist: acvp.Tests, outcomes: Mapping[str, Outcomes]) -> Gaps:
    """Says how many of NIST's tests the checked implementations met, and which they did not."""
    checked = {Id(title).set for each in outcomes.values() for title in each if " " not in title}
    counts = {name: batch.cases for name, batch in nist.batches.items()}
    run = {name: count for name, count in counts.items() if name in checked}
    left_out = nist.left_out + [
        f"{name}: its {count} tests, since none of its implementations was checked"
        for name, count in counts.items()
        if name not in run
    ]
    for gap in left_out:
        print(f"{acvp.METHOD}: {_LEFT_OUT} {CONTROL.sub('?', gap)}")
    shares = ", ".join(f"{count} on each {name}" for name, count in run.items())
    print(f"{acvp.METHOD}: {sum(run.values())} tests run" + (f": {shares}" if run else ""))
    return {acvp.METHOD: dict.fromkeys(left_out, _LEFT_OUT)} if left_out else {}


def _on_every_path(
    platform: Platform, tasks: Sequence[Task], nist: Path | None
) -> dict[Task, Check]:
    """Where this CPU leads tuned code down optional paths, the base paths are checked as well."""
    checks = platform.check(tasks, Depth.FULL, nist)
    features = platform.probe.features() if platform.has_features else {}
    tuned = [task for task in tasks if task.id.backend != suites.BASELINE]
    if tuned and (off := listed(features, "off")):
        print(f"{platform.name}: our code runs without {off}")
    if not tuned or not (on := listed(features, "on")):
        return checks
    with ui.progress(f"Checking the base paths on {platform.name}", len(tuned)) as advance:
        base = platform.probe.without(features).check(tuned, Depth.FULL, nist, advance)
    for task in tuned:
        usual = checks[task]
        failures = usual.failures or [f"without {on}: {each}" for each in base[task].failures]
        method = f"{usual.method}; also on the base paths"
        checks[task] = Check(
            passed=not failures, method=method, cases=usual.cases, failures=failures
        )
    return checks


def _check_answers(
    wanted: Sequence[Platform], args: argparse.Namespace, ring: str
) -> dict[str, Outcomes]:
    platforms = registry.prepare(wanted)
    catalogues = [platform.catalogue for platform in platforms]
    offered = [[task for task in each.tasks if ring in ("", task.id.set)] for each in catalogues]
    selections = suites.only(args.only, offered, catalogues)

    outcomes: dict[str, Outcomes] = {}
    for platform, tasks in zip(platforms, selections, strict=True):
        if not tasks:
            ui.note(f"Nothing selected runs on {platform.name}.")
            continue
        ready, missing = platform.prepare(tasks)
        for reason in dict.fromkeys(missing.values()):
            ui.warn(f"leaving some out on {platform.name}: {reason}")
        checks = _on_every_path(platform, ready, args.acvp)
        _print(platform.name, checks)
        outcomes[platform.name] = {_title(task): outcome for task, outcome in checks.items()}
    return outcomes


def _check_secrets(
    wanted: Sequence[Platform], only: Sequence[str]
) -> tuple[dict[str, Outcomes], Gaps]:
    outcomes: dict[str, Outcomes] = {}
    gaps: Gaps = {}
    for found in survey.survey(wanted, only):
        titled = {f"{name} timing": outcome for name, outcome in found.leaks.items()}
        titled |= {f"{name} stepping": outcome for name, outcome in found.stepped.items()}
        titled |= {f"{name} wiping": outcome for name, outcome in found.wiping.items()}
        titled["libkemrank.a division"] = found.divisions
        _print_failures(found.platform, titled)
        for group in filter(None, (found.leaks, found.stepped, found.wiping)):
            _print_count(found.platform, "implementations", group)
        if found.divisions.passed:
            print(f"{found.platform}: no division in {found.divisions.cases:,} instructions")
        for gap in found.gaps:
            print(f"{found.platform}: {_NOT_CHECKED}: {gap}")
        suite = f"{found.platform} constant-time"
        outcomes[suite], gaps[suite] = titled, dict.fromkeys(found.gaps, _NOT_CHECKED)
    return outcomes, gaps


def check(args: argparse.Namespace) -> int:
    default = survey.default_platform() if args.constant_time else "native"
    ring, build = options.ring_and_build(args, args.platform)
    if ring and (args.constant_time or args.acvp):
        raise UsageError("--constant-time and --acvp examine whole KEMs, and a ring has none")
    if args.without and args.constant_time:
        raise UsageError("--constant-time chooses the paths itself, so leave out --without")
    wanted = registry.create(args.platform or [default], build)
    if args.acvp and not args.acvp.is_dir():
        raise UsageError(f"--acvp {args.acvp} is not a folder")
    if args.junit and args.junit.is_dir():
        raise UsageError(f"--junit {args.junit} is a folder")
    nist = acvp.load(args.acvp) if args.acvp else None

    outcomes, gaps = _check_secrets(wanted, args.only) if args.constant_time else ({}, {})
    if args.acvp or not args.constant_time:
        answers = _check_answers(wanted, args, ring)
        outcomes |= answers
        gaps |= _account_for(nist, answers) if nist else {}
    if args.junit:
        junit.write(args.junit, outcomes, gaps)
    verdicts = [outcome.passed for each in outcomes.values() for outcome in each.values()]
    if not verdicts:
        raise UsageError("nothing that is selected can run here")
    print(f"{verdicts.count(True)} passed, {verdicts.count(False)} failed")
    return int(not all(verdicts))
