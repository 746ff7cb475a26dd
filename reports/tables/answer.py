"""The table that a report opens with: the fastest set of each platform and level."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kemrank.reports import sets
from kemrank.reports.rank import notes, pairing
from kemrank.reports.rank.coins import upsets
from kemrank.reports.rank.ranking import EXCHANGE, REF, Place, Standings
from kemrank.reports.series import Entry, Series
from kemrank.reports.tables import across, coins, footnotes
from kemrank.reports.tables.rankings import EXCHANGE_NOTE, TIE_NOTE, TIER, TIER_TITLES
from kemrank.reports.tables.styles import count, figure, short
from kemrank.reports.tables.table import Column, Line, Table

NAME = "answer"
TITLE = "The fastest at each security level"
OPERATIONS = (EXCHANGE, "encaps", "decaps", "keygen")
"""In the order in which one is chosen to stand for a run."""
COIN_MARK = "*"
STANDARD = "ML-KEM (FIPS 203) is the standard"
PLATFORM = Column("platform", only="display")
RUN = Column("run", count, only="csv")


class Podium(NamedTuple):
    """The top of one ranking."""

    winners: list[Place]
    standard: Place | None
    """The standard's place, if it is ranked and no winner."""
    upset: str
    """Who wins under the other rule for coins, if that is someone else."""
    is_walkover: bool
    """Whether the run has no other set at this level."""

    @property
    def places(self) -> list[Place]:
        return [*self.winners, *filter(None, [self.standard])]


class Outcome(NamedTuple):
    """A run's answer for one operation."""

    series: Series
    name: str
    operation: str
    tier: str
    podiums: dict[int, Podium]
    """By level."""

    @property
    def what(self) -> str:
        return self.operation + f", {TIER_TITLES['ref']}" * (self.tier == "ref")

    @property
    def is_doubtful(self) -> bool:
        """Whether the run has a warning, or lacks a row that might have won."""
        return bool(self.series.warnings) or any(
            each.status == "failed" or self.tier == "ref" or each.id.backend != REF
            for each in self.series.problems
        )


def is_standard(name: str) -> bool:
    return name in sets.KNOWN and name.startswith("ml-kem")


def outcomes(
    runs: Sequence[Standings], operation: str | None = None, *, brief: bool = False
) -> list[Outcome]:
    """Of the runs that rank the operation. Without one, all take the same if they can."""
    names = [_name(run.series, brief) for run in runs]
    alike, fullest = Counter(names), [_fullest(run) for run in runs]
    common = [each for each in OPERATIONS if all(each in its for its in fullest if its)]
    found = []
    for run, name, its in zip(runs, names, fullest, strict=True):
        chosen = operation or [*common, *its, ""][0]
        ranked = {level: places for (level, each), places in _ranked(run) if each == chosen}
        if not ranked:
            continue
        unseated = {key: coins.sentence(run.series, each) for key, each in upsets(run).items()}
        podiums = {
            level: _podium(places, unseated.get((level, chosen), ""))
            for level, places in ranked.items()
        }
        name = f"run {run.series.number}: " * (alike[name] > 1) + name
        found.append(Outcome(run.series, name, chosen, run.tiers[0], podiums))
    return found


def _ranked(run: Standings) -> Iterator[tuple[tuple[int, str], list[Place]]]:
    for (tier, level, operation), places in run.rankings.items():
        if level and tier == run.tiers[0]:
            yield (level, operation), places


def _fullest(run: Standings) -> list[str]:
    """The operations in which the most sets are ranked."""
    entered = Counter(operation for (_, operation), places in _ranked(run) for _ in places)
    return [each for each in OPERATIONS if 0 < entered[each] == max(entered.values(), default=0)]


def _name(series: Series, brief: bool) -> str:
    is_model = series.platform.startswith(pairing.MODEL_PREFIX)
    return across.tag(series) if brief or is_model else across.title(series)


def _podium(places: list[Place], upset: str) -> Podium:
    behind = (each for each in places if each.rank != 1 and is_standard(each.entry.set))
    winners = [each for each in places if each.rank == 1]
    return Podium(winners, next(behind, None), upset, len(places) == 1)


def levels(found: Sequence[Outcome]) -> list[int]:
    return sorted({level for outcome in found for level in outcome.podiums})


def coin_notes(found: Sequence[Outcome]) -> list[str]:
    return [
        f"{COIN_MARK} {outcome.name}, level {level}: {podium.upset}"
        for outcome in found
        for level, podium in outcome.podiums.items()
        if podium.upset
    ]


def standard_note(found: Sequence[Outcome]) -> str:
    if any(is_standard(entry.set) for entry in _entries(found)):
        return f"{STANDARD}. Where it is not among the fastest, it follows in brackets."
    return f"{STANDARD}, and is not ranked here."


def caveats(found: Sequence[Outcome]) -> list[str]:
    """What holds for every line. A run's own tables say the rest."""
    said = [
        note
        for outcome in found
        for note in notes.unequal_work(outcome.series, {e.set for e in _entries([outcome])})
    ]
    if len({outcome.series.coins for outcome in found}) > 1:
        said = [note for note in said if note not in notes.COIN_RULES.values()]
        said.insert(0, "The runs may differ in timing the coins. Leaving them out favours NTRU.")
    podiums = [podium for outcome in found for podium in outcome.podiums.values()]
    if any(podium.is_walkover for podium in podiums):
        said.append("Some sets here had no rival at their level in their run.")
    tied = any(podium.winners[1:] for podium in podiums)
    summed = any(outcome.operation == EXCHANGE for outcome in found)
    return [*[TIE_NOTE] * tied, *[EXCHANGE_NOTE] * summed, *dict.fromkeys(said)]


def _entries(found: Sequence[Outcome]) -> Iterator[Entry]:
    for outcome in found:
        for podium in outcome.podiums.values():
            yield from (place.entry for place in podium.places)


def table(runs: Sequence[Standings], *, brief: bool = False) -> Table:
    """Brief leaves out the machines and the caveats, for a terminal that gives them as well."""
    found = outcomes(runs, brief=brief)
    kinds, shown = {outcome.what for outcome in found}, levels(found)
    lines = [line for outcome in found for line in _lines(outcome, shown, len(kinds) > 1)]
    remarks = [standard_note(found), *coin_notes(found)]
    if brief:
        remarks.append("An exchange is keygen + encaps + decaps, and = is a tie.")
    else:
        remarks += caveats(found)
    if warned := [outcome.name for outcome in found if outcome.is_doubtful]:
        remarks.append(f"Mind the warnings of {'; '.join(warned)}.")
    title = f"{TITLE}: {kinds.pop()}" if len(kinds) == 1 else TITLE
    return Table(title, lines, None, remarks, RUN)


def _lines(outcome: Outcome, shown: list[int], names_operation: bool) -> Iterator[Line]:
    """One for the fastest sets, and more for those that follow them."""
    series = outcome.series
    about: Line = {RUN: series.number, TIER: outcome.tier}
    for key in ("platform", "machine", "build", "unit", "origin", "source"):
        about[Column(key, only="csv")] = getattr(series, key)
    about[Column("operation", only="csv")] = outcome.operation
    heading: Line = {PLATFORM: outcome.name, Column("unit", only="display"): series.measure}
    if names_operation:
        heading[Column("operation", only="display")] = outcome.what
    for depth in range(max(len(podium.places) for podium in outcome.podiums.values())):
        line = about | (dict.fromkeys(heading) if depth else heading)
        entries = {}
        for level in shown:
            line[column := Column(f"level {level}", only="display")] = None
            if (podium := outcome.podiums.get(level)) and podium.places[depth:]:
                entry, rank, _ = podium.places[depth]
                entries[entry.set] = entry
                line |= {
                    column: _cell(podium, depth),
                    Column("id", None, column.label, "csv"): entry.id,
                    Column("rank", count, column.label, "csv"): rank,
                    Column("figure", figure, column.label, "csv"): entry.figure.value,
                    Column("coins", None, column.label, "csv"): podium.upset,
                }
        yield line | footnotes.of(entries)


def _cell(podium: Podium, depth: int) -> str:
    entry, rank, _ = podium.places[depth]
    text = f"{entry.set} {short(entry.figure.value)}"
    if rank != 1:
        return f"({text})"
    return "= " * (depth > 0) + text + f" {COIN_MARK}" * bool(podium.upset and not depth)
