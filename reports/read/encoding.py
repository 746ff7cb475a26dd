"""Turns the bytes of a user's file into text."""

import json
import logging

from bs4 import UnicodeDammit

WINDOWS = "cp1252"

logging.getLogger("bs4.dammit").disabled = True  # What it would log, `decode` raises.
_log = logging.getLogger(__name__)


def decode(data: bytes, name: str, *, windows: bool = False) -> str:
    """The text of the file called `name`. Raises UnicodeError with the cause.

    Takes UTF-8, UTF-16 and UTF-32, with a byte-order mark or without. `windows` also allows
    Windows-1252, with a warning, since nothing tells it from the other code pages.
    """
    found = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), WINDOWS])
    text, encoding = found.unicode_markup or "", found.original_encoding or ""
    if not text.strip():
        raise UnicodeError("the file is empty")
    if "\0" in text:
        raise UnicodeError("the file is truncated, or is not text; save it as UTF-8")
    allowed = encoding.startswith("utf-") or (windows and encoding == WINDOWS)
    if not allowed or found.contains_replacement_characters:
        sound, _, rest = data.decode(errors="replace").partition("\N{REPLACEMENT CHARACTER}")
        line = sound.count("\n") + 1
        cut = "" if rest else "the file is truncated, or "
        raise UnicodeError(f"{cut}line {line} is not UTF-8; save the file as UTF-8")
    if encoding == WINDOWS:
        _log.warning("warning: %r is not UTF-8, so it was read as Windows-1252.", name)
    return text
