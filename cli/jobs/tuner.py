"""The `tune` command: searches each ring, races the finalists, and writes tuning.toml."""

import argparse
import math
from collections.abc import Iterator, Mapping, Sequence

from kemrank.cli import ui
from kemrank.cli.jobs import options, runner, search
from kemrank.cli.measure.outdir import OutputFolder
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import Platform
from kemrank.cli.selection.multipliers import MOST_RECIPES
from kemrank.cli.selection.suites import families_of
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.manifest import tuning
from kemrank.reports import files, patterns, stats
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import from_run, group

FILE = "tuning.toml"
FINALISTS = 3
"""For each ring."""


def _fields(platform: Platform, only: Sequence[str]) -> dict[str, list[Id]]:
    """For each selected set, the multipliers of its best selected back end, the default first."""
    catalogue = platform.catalogue
    runnable = [entry.id for entry in catalogue.implementations if entry.runnable]
    chosen = patterns.select(only, runnable, families_of([catalogue]))
    fields = {}
    for name, ids in group(chosen, lambda each: each.set).items():
        first, *others = (each for each in ids if each.backend == ids[0].backend)
        fields[name] = [first, *(each for each in others if each.multiplier != "schoolbook")]
    return fields


def _winners(standings: Standings, fields: Mapping[str, list[Id]]) -> Iterator[tuple[Id, float]]:
    """Each set's default, unless another's exchange is clearly faster, and their ratio."""
    series = standings.series
    rows = group(series.of_kind("kem"), lambda entry: entry.id)
    whole = {n: standings.exchange(r) for n, r in rows.items() if len(r) == len(KEM_OPERATIONS)}
    for name, (default, *_) in fields.items():
        rivals = [entry for each, entry in whole.items() if each.set == name]
        if default in whole:
            best = min(rivals, key=lambda entry: entry.figure.value)
            ratio = series.ratio(best, whole[default])
            yield (default, 1.0) if stats.tied(ratio, series.origin) else (best.id, ratio.value)


def _final(args: argparse.Namespace, ids: Sequence[Id]) -> argparse.Namespace:
    """The arguments of the `run` that races these."""
    choices = {
        "suite": "schemes",
        "platform": [args.platform],
        "only": list(ids),
        "multiplier": [f"{each.set}={each.multiplier}" for each in ids],
    }
    unused = {"counter": None, "label": None, "tuning": None, "sudo": False, "peers": False}
    return argparse.Namespace(**vars(args) | choices | unused | {"coins": "free"})


def tune(args: argparse.Namespace) -> int:
    if not 0 <= args.seconds < math.inf:
        raise UsageError(f"--seconds must be 0 or more, not {args.seconds:g}")
    OutputFolder.verify(args.out, FILE)
    registry.expect([args.platform], lambda k: k.measures and k.follows_recipes, "cannot be tuned")
    (platform,) = registry.prepare(registry.create([args.platform], options.build_options(args)))
    fields, sets = _fields(platform, args.only), platform.contents.library.sets
    by_ring = group(fields.values(), lambda ids: (sets[ids[0].set].ring.name, ids[0].backend))
    rings = [search.subject(platform, members[0]) for members in by_ring.values()]

    found = search.Search(platform, platform.machine_name())
    try:
        found.run(rings, args.seconds)
    except KeyboardInterrupt:
        ui.note("The recipes that were timed are kept; the same command goes on from there.")
        raise
    ids = []
    for ring, members in zip(rings, by_ring.values(), strict=True):
        best = found.ranking(ring)[: min(FINALISTS, MOST_RECIPES // len(rings))]
        for field in members:
            ids += [*field, *(Id.of(field[0].set, r.backend, r.multiplier) for _, r in best)]
    folder, failed = runner.measure(_final(args, ids))

    (run,) = folder.results.runs
    standings = Standings(from_run(folder.results, run))
    defaults: dict[str, dict[str, str]] = {}
    for winner, ratio in _winners(standings, fields):
        defaults.setdefault(winner.backend, {})[winner.set] = winner.multiplier
        gain = f"takes {ratio:.3f} of the time of {fields[winner.set][0].multiplier}"
        print(f"{winner} {gain if ratio < 1 else 'is chosen, as no rival is clearly faster'}.")
    for name, (default, *_) in fields.items():
        if name not in defaults.get(default.backend, ()):
            ui.warn(f"{name} is not tuned, since {default} has no figure")
    if defaults:
        remark = f"From `kemrank tune` on {run.machine}, with {run.build.name}."
        files.write(folder.path / FILE, tuning.text(remark, defaults))
        print(f"Tuning: {folder.path / FILE}")
    print(f"Report: {folder.path / 'report.html'}")
    return int(failed or found.failed)
