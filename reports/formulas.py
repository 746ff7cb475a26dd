"""Keeps a spreadsheet from running the text in a CSV cell, in a way that can be undone."""

import re

_FORMULA = re.compile(r"'*\s*[-=+@]")


def defuse(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def restore(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text
