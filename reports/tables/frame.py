"""The rows of several runs as one frame, with the columns of results.csv."""

from collections.abc import Sequence

import pandas as pd

from kemrank.reports.rank import frames
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.series import Entry
from kemrank.reports.tables.table import Cell

COLUMNS = {
    **dict.fromkeys(("platform", "id", "scheme", "backend", "multiplier", "operation"), "string"),
    "unit": "string",
    **dict.fromkeys(("median", "ci_low", "ci_high"), "float64"),
    **dict.fromkeys(("level", "rank"), "Int64"),
    "ratio": "float64",
    **dict.fromkeys(("machine", "build", "counter", "origin", "kind", "tier"), "string"),
    **dict.fromkeys(("ratio_low", "ratio_high"), "float64"),
    "coins": "string",
    "coin_bytes": "Int64",
    **dict.fromkeys(("hashing", "multiplying"), "float64"),
    **dict.fromkeys(("stack_bytes", "code_bytes", "run"), "Int64"),
    **dict.fromkeys(("source", "warnings", "peer_version", "peer_notes"), "string"),
    **dict.fromkeys(("figure", "figure_low", "figure_high"), "float64"),
    **dict.fromkeys(("statistic", "notes"), "string"),
    **dict.fromkeys(("inverting", "sampling", "packing", "coin_time"), "float64"),
}
"""Names and types. Outside tools rely on the order as far as `origin`."""


def measurements(runs: Sequence[Standings]) -> pd.DataFrame:
    parts = [_of_run(run) for run in runs if run.series.entries] or [pd.DataFrame()]
    return pd.concat(parts, ignore_index=True).reindex(columns=list(COLUMNS)).astype(COLUMNS)


def _of_run(standings: Standings) -> pd.DataFrame:
    series = standings.series
    shared: dict[str, Cell] = {
        name: getattr(series, name) or None
        for name in ("platform", "unit", "machine", "build", "counter", "origin", "coins", "source")
    }
    shared |= {"run": series.number, "warnings": " ".join(series.warnings) or None}
    details = [shared | _details(standings, entry) for entry in series.entries]
    keys = ["kind", *frames.IMPLEMENTATION, "operation"]
    places = standings.places[[*keys, "tier", "rank", "ratio", "ratio_low", "ratio_high"]]
    frame = standings.frame.merge(places, how="left", on=keys)
    frame = frame.join(pd.DataFrame(details, dtype=object))
    frame["multiplier"] = frame["multiplier"].where(frame["multiplier"] != "", None)
    return frame.rename(columns={"set": "scheme"})


def _details(standings: Standings, entry: Entry) -> dict[str, Cell]:
    record: dict[str, Cell] = {"level": standings.level(entry.set)}
    record["statistic"] = "mean" if entry.is_mean else None
    record["notes"] = "; ".join(entry.notes) or None
    if entry.kind == "kem" and (info := standings.series.schemes[entry.set].info):
        coins = {"keygen": info.keygen_coin_bytes, "encaps": info.encaps_coin_bytes}
        record["coin_bytes"] = coins.get(entry.operation.removesuffix("-prepared"), 0)
    if row := entry.row:
        record |= {"stack_bytes": row.stack_bytes, "code_bytes": row.code_bytes}
        record["coin_time"] = row.coin_time
        record |= row.shares.model_dump() if row.shares else {}
        if row.peer:
            record["peer_version"] = row.peer.version
            record["peer_notes"] = "; ".join(row.peer.notes) or None
    return record
