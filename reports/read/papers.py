"""The papers whose figures we keep, and how to credit them."""

import re
import textwrap
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kemrank.reports.series import Series

DATA = Path(__file__).with_name("data")
LONGEST_CREDIT = 50


class Paper(NamedTuple):
    key: str
    authors: str
    title: str
    notes: list[str]

    @property
    def source(self) -> str:
        return f"{self.authors}, {self.title}"

    @property
    def credit(self) -> str:
        """The authors, as running text names them."""
        return re.sub(",.*", " et al.", self.authors)


@cache
def known() -> dict[str, Paper]:
    found = tomllib.loads((DATA / "papers.toml").read_text("utf-8"))
    return {key: Paper(key, of["authors"], of["title"], of["notes"]) for key, of in found.items()}


def of(series: Series) -> Paper | None:
    return next((paper for paper in known().values() if paper.source == series.source), None)


def credit(series: Series) -> str:
    """Whose run it is, in a few words. It is empty for one of ours."""
    if paper := of(series):
        return paper.credit
    return textwrap.shorten(series.source, LONGEST_CREDIT, placeholder=" ...")


def credited(series: Series, name: str) -> str:
    """A name for the run, after its authors if it has any."""
    return ", ".join(filter(None, (credit(series), name)))
