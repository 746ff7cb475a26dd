"""What every command has around its work: its terminal or pipes, and an exit status."""

from __future__ import annotations

import io
import os
import signal
import sys
from collections.abc import Callable
from typing import Any

from kemrank.errors import UsageError

INTERRUPTED = 128 + signal.SIGINT


class _Outlet(io.FileIO):
    """Once a write fails, as when `head` has seen enough, it drops all that follows."""

    fault: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.fault = error
            with io.FileIO(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), self.fileno())  # for the programs that we start, too
            return len(data)


def _outlet(name: str) -> _Outlet | None:
    """Puts one under sys.stdout or sys.stderr, unless our caller has replaced that stream."""
    old = getattr(sys, name)
    if old is not getattr(sys, f"__{name}__"):
        return None
    outlet = _Outlet(old.fileno(), "w", closefd=False) if old else _Outlet(os.devnull, "w")
    stream = io.TextIOWrapper(
        io.BufferedWriter(outlet),
        encoding=old and old.encoding,
        errors="backslashreplace",
        line_buffering=True,
    )
    setattr(sys, name, stream)
    return outlet


def can_ask() -> bool:
    """Whether the user is at a terminal. A job in the background would be stopped for asking."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    try:
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:  # The terminal has no job control over us.
        return True


def status_of(work: Callable[[], int]) -> int:
    """Does the work. Lost output shows in the status only where all else went well."""
    output, _ = _outlet("stdout"), _outlet("stderr")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = work()
        sys.stdout.flush()
        if status or not (output and output.fault):
            return status
        if isinstance(output.fault, BrokenPipeError):
            return 128 + signal.SIGPIPE
        raise UsageError(f"cannot write to standard output: {output.fault.strerror}")
    except (UsageError, OSError, UnicodeError) as error:
        print(f"kemrank: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("kemrank: interrupted", file=sys.stderr)
        return INTERRUPTED
