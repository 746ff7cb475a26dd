"""Errors that are the user's to fix."""

from collections.abc import Iterable


class UsageError(Exception):
    """Bad input or a missing tool. The command prints the message and exits with status 2."""


class UnavailableError(UsageError):
    """This machine cannot offer something, such as a cross compiler."""


def unknown(what: str, name: str, choices: Iterable[str]) -> UsageError:
    return UsageError(f"unknown {what} {name!r}; choose from {', '.join(choices)}")
