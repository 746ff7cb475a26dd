"""The rows that stand for each set in the tables of Nguyen and Gaj's talk, theirs and ours."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from kemrank.reports import nguyen_gaj as talk
from kemrank.reports.rank import pairing
from kemrank.reports.rank.ranking import REF, Place, by_speed, rank, tier_of
from kemrank.reports.series import Entry, Series, group

Key = tuple[str, str]
"""A set and an operation."""


@dataclass
class Lineup:
    """At most one row per set and operation, all of one run."""

    name: str
    series: Series
    rows: dict[Key, Entry]

    @cached_property
    def rankings(self) -> dict[tuple[int | None, str], list[Place]]:
        """By level and operation."""
        kems = [entry for entry in self.rows.values() if entry.kind == "kem"]
        fields = group(kems, lambda entry: (self.series.schemes[entry.set].level, entry.operation))
        order = sorted(fields, key=lambda key: (key[0] or 0, talk.OPERATIONS.index(key[1])))
        return {key: rank(self.series, fields[key]) for key in order}

    @cached_property
    def places(self) -> dict[Key, Place]:
        ranked = (place for places in self.rankings.values() for place in places)
        return {(place.entry.set, place.entry.operation): place for place in ranked}

    def within(self, keys: Collection[Key]) -> "Lineup":
        rows = {key: entry for key, entry in self.rows.items() if key in keys}
        return Lineup(self.name, self.series, rows)


def pick(name: str, series: Series, wanted: Callable[[Entry], bool]) -> Lineup:
    """The fastest of the wanted rows, among those that the talk has."""
    operations = (*talk.OPERATIONS, *talk.PRODUCTS, *talk.SHAKES.values())
    rows = [
        entry
        for entry in series.entries
        if entry.operation in operations
        and (entry.set in talk.METHODS or entry.kind == "keccak")
        and tier_of(entry)
        and wanted(entry)
    ]
    rivals = group(rows, lambda entry: (entry.set, entry.operation))
    return Lineup(name, series, {key: by_speed(each)[0] for key, each in rivals.items()})


def baseline(name: str, series: Series) -> Lineup:
    """Portable C, and only with each submission's own multiplier."""

    def wanted(entry: Entry) -> bool:
        scheme = series.schemes.get(entry.set)
        submitted = scheme.submitted_multiplier if scheme else ""
        return entry.backend == REF and entry.multiplier in ("", submitted)

    return pick(name, series, wanted)


def tuned(name: str, series: Series, multiplier: str | None = None) -> Lineup:
    """The fastest vector code, or that with one multiplier."""
    return pick(name, series, lambda e: e.backend != REF and multiplier in (None, e.multiplier))


def on_backend(series: Series, backend: str, name: str = "") -> Lineup:
    return pick(name or backend, series, lambda entry: entry.backend == backend)


def their_method(name: str, series: Series) -> Lineup:
    """Our code with their choice of multiplier."""
    return pick(
        name, series, lambda e: e.backend != REF and e.multiplier == talk.METHODS.get(e.set)
    )


def as_ranked(name: str, theirs: Series) -> Lineup:
    """Their NEON rows. For Saber, the slides rank the NTT on the A72 and Toom-Cook on the M1."""
    saber = "ntt" if pairing.core_of(theirs) == "a72" else "toom"

    def wanted(entry: Entry) -> bool:
        is_saber = theirs.schemes[entry.set].family == "saber"
        return entry.backend != REF and (not is_saber or entry.multiplier == saber)

    return pick(name, theirs, wanted)


def having(runs: Sequence[Series], backend: str) -> list[Series]:
    """Those with a row on a back end whose name starts so."""
    return [run for run in runs if any(e.backend.startswith(backend) for e in run.entries)]


def partners(theirs: Series, ours: Sequence[Series], all_theirs: Sequence[Series]) -> list[Series]:
    """Our NEON runs of that core, and those of cores that the talk lacks."""
    others = {pairing.core_of(each) for each in all_theirs} - {pairing.core_of(theirs)}
    return [run for run in having(ours, "neon") if pairing.core_of(run) not in others]
