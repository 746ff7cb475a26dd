"""Entries as pandas frames, which the rankings and the tables group, join and pivot.

Cells are Python objects, so a whole number stays one beside a missing cell.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

import pandas as pd

from kemrank.reports.series import Entry, Series
from kemrank.reports.stats import Estimate

IMPLEMENTATION = ["set", "backend", "multiplier"]
"""The columns that make an id."""
_FIELDS = {
    **{name: name for name in ("kind", "id", *IMPLEMENTATION, "implementation", "operation")},
    **{"figure": "figure.value", "figure_low": "figure.low", "figure_high": "figure.high"},
    "spread": "figure.spread",
}


def of_entries(entries: Iterable[Entry]) -> pd.DataFrame:
    """A line for each entry, which is itself in the column `entry`."""
    fields = attrgetter(*_FIELDS.values())
    lines = [(entry, *fields(entry), *(entry.median or entry.figure)) for entry in entries]
    columns = ["entry", *_FIELDS, "median", "ci_low", "ci_high"]
    return pd.DataFrame(lines, columns=columns, dtype=object)


def with_columns(frame: pd.DataFrame, **columns: Iterable[object]) -> pd.DataFrame:
    """Each new column has a value for each line, in order."""
    objects = {k: pd.Series(list(v), frame.index, dtype=object) for k, v in columns.items()}
    return frame.assign(**objects)


def with_ratios(frame: pd.DataFrame, ratios: Iterable[Estimate | None]) -> pd.DataFrame:
    lines = [ratio or (None, None, None) for ratio in ratios]
    names = ["ratio", "ratio_low", "ratio_high"]
    return pd.concat([frame, pd.DataFrame(lines, frame.index, names, dtype=object)], axis=1)


def rivals(frame: pd.DataFrame, *keys: str) -> dict[tuple[Any, ...], list[Entry]]:
    """The entries that agree in these columns, in order of first appearance."""
    if frame.empty:
        return {}
    groups = frame.groupby(numbers(frame, *keys).to_numpy()).indices
    values, entries = frame[list(keys)].to_numpy(dtype=object), frame["entry"].to_numpy()
    positions = (groups[number] for number in range(len(groups)))
    return {tuple(values[each[0]]): list(entries[each]) for each in positions}


def numbers(frame: pd.DataFrame, *keys: str) -> "pd.Series[int]":
    """For each line, the number of its group, in order of first appearance."""
    return frame.groupby(list(keys), sort=False, dropna=False).ngroup()


def gathered(frame: pd.DataFrame, *keys: str) -> pd.DataFrame:
    """With the lines of each group moved up to its first."""
    return frame.iloc[numbers(frame, *keys).argsort(kind="stable")]


def against(
    series: Series, frame: pd.DataFrame, bases: pd.DataFrame, on: list[str]
) -> pd.DataFrame:
    """Joins each line to the base that agrees in the columns `on`, where there is one.

    The base's other columns end in `_base`. The ratio is the base's time over the line's.
    """
    bases = bases.drop_duplicates(on, keep="last")
    joined = frame.merge(bases, how="left", on=on, suffixes=("", "_base"))
    pairs = zip(joined["entry_base"], joined["entry"], strict=True)
    ratios = (series.ratio(a, b) if isinstance(a, Entry) else None for a, b in pairs)
    return with_ratios(joined, ratios)
