"""Reads a column's heading, such as "Key Generation [cycles] (mean)"."""

import re
from functools import lru_cache
from typing import NamedTuple

from kemrank.reports.read import words

_FILLERS = {"time", "timing", "latency", "in", "kem", "key", "crypto", "figure", "speed"}
_NOT_TIMES = re.compile(
    r"\b(bytes?|bits|b|ki?b|mi?b|stack|memory|ram|size|percent|ratio|rank|speed ?up|[mnuμ]?j|energy"
    r"|min|minimum|max|maximum|sd|st[a-z]* ?dev[a-z]*|std|ci|iterations|implementation)\b|[%±]"
)


class Heading(NamedTuple):
    operation: str
    statistic: str
    """"median", "mean" or nothing."""
    unit: str
    """The words that are left, which ought to be a unit."""
    is_brief: bool
    """Whether a single letter names the operation."""

    @property
    def is_time(self) -> bool:
        """False for sizes, shares and the spread of a time."""
        return not _NOT_TIMES.search(self.unit)


@lru_cache(maxsize=1024)
def parse(text: str) -> Heading | None:
    """None unless it names one of a KEM's operations."""
    tokens = _tokens(text)
    spans = [(start, start + size) for size in (2, 1) for start in range(len(tokens) - size + 1)]
    named = [
        (a, b, name) for a, b in spans if (name := "".join(tokens[a:b])) in words.KEM_OPERATIONS
    ]
    # Two words make a name in "key gen", but not in "keygen (s)".
    named = [(a, b, name) for a, b, name in named if b - a == 1 or len(tokens[b - 1]) > 1]
    # The k of "k cycles" is no operation.
    named = [each for each in named if len(each[2]) > 1] or [e for e in named if e[0] == 0]
    if len({words.KEM_OPERATIONS[name] for _, _, name in named}) != 1:
        return None
    start, end, name = named[0]
    rest = [token for token in tokens[:start] + tokens[end:] if token not in _FILLERS]
    statistic = "median" if "median" in rest else "mean" if set(rest) & set(words.MEANS) else ""
    unit = " ".join(token for token in rest if token not in ("median", *words.MEANS))
    return Heading(words.KEM_OPERATIONS[name], statistic, unit, len(name) == 1)


def has_time_unit(text: str) -> bool:
    """Whether the column seems to hold times, of whatever operation, that are no sums."""
    tokens = _tokens(text)
    if {"+", "total", "sum"}.intersection(tokens):
        return False
    return any(map(words.measure, tokens)) and not _NOT_TIMES.search(" ".join(tokens))


def _tokens(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", text[:200])
    return re.findall(r"[^\W_]+|[%/±+]", spaced.casefold())
