"""What a reader of other people's results hands on, and what it raises."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from kemrank.reports import sets
from kemrank.reports.results import Kind, Unit

MOST_LINES = 100_000
UNNAMED = "unnamed"
"""The back end, where a file names none."""
INVISIBLE = re.compile(r"[\u061c\u200b\u200e\u200f\u2060\ufeff\xad]|\x1b\[[\d;]*[mK]")


class Setting(NamedTuple):
    """Figures share a run if they agree in this and in their unit."""

    platform: str
    machine: str = ""
    build: str = ""
    counter: str = ""
    origin: str = ""
    coins: str = ""
    source: str = ""
    run: str = ""


class Figure(NamedTuple):
    place: str
    """Such as "line 3"."""
    setting: Setting
    scheme: str
    """As the file spells it."""
    backend: str
    operation: str
    unit: Unit
    value: float | str
    """Or the reason that there is none."""
    is_mean: bool = False
    kind: Kind = "kem"
    multiplier: str = ""
    level: int | None = None
    note: str = ""
    warning: str = ""
    median: float | None = None
    """Where that is not the value, as in our own results.csv."""


class Caveat(NamedTuple):
    """Those of one heading become one warning, such as "Lines left out as comments: 3, 9."."""

    heading: str
    item: str


Finding = Figure | Caveat


class FaultError(Exception):
    """Why a file is refused."""

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause)
        self.place = place


@contextmanager
def at(place: str) -> Iterator[None]:
    """Makes a ValueError the fault of this place."""
    try:
        yield
    except ValueError as error:
        raise FaultError(str(error), place) from None


def check_length(text: str) -> None:
    if text.count("\n") + text.count("\r") - text.count("\r\n") > MOST_LINES:
        raise FaultError(f"the file is over the limit of {MOST_LINES:,} lines")


def lines(text: str) -> Iterator[tuple[str, str]]:
    """The place and text of each line of a program's output, without colours or padding."""
    check_length(text)
    for number, line in enumerate(re.split(r"\r\n?|\n", text.rstrip("\x1a")), 1):
        if tidy := " ".join(INVISIBLE.sub("", line).split()):
            yield f"line {number}", tidy


def number(text: str) -> float:
    """A number as C prints it. Raises ValueError."""
    if not re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]{1,30})?", text):
        raise ValueError(f"{text!r:.40} is not a number as this tool prints them")
    return float(text)


def only_kems(figures: Iterable[Figure]) -> Iterator[Finding]:
    """Leaves out signatures, which have a keygen too."""
    figures = list(figures)
    kems = {figure.scheme for figure in figures if figure.operation != "keygen"}
    for figure in figures:
        if figure.scheme in kems or sets.recognise(figure.scheme):
            yield figure
        else:
            yield Caveat("Left out, with neither encaps nor decaps", figure.scheme)
