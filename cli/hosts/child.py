"""Runs a program that prints one JSON object per line, and never leaves it behind."""

import json
import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, suppress
from threading import Event, Thread
from typing import IO, Any

from kemrank.errors import UsageError

Reply = dict[str, Any]

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 2


class ChildError(Exception):
    """The program crashed, hung, failed or printed something else than JSON objects."""


def replies(
    argv: Sequence[str],
    lines: Iterable[str],
    patience: float,
    cancel: Event | None = None,
    password: str | None = None,
) -> Generator[Reply, None, None]:
    """The objects that the program prints when given `lines`. Closing the generator stops it.

    It counts as hung after `patience` seconds without output. A `password` precedes the lines.
    """
    source = _spool(lines) if password is None else _pipe([password, *lines])
    with source as requests, _spool(()) as errors:
        try:
            child = subprocess.Popen(
                argv, stdin=requests, stdout=subprocess.PIPE, stderr=errors, env=_environment()
            )
        except OSError as error:
            raise UsageError(f"cannot run {argv[0]}: {error.strerror}") from None
        assert child.stdout
        try:
            for line in _lines(child.stdout, patience, cancel or Event()):
                yield _parse(line)
            try:
                status = child.wait(patience)
            except subprocess.TimeoutExpired:
                raise ChildError("hung after closing its output") from None
            if status:
                raise ChildError(_ending(status, errors))
        finally:
            child.stdout.close()
            _stop(child)


def _environment() -> dict[str, str]:
    """Without Google Benchmark's options, which it reads before the harness can stop it."""
    return {name: value for name, value in os.environ.items() if not name.startswith("BENCHMARK_")}


def _spool(lines: Iterable[str]) -> IO[bytes]:
    """A temporary file of these lines, ready to be read."""
    try:
        with ExitStack() as unless_written:
            file = unless_written.enter_context(tempfile.TemporaryFile())
            file.writelines(f"{line}\n".encode() for line in lines)
            file.seek(0)
            unless_written.pop_all()
    except OSError as error:
        where = tempfile.tempdir or "a temporary folder"
        raise UsageError(f"cannot write to {where}: {error.strerror}") from None
    return file


def _pipe(lines: Sequence[str]) -> IO[bytes]:
    """Like `_spool`, for lines that must never reach a disk."""
    outlet, inlet = os.pipe()

    def feed() -> None:
        with suppress(BrokenPipeError), os.fdopen(inlet, "wb") as file:
            file.writelines(f"{line}\n".encode() for line in lines)

    Thread(target=feed, daemon=True).start()
    return os.fdopen(outlet, "rb")


def _signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"signal {number}"


def _lines(pipe: IO[bytes], patience: float, cancel: Event) -> Generator[bytes, None, None]:
    pending = b""
    heard = time.monotonic()
    while not cancel.is_set():
        if select.select([pipe], [], [], _POLL_SECONDS)[0]:
            chunk = os.read(pipe.fileno(), 1 << 16)
            if not chunk:
                return
            *whole, pending = (pending + chunk).split(b"\n")
            yield from filter(None, whole)
            heard = time.monotonic()
        elif time.monotonic() - heard > patience:
            raise ChildError(f"hung: no output for {patience:g} s")
    raise ChildError("cancelled")


def _parse(line: bytes) -> Reply:
    with suppress(ValueError, RecursionError):
        reply = json.loads(line)
        if isinstance(reply, dict):
            return reply
    raise ChildError(f"printed {line[:60].decode(errors='replace')!r} in place of a JSON object")


def _ending(status: int, errors: IO[bytes]) -> str:
    if -status in (
        signal.SIGKILL,
        signal.SIGTERM,
        signal.SIGHUP,
    ):  # No fault of its own sends these.
        return f"was killed by {_signal_name(-status)}"
    if status < 0:
        return f"crashed with {_signal_name(-status)}"
    errors.seek(0)
    said = errors.read().decode(errors="replace").strip().splitlines()
    return f"exited with status {status}" + (f": {said[-1]}" if said else "")


def _stop(child: subprocess.Popen[bytes]) -> None:
    """A child of sudo may be beyond our signals; it ends at its next write to the closed pipe."""
    for send in (child.terminate, child.kill):
        with suppress(PermissionError):
            send()
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_SECONDS)
            return
