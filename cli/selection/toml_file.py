"""Reads a TOML file, within limits that keep the parser quick and small."""

import re
import tomllib
from itertools import accumulate
from pathlib import Path
from typing import Any

from kemrank.errors import UsageError
from kemrank.reports.read import encoding

MOST_BYTES = 1 << 20
MOST_DEPTH = 8
"""Of a dotted key, whose cost grows with the square of its parts, and of brackets."""
MOST_ITEMS = 50_000
MOST_LETTERS = 1024
_TEXT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'
    r"|'''(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*",
    re.DOTALL,
)
"""Strings and comments, even unfinished."""
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MOST_DEPTH}}}")


def _refuse_too_much(text: str) -> None:
    bare = _TEXT.sub(lambda found: "\n" * found[0].count("\n") + "s" * (found[0][0] != "#"), text)
    if key := _DEEP_KEY.search(bare):
        line = bare.count("\n", 0, key.start()) + 1
        raise UsageError(f"line {line}: a key is over the limit of {MOST_DEPTH} parts")
    steps = (1 if each in "[{" else -1 for each in re.findall(r"[][{}]", bare))
    if max(accumulate(steps), default=0) > MOST_DEPTH:
        raise UsageError(f"its brackets are nested over the limit of {MOST_DEPTH} deep")
    if max(map(len, re.findall(r"\w+", bare)), default=0) > MOST_LETTERS:
        raise UsageError(f"a key or number is over the limit of {MOST_LETTERS:,} characters")
    if sum(map(bare.count, "=,[")) > MOST_ITEMS:
        raise UsageError(f"the file is over the limit of {MOST_ITEMS:,} keys and values")


def _refuse_size(size: int) -> None:
    if size > MOST_BYTES:
        raise UsageError(f"the file is over the limit of {MOST_BYTES >> 20} MiB")


def text_of(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    _refuse_size(len(data))
    try:
        return encoding.decode(data, str(path))
    except UnicodeError as error:
        raise UsageError(str(error)) from None


def read(path: Path, text: str | None = None) -> dict[str, Any]:
    """With `text`, which results keep of a file, the file itself need not exist."""
    text = text_of(path) if text is None else text
    _refuse_size(len(text))
    _refuse_too_much(text)
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise UsageError(f"not valid TOML: {error}") from None
