"""Keeps copies of programs, which no later build changes or removes while they are in use."""

import fcntl
import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from kemrank.reports import files

KEPT = 8
_held: dict[Path, int] = {}
"""The folders that this process uses, each with the descriptor that locks it."""


def keep(program: Path, name: str, shelf: Path) -> Path:
    """A copy in a folder that is named after its contents. Those longest unused make room."""
    data = program.read_bytes()
    copy = shelf / hashlib.sha256(data).hexdigest()[:16] / name
    if not copy.is_file() or copy.read_bytes() != data:
        files.write(copy, data)
    copy.chmod(program.stat().st_mode)
    os.utime(copy.parent)
    if copy.parent not in _held:
        _held[copy.parent] = os.open(copy.parent, os.O_RDONLY)
        fcntl.flock(_held[copy.parent], fcntl.LOCK_SH)
    for old in sorted(shelf.iterdir(), key=lambda each: each.stat().st_mtime_ns)[:-KEPT]:
        _remove_unless_held(old)
    return copy


def _remove_unless_held(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    with suppress(BlockingIOError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        shutil.rmtree(folder, ignore_errors=True)
    os.close(descriptor)
