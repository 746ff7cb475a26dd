"""CSV that a spreadsheet opens without running anything."""

import re
from collections.abc import Sequence

import pandas as pd

from kemrank.reports import formulas
from kemrank.reports.render import one_line
from kemrank.reports.series import group
from kemrank.reports.tables import times
from kemrank.reports.tables.document import Section
from kemrank.reports.tables.table import Cell, Column, Table

CONTEXT = ("platform", "machine", "build", "unit", "origin", "source")


def _text(text: str) -> str:
    return formulas.defuse(one_line(text))


def _cell(value: object) -> str:
    if isinstance(value, str):
        return _text(value)
    if value is None or value is pd.NA or value != value:
        return ""
    if isinstance(value, float):
        text = f"{round(value, 4 if abs(value) >= 1 else 6):.15g}"
        # With three decimals, it could be taken for a number with a thousands separator.
        return text + "0" if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text) else text
    return str(value)


def write(frame: pd.DataFrame) -> str:
    cells = frame.astype(object).map(_cell).rename(columns=_text)
    return cells.to_csv(index=False, lineterminator="\n")


def _records(name: str, table: Table) -> list[dict[str, Cell]]:
    context: dict[str, Cell] = {"table": name}
    if series := table.series:
        context |= {"run": series.number} | {key: getattr(series, key) for key in CONTEXT}
    keys = {column: _key(column) for column in table.all_columns if column.only != "display"}
    return [context | {key: line.get(each) for each, key in keys.items()} for line in table.lines]


def _key(column: Column) -> str:
    return re.sub(r"[\s:,]+", "_", column.name).replace("back_end", "backend")


def _block(tables: list[tuple[str, Table]]) -> pd.DataFrame:
    frame = pd.DataFrame([record for each in tables for record in _records(*each)], dtype=object)
    columns = (column for _, table in tables for column in table.all_columns)
    last = {_key(column) for column in columns if times.comes_last(column)}
    return frame[sorted(frame.columns, key=last.__contains__)]


def render(sections: Sequence[Section]) -> str:
    """A block for each name of a table, over all runs, with an empty line between blocks."""
    ordered = sorted(sections, key=lambda section: bool(section.summed_up))  # Blocks keep places.
    named = group((each for section in ordered for each in section.tables), lambda each: each[0])
    return "\n".join(write(_block(tables)) for tables in named.values())
