"""Errors that are the user's to fix."""

import re
from collections.abc import Iterable

CONTROL = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028\u2029\u202a-\u202e\u2066-\u2069]"
)
"""Line breaks, terminal escapes and changes of direction."""


class UsageError(Exception):
    """Bad input or a missing tool. The command prints the message and exits with status 2."""

    def __str__(self) -> str:
        """One line, whatever it quotes from a file or another program."""
        return CONTROL.sub(lambda found: repr(found[0])[1:-1], super().__str__())


class UnavailableError(UsageError):
    """This machine cannot offer something, such as a cross compiler."""


def unknown(what: str, name: str, choices: Iterable[str]) -> UsageError:
    return UsageError(f"unknown {what} {name!r}; choose from {', '.join(choices)}")
