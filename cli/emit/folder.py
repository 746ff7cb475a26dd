"""The folder of `--emit`. It replaces only files that it wrote, and that nobody has changed."""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from kemrank.errors import UsageError
from kemrank.reports import files

RECORD = "kemrank.sha256"
"""Lists what was written, as sha256sum does."""
SOURCES = "src"
_LINE = re.compile(rf"([0-9a-f]{{64}})  ((?:{SOURCES}/)?\w[\w.-]*)")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _own(folder: Path) -> set[Path]:
    """The files that are as an earlier `write` left them."""
    record = folder / RECORD
    if not record.is_file():
        return set()
    text = files.read(record, files.MIB).decode(errors="replace")
    lines = [_LINE.fullmatch(line) for line in text.splitlines()]
    listed = {folder / line[2]: line[1] for line in lines if line}
    plain = [path for path in listed if path.is_file() and not path.is_symlink()]
    same = {path for path in plain if _digest(path.read_bytes()) == listed[path]}
    return same | {record} if all(lines) else set()


def verify(folder: Path, names: Iterable[str]) -> None:
    """Fails unless it can write these files, and have the sources' folder to itself."""
    sources = folder / SOURCES
    nearest = next(path for path in (sources, *sources.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise UsageError(f"--emit: {nearest} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise UsageError(f"--emit: cannot write in {nearest}")
    own = _own(folder)
    for path in (*(folder / name for name in (*names, RECORD)), *sorted(sources.glob("*.[ch]"))):
        if os.path.lexists(path) and path not in own:
            raise UsageError(
                f"--emit: {path} is not as kemrank wrote it; move it, or choose another folder"
            )


def write(folder: Path, texts: Mapping[str, str]) -> None:
    """Also deletes what it wrote there before, and no longer needs."""
    verify(folder, texts)
    for path in _own(folder):
        path.unlink()
    record = "".join(f"{_digest(text.encode())}  {name}\n" for name, text in sorted(texts.items()))
    for name, text in {RECORD: record, **texts}.items():  # The record goes first, for Ctrl-C.
        files.write(folder / name, text)
