"""Decides what `run` measures on each platform. It refuses mistakes before any long build."""

import argparse
from dataclasses import dataclass, replace
from pathlib import Path

from kemrank.cli import ui
from kemrank.cli.builds.toolchain import BuildOptions
from kemrank.cli.catalogue import Task
from kemrank.cli.jobs import options, run_options
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.peers import names as peer_names
from kemrank.cli.peers import x25519
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import Platform
from kemrank.cli.selection import multipliers, refusals, rings, suite_file, suites
from kemrank.cli.selection.suites import Suite
from kemrank.cli.setup import packages
from kemrank.errors import UsageError, unknown
from kemrank.manifest import tuning
from kemrank.manifest.ring import names_a_ring
from kemrank.reports import limits
from kemrank.reports.results import PEER_PREFIX

NO_X25519 = "only native and model:* have X25519 and its hybrids; on a board, run kemrank itself"


@dataclass(frozen=True)
class Plan:
    platform: Platform
    tasks: list[Task]
    too_slow: dict[Task, str]
    """Selected tasks that the suite leaves out here, with the reasons."""
    warnings: list[str]


def find_suite(name: str, text: str | None = None) -> Suite:
    """`text` is that of its file, if that has been read."""
    if text is not None or run_options.is_suite_file(name):
        return suite_file.load(Path(name), text)
    if name in suites.SUITES:
        return suites.SUITES[name]
    raise unknown("suite", name, [*suites.SUITES, "or a TOML file"])


def _builds(args: argparse.Namespace, suite: Suite, recipes: tuple[str, ...]) -> list[BuildOptions]:
    given = replace(options.build_options(args), recipes=recipes)
    if suite.builds and (args.cc or args.cflags):
        raise UsageError(f"{args.suite} names its own builds, so leave out --cc and --cflags")
    return [replace(given, cc=build.cc, cflags=build.cflags) for build in suite.builds] or [given]


def _peers(args: argparse.Namespace, suite: Suite) -> list[str]:
    """The names of the public peers that are invited."""
    if args.peers is None:
        return []
    taken = {each.name for each in suite.implementations}.intersection(peer_names.CRATES)
    if both := taken.intersection(args.peers):
        raise UsageError(f"--peers {min(both)}: the suite's own code has that name; rename it")
    return [name for name in args.peers or peer_names.ALL if name not in taken]


def _takes_guests(platform: Platform, args: argparse.Namespace, suite: Suite) -> bool:
    own = bool(suite.implementations) and platform.runs_own_code
    return own or (args.peers is not None and platform.runs_public_peers)


def _expect_peers(args: argparse.Namespace, suite: Suite, wanted: list[Platform]) -> None:
    """Says which platforms will run no peers, and fetches those of the others."""
    peers = _peers(args, suite)
    if not peers and not suite.implementations:
        return
    hosts = [each for each in wanted if _takes_guests(each, args, suite)]
    if suite.implementations and not all(each.runs_own_code for each in hosts):
        ui.warn("only the platforms native and model:* can run a suite's own implementations")
    if others := ", ".join(dict.fromkeys(each.name for each in wanted if each not in hosts)):
        what = "--peers" if peers else "a suite's own implementations"
        able = "model:*, native and wasm:*" if peers else "model:* and native"
        limit = f"only the platforms {able} can run {what}, not {others}"
        if not hosts:
            raise UsageError(f"{limit}; for a board, run kemrank on the board itself")
        ui.warn(limit)
    for host in hosts if peers else ():
        host.fetch_peers(peers)


def _invite(args: argparse.Namespace, suite: Suite, platforms: list[Platform]) -> None:
    """The user's code may be for one architecture alone, but must build for some platform."""
    for platform in platforms:
        with_x25519 = suite.x25519 and platform.has_x25519
        if with_x25519:
            platform.catalogue = x25519.added_to(platform.catalogue)
        if with_x25519 or _takes_guests(platform, args, suite):
            platform.invite(_peers(args, suite), suite.implementations)
    hosts = [each for each in platforms if each.runs_own_code]
    for own in suite.implementations:
        if hosts and all(host.refusal(own) for host in hosts):
            raise UsageError(hosts[0].refusal(own))


def _expect_raced(named: list[str], raced: set[Task]) -> None:
    """`raced` are the selected tasks of public peers."""
    backends = {task.id.backend for task in raced}
    idle = ", ".join(name for name in named if PEER_PREFIX + name not in backends)
    absent = f"--peers: nothing selected runs {idle}; docs/peers.md has their sets and platforms"
    if not raced:
        raise UsageError(
            absent
            if idle
            else "--peers: no peer is selected; peers have only keygen, encaps and decaps, "
            "a few have prepared keys, and --only must match them too, as 'SET/peer-*' does"
        )
    if idle:
        ui.warn(absent)


def _expect_size(runs: int, rows: int = 0) -> None:
    """Refuses to measure what `report` could not open."""
    try:
        limits.check_size("the results file", runs, rows)
    except limits.LimitError as error:
        raise UsageError(f"{error}; split the builds or platforms among several runs") from None


def _platforms(args: argparse.Namespace, suite: Suite, recipes: tuple[str, ...]) -> list[Platform]:
    builds = _builds(args, suite, recipes)
    registry.expect(args.platform, lambda kind: kind.measures, "is for `check` only")
    if recipes:
        registry.expect(
            args.platform, lambda kind: kind.follows_recipes, "takes no recipes or rings"
        )
    wanted = registry.create(args.platform or ["native"], *builds)
    _expect_size(len(wanted))
    if args.counter and not any(platform.has_counters for platform in wanted):
        raise UsageError("--counter has no effect on a model; add --platform native")
    _expect_peers(args, suite, wanted)
    with_models = not args.platform and not packages.is_arm_board()
    ready = registry.prepare(
        wanted, registry.create(registry.DEFAULT_MODELS, *builds) if with_models else ()
    )
    named = [(platform.name, platform.build_name()) for platform in ready]
    if twice := [build for name, build in named if named.count((name, build)) > 1]:
        raise UsageError(f"{args.suite}: two of its builds are both {twice[0]}")
    _invite(args, suite, ready)
    return ready


def _plan_for(platform: Platform, tasks: list[Task], suite: Suite) -> Plan:
    unserved = rings.unserved(platform.catalogue, tasks)
    if not suite.hurried:
        lacks_x25519 = suite.x25519 and not platform.has_x25519
        return Plan(platform, tasks, unserved, [NO_X25519] * lacks_x25519)
    slow = {task: why for task in tasks if (why := platform.too_slow(task))}
    return Plan(platform, [task for task in tasks if task not in slow], slow | unserved, [])


def plan(args: argparse.Namespace, suite: Suite, sampling: Sampling) -> list[Plan]:
    ring = rings.name_of(args)
    suite = rings.added_to(suite, ring)
    chosen = multipliers.parse([rings.scoped(each, ring) for each in args.multiplier])
    if strange := [scope for scope in chosen if names_a_ring(scope) and scope != ring]:
        raise UsageError(f"--multiplier names the ring {strange[0]:.60}; give it as --ring too")
    recipes = multipliers.recipes(suite.multipliers, chosen)
    tuned = multipliers.read_tuning(args.tuning, args.tuning_text) if args.tuning else {}
    platforms = _platforms(args, suite, (*rings.words(ring), *recipes, *tuning.words(tuned)))
    multipliers.expect_tuning(tuned, platforms)
    wishes = [refusals.Wishes(platform, recipes) for platform in platforms]
    catalogues = [each.catalogue for each in wishes]
    multipliers.verify(chosen, catalogues)
    wanted = suites.narrow(suite, catalogues, chosen, args.only)
    selections = refusals.settle(recipes, wishes, wanted)
    used = {task.id.multiplier for tasks in selections for task in tasks}
    for word in multipliers.recipes(chosen):
        if word.partition("=")[2] not in used:
            ui.warn(f"no selected row uses {word}; the suite `schemes` has it in every back end")
    if args.peers is not None:
        peers = {task for each in catalogues for task in each.peers}
        _expect_raced(args.peers, {task for tasks in selections for task in tasks} & peers)
    if not any(selections):
        names = ", ".join(dict.fromkeys(platform.name for platform in platforms))
        raise UsageError(f"nothing in the suite {args.suite} runs on {names}; try `schemes`")
    plans = []
    for platform, tasks in zip(platforms, selections, strict=True):
        if tasks:
            plans.append(_plan_for(platform, tasks, suite))
        else:
            ui.note(f"Nothing selected runs on {platform.name}.")
    if not any(each.tasks for each in plans):
        reason = next(iter(plans[0].too_slow.values()))
        raise UsageError(f"all that is selected was skipped: {reason}")
    _expect_size(len(plans), sum(len(each.tasks) + len(each.too_slow) for each in plans))
    for each in plans:
        each.platform.verify(sampling)
    return plans
