"""What prepared keys cost and save."""

from collections.abc import Iterator

from kemrank.reports.rank import frames, notes
from kemrank.reports.rank.ranking import Standings, by_speed, tier_of
from kemrank.reports.series import Entry, group
from kemrank.reports.tables import pivot, times
from kemrank.reports.tables.parts import IMPLEMENTATION
from kemrank.reports.tables.styles import ratio
from kemrank.reports.tables.table import SET, Column, Table

NOTE = (
    "`of plain` is a prepared call's time over that of the plain one, where both were timed. "
    "All its calls use one key, which is in the cache."
)


def _fastest(entries: list[Entry]) -> list[Entry]:
    """The rows of each peer, and of each implementation that is our fastest at using a key."""
    ours = [entry for entry in entries if tier_of(entry)]
    uses = [entry for entry in ours if entry.operation.endswith("-prepared")] or ours
    fields = group(uses, lambda entry: (entry.set, entry.operation)).values()
    kept = {by_speed(rivals)[0].id for rivals in fields}
    return [entry for entry in entries if entry.id in kept or not tier_of(entry)]


def costs(standings: Standings, *, brief: bool = False) -> Iterator[Table]:
    series = standings.series
    if not (entries := series.prepared):
        return
    plain = {(entry.id, f"{entry.operation}-prepared"): entry for entry in series.of_kind("kem")}
    entries = _fastest(entries) if brief else entries
    bases = (plain.get((entry.id, entry.operation)) for entry in entries)
    pairs = zip(entries, bases, strict=True)
    ratios = (series.ratio(entry, base) if base else None for entry, base in pairs)
    frame = frames.gathered(frames.with_ratios(frames.of_entries(entries), ratios), "set")

    time = {"figure": times.FIGURE}
    share = time | {"ratio": Column("of plain", ratio)}
    spread = pivot.under(["prepare-pk"], time) | pivot.under(["encaps-prepared"], share)
    spread |= pivot.under(["prepare-sk"], time) | pivot.under(["decaps-prepared"], share)
    lines = pivot.wide(frame, {"set": SET, "implementation": IMPLEMENTATION}, "operation", spread)
    remarks = [NOTE, *([] if brief else notes.peers(series, set(frame["set"])))]
    yield Table("Prepared keys", lines, series, remarks, SET)
