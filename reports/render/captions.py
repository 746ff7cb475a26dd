"""What a table needs to stand alone in a paper: a label, a caption and citations."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kemrank.reports.rank.notes import alerts
from kemrank.reports.rank.pairing import MODEL_PREFIX
from kemrank.reports.read import papers
from kemrank.reports.render import bibtex
from kemrank.reports.series import Series
from kemrank.reports.tables import answer
from kemrank.reports.tables.document import Section
from kemrank.reports.tables.rankings import TIER_TITLES
from kemrank.reports.tables.table import Table

UNITS = {"ns": "nanoseconds"}
LONGEST_PLACE = 40
MOST_WORDS = 16
IDLE_WORDS = "against and beside code fastest for from in of run runs the to tuned with"
"""Those of a title that its label can do without."""


class Caption(NamedTuple):
    label: str
    subject: str
    origin: str
    """Where the figures come from. The citations follow it."""
    citations: list[str]
    notes: list[str]
    """About the run, to go below the table's own."""


def of(sections: Sequence[Section]) -> list[Caption]:
    """For each table in turn."""
    found, uses = [], Counter[str]()
    for section in sections:
        series = section.standings.series if section.standings else None
        for name, table in section.tables:
            uses[label := _label(name, table, series)] += 1
            label += f"-{uses[label]}" * (uses[label] > 1)
            cited = _citations(table, series)
            notes = [*_conditions(series), *section.about[1:], *section.alerts]
            notes += [
                f"{outcome.name}: {alert}"
                for outcome in answer.outcomes(section.summed_up)
                if outcome.is_doubtful
                for alert in alerts(outcome.series)
            ]
            origin = _origin(table, series, cited)
            found.append(Caption(label, _subject(table, series), origin, cited, notes))
    return found


def _label(name: str, table: Table, series: Series | None) -> str:
    """It names what the table shows, so that it lasts when tables or runs are added."""
    words = [name, "ref" * table.title.endswith(TIER_TITLES["ref"])]
    if series:
        paper, is_model = papers.of(series), series.platform.startswith(MODEL_PREFIX)
        place = series.platform if is_model else f"{series.platform} {series.machine}"
        words += [paper.key if paper else "", _slug(place)[:LONGEST_PLACE]]
    elif name != answer.NAME:
        title = re.sub(r"\d+ (?=\()|'s\b", "", table.title.removesuffix(TIER_TITLES["ref"]))
        idle = {*name.split("-"), *IDLE_WORDS.split()}
        words += [word for word in _slug(title).split("-") if word not in idle][:MOST_WORDS]
    return f"tab:{_slug(' '.join(words))}"


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain.lower()))


def _subject(table: Table, series: Series | None) -> str:
    title = table.title
    for tier in TIER_TITLES.values():
        title = title.replace(f": {tier}", f", using the {tier}")
    if not (series and table.series):
        return title
    if series.platform.startswith(MODEL_PREFIX):
        place = f"a model of the {series.machine.removesuffix(' (model)') or series.platform}"
    elif series.platform == "native" and series.machine:
        place = series.machine
    else:
        place = " ".join(filter(None, (series.platform, series.machine and f"({series.machine})")))
    return f"{title}, on {place}" if place else title


def _origin(table: Table, series: Series | None, cited: list[str]) -> str:
    if not (series and table.series):
        return "Sources:" * bool(cited)
    unit = UNITS.get(series.unit, series.unit.replace("-", " "))
    has_times = table.heading != table.title
    if series.origin == "published":
        whose = f"by {credit}" if (credit := papers.credit(series)) else "elsewhere"
        return f"Times are in {unit}, as published {whose}" if has_times else f"Published {whose}"
    if not has_times:
        return "From kemrank"
    how = "measured with" if series.origin == "measured" else "from"
    return f"Times are in {unit}, {how} kemrank"


def _citations(table: Table, series: Series | None) -> list[str]:
    """Us, unless it is another's run, and each paper whose authors the table names."""
    texts = [table.title, *table.notes, *(column.name for column in table.columns)]
    texts += {cell for line in table.cells for cell in line}
    text = "\n".join([*texts, series.source if series else ""])
    named = [each for each in papers.known().values() if each.credit in text or each.source in text]
    is_ours = not series or series.origin != "published"
    return [*[bibtex.OURS] * is_ours, *map(bibtex.key, named)]


def _conditions(series: Series | None) -> list[str]:
    if not series:
        return []
    counter = series.counter if series.origin in ("measured", "published") else ""
    facts = {"Build": series.build, "Counter": counter, "Version": series.facts.get("kemrank")}
    return [f"{name}: {value}" for name, value in facts.items() if value]
