"""Prints each note of a report once, and explains each term where it is first used."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from kemrank.reports.tables import across, footnotes, terms
from kemrank.reports.tables.document import Section
from kemrank.reports.tables.table import Table


class Note(NamedTuple):
    text: str
    number: int = 0
    """It has one if a later table refers to it."""
    home: Section | Table | None = None


class Remarks(NamedTuple):
    """What stands under one heading or table."""

    notes: list[Note]
    earlier: list[Note]
    """Those that hold here too, and were printed before."""
    terms: str = ""


class Notebook:
    """Ask it about each section and table once, in the order of reading."""

    def __init__(self, sections: Sequence[Section]) -> None:
        described = [each.standings.series for each in sections if each.standings]
        self._shorter = {across.legend(run): across.short_legend(run) for run in described}
        parts = [each.about[1:] for each in sections]
        parts += [self._notes(table) for each in sections for _, table in each.tables]
        self._uses = Counter(text for texts in parts for text in set(texts))
        self._numbered: dict[str, Note] = {}
        self._terms = dict(terms.TERMS) if sections and sections[0].summed_up else {}
        self._explained: set[str] = set()

    def about(self, section: Section) -> Remarks:
        """The first line, with the unit and origin, is always there."""
        return self._remarks(section, section.about[:1], section.about[1:])

    def under(self, table: Table) -> Remarks:
        """Footnotes stay, since their letters are the table's own."""
        marked = [text for text in footnotes.under(table) if text not in table.notes]
        notes = [text for text in self._notes(table) if text not in self._explained]
        words = terms.words(table) if self._terms else set()
        new = [self._terms.pop(key) for key in list(self._terms) if words & set(key.split())]
        new = [text for text in new if text not in notes and text not in self._numbered]
        self._explained.update(new)
        return self._remarks(table, marked, notes)._replace(terms=" ".join(new))

    def _notes(self, table: Table) -> list[str]:
        return [self._shorter.get(text, text) for text in table.notes]

    def _remarks(self, home: Section | Table, own: list[str], shared: Iterable[str]) -> Remarks:
        found = Remarks(list(map(Note, own)), [])
        for text in dict.fromkeys(shared):
            if text in self._numbered:
                found.earlier.append(self._numbered[text])
            elif self._uses[text] > 1:
                self._numbered[text] = Note(text, len(self._numbered) + 1, home)
                found.notes.append(self._numbered[text])
            else:
                found.notes.append(Note(text))
        found.earlier.sort(key=lambda note: note.number)
        return found
