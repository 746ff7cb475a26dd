"""A row per measurement, as in results.csv."""

from collections.abc import Iterator, Sequence

import pandas as pd

from kemrank.reports.rank.ranking import Standings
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
}
"""Names and types. Outside tools rely on the order as far as `origin`."""


def measurements(runs: Sequence[Standings]) -> pd.DataFrame:
    records = [record for run in runs for record in _records(run)]
    return pd.DataFrame(records, columns=list(COLUMNS)).astype(COLUMNS)


def _records(standings: Standings) -> Iterator[dict[str, Cell]]:
    series = standings.series
    shared: dict[str, Cell] = {
        name: getattr(series, name) or None
        for name in ("platform", "unit", "machine", "build", "counter", "origin", "coins", "source")
    }
    shared |= {"run": series.number, "warnings": " ".join(series.warnings) or None}
    places = {
        place.entry: (tier, place)
        for (tier, _, _), ranking in standings.rankings.items()
        for place in ranking
    }
    for entry in series.entries:
        record = shared | {
            "id": entry.id,
            "scheme": entry.set,
            "backend": entry.backend,
            "multiplier": entry.multiplier or None,
            "operation": entry.operation,
            "kind": entry.kind,
            "level": standings.level(entry.set),
            **dict(zip(("median", "ci_low", "ci_high"), entry.figure, strict=True)),
        }
        if entry in places:
            record["tier"], (_, record["rank"], ratio) = places[entry]
            record.update(zip(("ratio", "ratio_low", "ratio_high"), ratio or (), strict=False))
        if entry.kind == "kem" and (info := series.schemes[entry.set].info):
            coins = {"keygen": info.keygen_coin_bytes, "encaps": info.encaps_coin_bytes}
            record["coin_bytes"] = coins.get(entry.operation, 0)
        if row := entry.row:
            record |= {"stack_bytes": row.stack_bytes, "code_bytes": row.code_bytes}
            record |= row.shares.model_dump() if row.shares else {}
            if row.peer:
                record["peer_version"] = row.peer.version
                record["peer_notes"] = "; ".join(row.peer.notes) or None
        yield record
