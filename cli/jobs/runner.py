"""The `run` command: plans every platform's rows first, then measures and reports."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

from kemrank.cli import ui
from kemrank.cli.catalogue import Task
from kemrank.cli.jobs import options
from kemrank.cli.measure.outdir import OutputFolder
from kemrank.cli.measure.sampling import COUNTERS, Sampling
from kemrank.cli.peers import crates
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions, Platform
from kemrank.cli.platforms.model import Modelled
from kemrank.cli.platforms.native import Native
from kemrank.cli.platforms.wasm import Wasm
from kemrank.cli.selection import suite_file, suites
from kemrank.cli.setup import packages
from kemrank.errors import UsageError, unknown
from kemrank.reports.output import summary
from kemrank.reports.results import Run, Skipped


@dataclass(frozen=True)
class Plan:
    platform: Platform
    run: Run
    tasks: list[Task]


def _suite(name: str) -> suites.Suite:
    if name in suites.SUITES:
        return suites.SUITES[name]
    if name.lower().endswith(".toml") or Path(name).is_file():
        return suite_file.load(Path(name))
    raise unknown("suite", name, [*suites.SUITES, "or a TOML file"])


def _builds(args: argparse.Namespace, suite: suites.Suite) -> list[BuildOptions]:
    given = options.build_options(args)
    if suite.builds and (args.cc or args.cflags):
        raise UsageError(f"{args.suite} names its own builds, so leave out --cc and --cflags")
    return [replace(build, ssh_build=given.ssh_build) for build in suite.builds] or [given]


def _hosts(
    args: argparse.Namespace, suite: suites.Suite, platforms: list[Platform]
) -> list[Native | Modelled | Wasm]:
    """The platforms that can run the peers that are asked for."""
    if not args.peers and not suite.implementations:
        return []
    return [
        each
        for each in platforms
        if isinstance(each, Modelled)
        or (isinstance(each, Native) and each.name == "native")
        or (isinstance(each, Wasm) and args.peers)
    ]


def _expect_peers(args: argparse.Namespace, suite: suites.Suite, wanted: list[Platform]) -> None:
    """Says before any build which platforms will run no peers, and fetches the crates."""
    if not args.peers and not suite.implementations:
        return
    hosts = _hosts(args, suite, wanted)
    if suite.implementations and any(isinstance(each, Wasm) for each in hosts):
        ui.warn("only the platforms native and model:* can run a suite's own implementations")
    if others := ", ".join(dict.fromkeys(each.name for each in wanted if each not in hosts)):
        what = "--peers" if args.peers else "a suite's own implementations"
        able = "model:*, native and wasm:*" if args.peers else "model:* and native"
        limit = f"only the platforms {able} can run {what}, not {others}"
        if not hosts:
            raise UsageError(f"{limit}; for a board, run kemrank on the board itself")
        ui.warn(limit)
    if args.peers and any(isinstance(each, Native) for each in hosts):
        crates.fetch()
    elif args.peers and any(isinstance(each, Modelled) for each in hosts):
        crates.fetch(["cargo"])


def _invite(args: argparse.Namespace, suite: suites.Suite, ready: list[Platform]) -> None:
    """The user's code may be for one architecture alone, but must build for some platform."""
    hosts = _hosts(args, suite, ready)
    for host in hosts:
        host.invite(args.peers, suite.implementations)
    parties = [host.party for host in hosts if not isinstance(host, Wasm) and host.party]
    for own in suite.implementations:
        if parties and all(own.id in party.unbuilt for party in parties):
            raise UsageError(parties[0].unbuilt[own.id])


def _platforms(args: argparse.Namespace, suite: suites.Suite) -> list[Platform]:
    builds = _builds(args, suite)
    wanted = registry.create(args.platform or ["native"], *builds)
    for platform in wanted:
        if not platform.measures:
            choices = ", ".join(name for name, kind in registry.PLATFORMS.items() if kind.measures)
            raise UsageError(f"{platform.name} is for `check` only; choose from {choices}")
    if args.counter and all(platform.name in registry.MODEL_NAMES for platform in wanted):
        raise UsageError("--counter has no effect on a model; add --platform native")
    _expect_peers(args, suite, wanted)
    with_models = not args.platform and not packages.is_arm_board()
    ready = registry.prepare(
        wanted, registry.create(registry.MODEL_NAMES, *builds) if with_models else ()
    )
    _invite(args, suite, ready)
    return ready


def _untimed(platform: Platform, tasks: list[Task]) -> str | None:
    """A back end that is no default for want of figures, and yet may be the fastest here."""
    offered, chosen = ({t.id.split("/")[1] for t in ts} for ts in (platform.catalogue.tasks, tasks))
    return "avx512" if "avx2" in chosen and "avx512" in offered - chosen else None


def _plan(args: argparse.Namespace, suite: suites.Suite, sampling: Sampling) -> list[Plan]:
    platforms = _platforms(args, suite)
    catalogues = [platform.catalogue for platform in platforms]
    chosen = suites.parse_multipliers(args.multiplier, catalogues)
    selections = suites.narrow(suite, catalogues, chosen, args.only)
    peers = {task for each in catalogues for task in each.peers}
    if args.peers and not any(peers.intersection(tasks) for tasks in selections):
        raise UsageError(
            "--peers: no peer is selected; peers have only keygen, encaps and decaps, "
            "and --only must match them too, as 'SET/peer-*' does"
        )
    if not any(selections):
        names = ", ".join(dict.fromkeys(platform.name for platform in platforms))
        raise UsageError(f"nothing in the suite {args.suite} runs on {names}; try `schemes`")
    plans: list[Plan] = []
    for platform, tasks in zip(platforms, selections, strict=True):
        if not tasks:
            ui.note(f"Nothing selected runs on {platform.name}.")
            continue
        run = platform.start(sampling)
        if any((p.run.platform, p.run.build.name) == (run.platform, run.build.name) for p in plans):
            raise UsageError(f"{args.suite}: two of its builds are both {run.build.name}")
        if args.label and run.origin == "measured":
            run.machine = args.label
        slow = {task: why for task in tasks if suite.hurried and (why := platform.too_slow(task))}
        missing = platform.missing([task for task in tasks if task not in slow])
        for reason in dict.fromkeys(missing.values()):
            ui.warn(f"skipping a peer on {platform.name}: {reason}")
        left = missing | slow
        run.skipped = [Skipped(id=t.id, operation=t.operation, reason=left[t]) for t in left]
        if suite.hurried and (untimed := _untimed(platform, tasks)):
            run.warnings.append(f"this CPU also runs {untimed}; the suite `schemes` times it")
        plans.append(Plan(platform, run, [task for task in tasks if task not in left]))
    if not any(plan.tasks for plan in plans):
        raise UsageError(f"all that is selected was skipped: {plans[0].run.skipped[0].reason}")
    return plans


def run(args: argparse.Namespace) -> int:
    suite = _suite(args.suite)
    if args.counter is not None and args.counter not in COUNTERS:
        raise unknown("counter", args.counter, COUNTERS)
    sampling = Sampling(
        args.counter, args.coins, args.sudo, shares=suite.shares, seconds=suite.seconds
    )
    OutputFolder.verify(args.out)
    plans = _plan(args, suite, sampling)

    sets = {name: info for plan in plans for name, info in plan.platform.catalogue.sets.items()}
    failed = False
    with OutputFolder(args.out, Path(args.suite).name, sets) as folder:
        for plan in plans:
            folder.results.runs.append(plan.run)
            plan.platform.measure(plan.run, plan.tasks, sampling, folder.save)
            folder.save()
            print(summary(folder.results, plan.run), end="\n\n", flush=True)
            failed |= sum(bool(row.samples) for row in plan.run.rows) < len(plan.tasks)
        folder.results.complete = True
    print(f"Report: {folder.path / 'report.html'}")
    return int(failed)
