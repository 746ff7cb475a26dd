"""The `tune` command: races back ends, recipes and lanes in turn, and writes tuning.toml."""

import argparse
import math
from collections.abc import Mapping, Sequence

from kemrank.cli import ui
from kemrank.cli.catalogue import main_tasks
from kemrank.cli.jobs import options, request, runner, search, winners
from kemrank.cli.jobs.emitter import Emitter
from kemrank.cli.measure.outdir import OutputFolder
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import Platform
from kemrank.cli.selection.multipliers import MOST_RECIPES
from kemrank.cli.selection.suites import families_of
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.manifest import tuning
from kemrank.manifest.turns import in_turn
from kemrank.reports import files, patterns
from kemrank.reports.series import from_run, group

FILE = "tuning.toml"
FINALISTS = 2
"""For each ring and strategy."""


def _selected(platform: Platform, only: Sequence[str], ring: str) -> dict[str, list[Id]]:
    """By set, with the default first."""
    catalogue = platform.catalogue
    runnable = [e.id for e in catalogue.implementations if e.runnable and ring in ("", e.set)]
    return group(patterns.select(only, runnable, families_of([catalogue])), lambda each: each.set)


def _backends(
    platform: Platform, selected: Mapping[str, Sequence[Id]]
) -> tuple[dict[str, str], tuning.Tuning, bool]:
    """Races rival back ends where both are selected. It gives each set's back end, the choices that
    make those the defaults, and whether any failed its check."""
    fields: dict[tuning.Key, dict[str, Id]] = {}
    for name, ids in selected.items():
        firsts = {backend: its[0] for backend, its in group(ids, lambda i: i.backend).items()}
        for each in platform.contents.challengers:
            answers = {each.name: tuning.YES, each.rival: tuning.NO}
            field = {answers[backend]: firsts[backend] for backend in firsts if backend in answers}
            if len(field) == len(answers):
                fields[tuning.Key(tuning.PREFERRED, each.name, name)] = field
    best = {name: ids[0].backend for name, ids in selected.items()}
    found, failed = _race(platform, fields)
    return best | {key.subject: fields[key][found[key]].backend for key in found}, found, failed


def _race(
    platform: Platform, fields: Mapping[tuning.Key, Mapping[str, Id]]
) -> tuple[tuning.Tuning, bool]:
    """Settles all the keys in one program. It also tells whether any row failed its check."""
    ids = [each for field in fields.values() for each in field.values()]
    if not ids:
        return {}, False
    platform.prepare(main_tasks(ids))
    series = search.race(platform, ids, Sampling())
    judge = winners.Judge(series)
    found: tuning.Tuning = {}
    for key, field in fields.items():
        found |= judge.choose(key, field)
    return found, search.any_failed(series)


def _field(ids: Sequence[Id], backend: str, ring: str) -> list[Id]:
    """The multipliers of one set that are worth tuning on that back end, the default first."""
    first, *others = (each for each in ids if each.backend == backend)
    return [first, *(each for each in others if ring or each.multiplier != "schoolbook")]


def _finalists(found: search.Search, rings: Sequence[search.Subject]) -> list[list[Id]]:
    """For each ring, the best recipes of each strategy, as far as one run has room."""
    ranked = [
        group((each for _, each in found.ranking(ring)), lambda i: i.multiplier.partition(":")[0])
        for ring in rings
    ]
    lists = ([i.multiplier for i in best[:FINALISTS]] for ring in ranked for best in ring.values())
    admitted = in_turn(lists)[:MOST_RECIPES]
    return [
        [each for best in ring.values() for each in best[:FINALISTS] if each.multiplier in admitted]
        for ring in ranked
    ]


def _lanes(platform: Platform, choices: tuning.Tuning) -> tuple[tuning.Tuning, bool]:
    """Races each tuned set's lanes in one program. It also tells whether any failed its check."""
    words = tuning.words(choices)
    fields: dict[tuning.Key, dict[str, Id]] = {}
    rivals: list[str] = []
    for entry in search.built_with(platform, words).contents.implementations:
        key = tuning.Key(tuning.DEFAULTS, entry.backend.name, entry.set.name)
        if entry.lanes and choices.get(key) == entry.multiplier:
            others = {x: Id(f"{entry.id}@{x}") for x in entry.backend.lanes if x != entry.lanes}
            fields[key._replace(table=tuning.LANES)] = {entry.lanes: Id(entry.id)} | others
            rivals += [f"{each.set}={each.multiplier}" for each in others.values()]
    return _race(search.built_with(platform, [*words, *rivals]), fields)


def _final(args: argparse.Namespace, ids: Sequence[Id], ring: str) -> argparse.Namespace:
    """The arguments of the `run` that races these."""
    choices = {
        "suite": "multipliers" if ring else "schemes",
        "platform": [args.platform],
        "only": list(ids),
        "multiplier": [f"{each.set}={each.multiplier}" for each in ids],
    }
    return argparse.Namespace(**request.defaults() | vars(args) | choices)


def tune(args: argparse.Namespace) -> int:
    if not 0 <= args.seconds < math.inf:
        raise UsageError(f"--seconds must be 0 or more, not {args.seconds:g}")
    OutputFolder.verify(args.out, FILE)
    registry.expect([args.platform], lambda k: k.measures and k.follows_recipes, "cannot be tuned")
    ring, build = options.ring_and_build(args, [args.platform])
    (platform,) = registry.prepare(registry.create([args.platform], build))
    selected, sets = _selected(platform, args.only, ring), platform.contents.library.sets
    emitter = Emitter(args.emit, platform, selected) if args.emit else None

    backends, preferred, wrong_backend = _backends(platform, selected)
    fields = [_field(ids, backends[name], ring) for name, ids in selected.items()]
    by_ring = group(fields, lambda ids: (sets[ids[0].set].ring.name, ids[0].backend))
    rings = [search.subject(platform, members[0]) for members in by_ring.values()]
    found = search.Search(platform, platform.machine_name())
    try:
        found.run(rings, args.seconds)
    except KeyboardInterrupt:
        ui.note("The recipes that were timed are kept; the same command goes on from there.")
        raise
    ids = [
        each
        for best, members in zip(_finalists(found, rings), by_ring.values(), strict=True)
        for field in members
        for each in (*field, *(Id.of(field[0].set, r.backend, r.multiplier) for r in best))
    ]
    folder, failed = runner.measure(_final(args, ids, ring))

    (run,) = folder.results.runs
    judge = winners.Judge(from_run(folder.results, run))
    choices: tuning.Tuning = {}
    for members in by_ring.values():
        choices |= winners.of_ring(judge, platform.contents, members)
    if choices:
        timed = sum(len(found.ranking(each)) for each in rings)
        remarks = [
            f"From `kemrank tune` on {run.machine}, with {run.build.name}.",
            f"It timed {timed} recipes, and kept each earlier choice that none clearly beat.",
        ]
        kept = preferred | choices
        files.write(folder.path / FILE, tuning.text(remarks, kept))  # In case of Ctrl-C.
        lanes, wrong = _lanes(platform, choices)
        failed |= wrong
        files.write(folder.path / FILE, tuning.text(remarks, kept | lanes))
        print(f"Tuning: {folder.path / FILE}")
        if emitter:
            failed |= emitter.emit(choices, run)
    print(f"Report: {folder.path / 'report.html'}")
    return int(failed or found.failed or wrong_backend)
