"""Keeps what a source says of a published figure on that figure's line."""

from collections.abc import Iterable, Mapping
from string import ascii_lowercase

from kemrank.reports.series import Entry, group
from kemrank.reports.tables.table import ID, SET, Column, Line, Table

NOTES = Column("notes", only="csv")
"""A line's notes in full."""
MARKS = Column("note", only="display")
MEAN = "a mean, not a median"
ALL_MEANS = "The figures are means, not medians."
_BETWEEN = "\n"


def of(figures: Mapping[str, Entry]) -> Line:
    """What to add to a line that shows these figures, each under its heading."""
    return {NOTES: _BETWEEN.join(notes)} if (notes := texts(figures)) else {}


def texts(figures: Mapping[str, Entry]) -> list[str]:
    """The notes of some figures. One that does not hold for all of them names its figures."""
    said = [(label, note) for label, entry in figures.items() for note in _notes(entry)]
    return [
        note if len(pairs) == len(figures) else f"{note} ({', '.join(label for label, _ in pairs)})"
        for note, pairs in group(said, lambda pair: pair[1]).items()
    ]


def wanted(entries: Iterable[object]) -> bool:
    return any(isinstance(entry, Entry) and _notes(entry) for entry in entries)


def add(table: Table) -> None:
    """Gives each note a letter, which marks its lines."""
    noted = [(line, str(line[NOTES]).split(_BETWEEN)) for line in table.lines if NOTES in line]
    uses = group(((line, note) for line, notes in noted for note in notes), lambda use: use[1])
    if len(uses.get(MEAN, ())) == len(table.lines):
        del uses[MEAN]
        table.notes = [ALL_MEANS, *table.notes]
    marks = {note: _letters(number) for number, note in enumerate(uses)}
    for line, notes in noted:
        line[NOTES] = "; ".join(notes)
        line[MARKS] = " ".join(marks[note] for note in notes if note in marks)
    for note, ((first, _), *others) in uses.items():
        name = None if others else first.get(SET) or first.get(ID)
        table.footnotes[marks[note]] = f"{marks[note]}{f' ({name})' if name else ''}: {note}"


def under(table: Table, lines: Iterable[int] | None = None) -> list[str]:
    """The text below a table, or below some of its lines."""
    shown = table.lines if lines is None else (table.lines[index] for index in lines)
    marks = dict.fromkeys(mark for line in shown for mark in str(line.get(MARKS, "")).split())
    return [*(table.footnotes[mark] for mark in marks), *table.notes]


def _notes(entry: Entry) -> list[str]:
    return list(dict.fromkeys([*entry.notes, *[MEAN] * entry.is_mean]))


def _letters(number: int) -> str:
    """a to z, then aa."""
    rest, last = divmod(number, len(ascii_lowercase))
    return (_letters(rest - 1) if rest else "") + ascii_lowercase[last]
