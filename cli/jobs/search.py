"""Times recipes in small batches, the most promising first, and remembers what it found."""

import hashlib
import json
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field, TypeAdapter

from kemrank.cli import ui
from kemrank.cli.catalogue import main_tasks
from kemrank.cli.measure.outdir import new_results
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import Platform
from kemrank.cli.setup import paths
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.manifest.turns import in_turn
from kemrank.reports import files
from kemrank.reports.series import Series, from_run, group

BATCH = 6
SAMPLING = Sampling(processes=5, rounds=5)
_SCORES = TypeAdapter(dict[str, Annotated[float, Field(gt=0, allow_inf_nan=False)]])


@dataclass(frozen=True)
class Subject:
    """One ring on one back end."""

    default: Id
    """That of the set which stands for the ring. Each batch times it too, as the yardstick."""
    candidates: list[Id]


def subject(platform: Platform, ids: Sequence[Id]) -> Subject:
    """For the multipliers of one set and back end, whose default comes first."""
    contents, first = platform.contents, ids[0]
    ring, backend = contents.library.sets[first.set].ring, contents.library.backends[first.backend]
    lists = []
    for strategy in filter(None, (contents.library.strategies.get(i.multiplier) for i in ids)):
        own = contents.recipe_of(strategy, ring, backend)
        recipes = strategy.proposals(ring, backend, contents.options)
        lists.append([strategy.following(each).multiplier for each in recipes if each != own])
    return Subject(first, [Id.of(first.set, first.backend, each) for each in in_turn(lists)])


def built_with(platform: Platform, words: Iterable[str]) -> Platform:
    """The same platform, with more words for Meson's option `recipes`."""
    recipes = (*platform.options.recipes, *words)
    (other,) = registry.create([platform.name], replace(platform.options, recipes=recipes))
    return other


def race(platform: Platform, ids: Sequence[Id], sampling: Sampling) -> Series:
    """Checks and times their main tasks, which must have been prepared, and warns of troubles."""
    run = platform.start(sampling)
    platform.measure(run, main_tasks(ids), sampling, lambda: None)
    series = from_run(new_results("tune", platform.catalogue.sets), run)
    for name, problem in {problem.id: problem for problem in series.problems}.items():
        ui.warn(f"{name} {problem.operation} {problem.status}: {problem.reason}")
    return series


def any_failed(series: Series) -> bool:
    return any(problem.status == "failed" for problem in series.problems)


class Search:
    def __init__(self, platform: Platform, machine: str) -> None:
        self.platform = platform
        where = (platform.name, machine, platform.build_name(), platform.contents.options)
        digest = hashlib.sha256(repr(where).encode())
        for path in paths.package_files().values():
            digest.update(path.read_bytes())
        self.file = paths.cache() / "searches" / f"{digest.hexdigest()}.json"
        self.file.parent.mkdir(exist_ok=True)
        self.scores: dict[str, float] = {}
        """By "YARDSTICK CANDIDATE", the ratio of their exchanges."""
        with suppress(OSError, ValueError):
            self.scores = _SCORES.validate_json(self.file.read_bytes())
        self.failed = False
        """Whether any recipe failed its check."""
        self._skipped: set[Id] = set()

    def ranking(self, ring: Subject) -> list[tuple[float, Id]]:
        scored = ((self.scores.get(f"{ring.default} {each}"), each) for each in ring.candidates)
        return sorted((score, each) for score, each in scored if score)

    def _untried(self, ring: Subject) -> list[Id]:
        left = (each for each in ring.candidates if f"{ring.default} {each}" not in self.scores)
        return [each for each in left if each not in self._skipped]

    def run(self, rings: Sequence[Subject], seconds: float) -> None:
        """The ring with the fewest recipes timed goes next."""
        end = time.monotonic() + seconds
        while time.monotonic() < end and (unfinished := list(filter(self._untried, rings))):
            ring = min(unfinished, key=lambda each: len(self.ranking(each)))
            self._try(ring, self._untried(ring)[:BATCH])
            if ranking := self.ranking(ring):
                (score, best), left = ranking[0], max(end - time.monotonic(), 0)
                ui.note(
                    f"{best.set}: {len(ranking)} of {len(ring.candidates)} recipes timed, "
                    f"{left:.0f} s left; {best.multiplier} takes {score:.3f} "
                    f"of {ring.default.multiplier}'s time"
                )

    def _try(self, ring: Subject, batch: list[Id]) -> None:
        platform = built_with(self.platform, (f"{each.set}={each.multiplier}" for each in batch))
        try:
            platform.prepare(main_tasks([ring.default, *batch]))
        except UsageError as error:
            platform.prepare(main_tasks([ring.default]))  # If this fails, no recipe is to blame.
            if len(batch) > 1:
                for each in batch:
                    self._try(ring, [each])
                return
            ui.warn(f"leaving out {batch[0]}: {error}")
            self._skipped.update(batch)  # A later search tries again: the cause may pass.
        else:
            self._time(platform, ring, batch)
        files.write(self.file, json.dumps(self.scores))

    def _time(self, platform: Platform, ring: Subject, batch: list[Id]) -> None:
        series = race(platform, [ring.default, *batch], SAMPLING)
        troubles = {problem.id for problem in series.problems}
        self.failed |= any_failed(series)
        if ring.default in troubles:
            raise UsageError(f"there is no figure for {ring.default} to hold recipes against")
        rows = group(series.entries, lambda entry: entry.id)
        totals = {name: sum(entry.figure.value for entry in each) for name, each in rows.items()}
        self._skipped.update(troubles)
        for each in batch:
            if each not in troubles:
                self.scores[f"{ring.default} {each}"] = totals[each] / totals[ring.default]
