"""A model's figures against those of the core that it models."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from statistics import median
from typing import NamedTuple

from kemrank import cores
from kemrank.reports.rank import frames
from kemrank.reports.rank.pairing import MODEL_PREFIX, modelled_cores
from kemrank.reports.rank.ranking import Place, Standings, rank, tier_of
from kemrank.reports.series import Entry, Series
from kemrank.reports.stats import Estimate
from kemrank.reports.tables import footnotes
from kemrank.reports.tables.across import Ranks, legend, order, verdict
from kemrank.reports.tables.parts import lanes_of, with_lanes
from kemrank.reports.tables.rankings import TIER_TITLES
from kemrank.reports.tables.styles import change, count, figure
from kemrank.reports.tables.table import ID, OPERATION, Column, Line, Table


class Pair(NamedTuple):
    """Two runs, cut down to the rows that both have, in the same order."""

    hardware: Series
    model: Series
    caveats: list[str]

    @property
    def runs(self) -> Line:
        return {
            Column("measured run", only="csv"): self.hardware.number,
            Column("modelled run", only="csv"): self.model.number,
        }


def model_error(runs: Sequence[Standings]) -> Iterator[Table]:
    for hardware, model in product(_on_hardware(runs), _modelled(runs)):
        if not _misfit(hardware, model):
            pair = _pair(hardware, model)
            rankings = list(_rankings(pair))
            differing = [(name, a, b) for name, a, b in rankings if order(a) != order(b)]
            yield _errors(pair, f"{len(differing)} of {len(rankings)} rankings differ.")
            yield _differences(pair, differing)


def obstacle(runs: Sequence[Standings]) -> str:
    """Why the runs give no table."""
    if not (measured := _on_hardware(runs)):
        return "none of these runs was measured; add the results of `kemrank run` on the board"
    if not (models := _modelled(runs)):
        found = (name for name in cores.names() if any(_is(name, each) for each in measured))
        platform = MODEL_PREFIX + next(found, "CORE")
        return f"none of these runs is modelled; add those of `kemrank run --platform {platform}`"
    pairs = list(product(measured, models))
    nearest = next((pair for pair in pairs if _is(_core_name(pair[1]), pair[0])), pairs[0])
    return _misfit(*nearest)


def _on_hardware(runs: Sequence[Standings]) -> list[Series]:
    return [run.series for run in runs if run.series.unit in ("cycles", "ns")]


def _modelled(runs: Sequence[Standings]) -> list[Series]:
    return [run.series for run in runs if run.series.unit == "modelled-cycles"]


def _core_name(model: Series) -> str:
    return model.platform.removeprefix(MODEL_PREFIX)


def _is(name: str, hardware: Series) -> bool:
    return name in modelled_cores(hardware)


def _misfit(hardware: Series, model: Series) -> str:
    """Why the two cannot be compared, if they cannot."""
    run = f"run {hardware.number}"
    if not _is(_core_name(model), hardware):
        cpu = hardware.state.get("cpu") or hardware.name
        return (
            f"{run} is of {cpu}, not of the core that {model.platform} models; "
            "if its CPU went unrecognised, name the core with `run --label`"
        )
    if hardware.unit == "ns":
        return f"{run} is in nanoseconds, not cycles; `kemrank doctor` says how to count cycles"
    if not _pair(hardware, model).hardware.entries:
        return f"{run} and run {model.number} have no row in common; run the same suite in both"
    return ""


def _pair(hardware: Series, model: Series) -> Pair:
    other_coins = len({hardware.coins, model.coins} - {""}) > 1

    def comparable(entry: Entry) -> bool:
        """A paper's `neon` is its authors' code, and not ours."""
        draws_coins = entry.kind == "kem" and entry.operation.startswith(("keygen", "encaps"))
        return not (other_coins and draws_coins) and not (hardware.source and tier_of(entry))

    measured, modelled = (
        {(e.kind, e.id, e.operation): e for e in series.entries if comparable(e)}
        for series in (hardware, model)
    )
    shared = [key for key in modelled if key in measured]
    caveats = [
        f"Rows left out because only run {series.number} has them: {len(rows) - len(shared)}."
        for series, rows in ((hardware, measured), (model, modelled))
        if len(rows) > len(shared)
    ]
    if other_coins:
        caveats.append("The runs differ in --coins, so keygen and encaps are left out.")
    if hardware.build != model.build:
        caveats.append("The builds differ, so a part of the error is the compiler's.")
    if len({series.facts.get("kemrank") for series in (hardware, model)} - {None}) > 1:
        caveats.append("The runs are of different versions of kemrank, so their code may differ.")
    if any(tier_of(measured[key]) is None for key in shared):
        caveats.append("A peer may choose other code on the board than in the model.")
    if " + " in hardware.state.get("cpu", ""):
        caveats.append("The machine has several kinds of core; make sure which was measured.")
    return Pair(
        replace(hardware, entries=[measured[key] for key in shared]),
        replace(model, entries=[modelled[key] for key in shared]),
        caveats,
    )


def _errors(pair: Pair, about_rankings: str) -> Table:
    hardware, model = pair.hardware, pair.model
    lines, errors, kind = [], [], Column("kind")
    for real, modelled in zip(hardware.entries, model.entries, strict=True):
        errors.append(modelled.figure.value / real.figure.value - 1)
        line: Line = {
            kind: real.kind,
            ID: real.id,
            OPERATION: real.operation,
            Column(f"{hardware.origin} cycles", figure): real.figure.value,
            Column("modelled cycles", figure): modelled.figure.value,
            Column("error", change): errors[-1],
        }
        lines.append(pair.runs | line | footnotes.of({"": real}))
    summary = (
        f"Rows: {count(len(errors))}. Median error {change(median(errors))}, median absolute error "
        f"{median(map(abs, errors)):.1%}, range {change(min(errors))} to {change(max(errors))}. "
        "A negative error means that the model is too fast."
    )
    remarks = [summary, about_rankings, *pair.caveats, legend(hardware), legend(model)]
    title = f"Error of run {model.number} ({model.tag}) against run {hardware.number}"
    return Table(title, lines, None, remarks, kind)


def _rankings(pair: Pair) -> Iterator[tuple[str, Ranks, Ranks]]:
    measured, modelled = (dict(_rankings_of(series)) for series in (pair.hardware, pair.model))
    for name, ranking in measured.items():
        if len(ranking) > 1 and name in modelled:
            yield name, ranking, modelled[name]


def _rankings_of(series: Series) -> Iterator[tuple[str, Ranks]]:
    """The sets of each level, the implementations of each operation, and Keccak's lane counts."""

    def by(field: str, places: list[Place]) -> Ranks:
        return {getattr(place.entry, field): place.rank for place in places if place.rank}

    standings = Standings(series)
    for (tier, level, operation), places in standings.rankings.items():
        yield f"level {level} {operation}, {TIER_TITLES[tier]}", by("set", places)
    fields = frames.rivals(standings.frame, "kind", "set", "operation")
    for (_, name, operation), rivals in fields.items():
        yield f"{name} {operation}", by("implementation", rank(series, rivals))
    fields = frames.rivals(with_lanes(standings.of_kind("keccak")), "id", "function")
    for (name, function), rivals in fields.items():
        places = rank(series, list(map(_per_lane, rivals)))
        yield f"{name} {function}, per lane", by("operation", places)


def _per_lane(entry: Entry) -> Entry:
    lanes = lanes_of(entry)[1]
    each = Estimate(entry.figure.value / lanes)
    return replace(entry, operation=f"x{lanes}", figure=each, samples=entry.samples / lanes)


def _differences(pair: Pair, differing: list[tuple[str, Ranks, Ranks]]) -> Table:
    difference = Column("difference")
    lines: list[Line] = [
        pair.runs
        | {
            Column("ranking"): name,
            difference: verdict(modelled, measured),
            Column("modelled order"): order(modelled),
            Column(f"{pair.hardware.origin} order"): order(measured),
        }
        for name, measured, modelled in differing
    ]
    lines.sort(
        key=lambda line: ("new winner", "new order", "ties differ").index(str(line[difference]))
    )
    note = (
        "Only the rows in both runs are ranked here; < is faster than, = is a tie. "
        "Modelled rows tie under 5%, so hardware often settles a tie."
    )
    title = f"Rankings in which run {pair.hardware.number} contradicts run {pair.model.number}"
    return Table(title, lines, None, [note], difference)
