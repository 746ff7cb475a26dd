"""A module per output format. Each keeps users' text as text."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    """Without line breaks, terminal escapes or changes of direction."""
    return _CONTROL.sub(" ", text)
