"""Reads numbers as people type them, and refuses to guess."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import permutations

MARKS = ".,"
_SPACED = re.compile(r"[1-9]\d{0,2}(?:[\s'\u2019_]\d{3})+(?:[.,]\d+)?")
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def readings(text: str) -> dict[str, float]:
    """The text's value under each decimal mark with which it is a number."""
    text = text.replace("−", "-")
    sign = -1 if text.startswith("-") else 1
    body = text[1:] if text[:1] in ("+", "-") else text
    if _SPACED.fullmatch(body):
        body = re.sub(r"[\s'\u2019_]", "", body) + "e0"
    found = {}
    for point, comma in permutations(MARKS):
        plain = rf"(\d+[{point}]?\d*|[{point}]\d+)(e[-+]?\d{{1,3}})?"
        grouped = rf"[1-9]\d{{0,2}}([{comma}]\d{{3}})+([{point}]\d+)?"
        if len(body) < 40 and re.fullmatch(f"{plain}|{grouped}", body, re.IGNORECASE):
            found[point] = sign * float(Decimal(body.replace(comma, "").replace(point, ".")))
    return found


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks shown by those texts that can be read in only one way."""
    return {mark for found in map(readings, texts) if len(found) == 1 for mark in found}


def marks_if_whole(texts: Iterable[str]) -> set[str]:
    """The decimal marks implied if several counts look like 37,187, or several like 37.187."""
    separators = [text[-4] for text in texts if _TWO_WAYS.fullmatch(text)]
    return {MARKS.replace(mark, "") for mark in separators} if len(separators) > 1 else set()


def parse(text: str, marks: set[str]) -> float:
    """The value of `text` in a column that shows these decimal marks. Raises ValueError."""
    found = readings(text)
    if not found:
        endless = text.casefold().lstrip("+-") in ("nan", "inf", "infinity", "∞")
        raise ValueError("is not finite" if endless else "is not a number")
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    if len(marks) == 1:
        return found[next(iter(marks))]
    whole = re.sub("[.,]", "", text)
    raise ValueError(f"is ambiguous; write {whole} for thousands, or {text}0 for a decimal")
