"""Reads files within a size limit, and writes them whole or not at all."""

import os
from pathlib import Path

from kemrank.errors import UsageError

MIB = 1 << 20


def too_large(path: Path, limit: int) -> UsageError:
    return UsageError(f"{path}: the file is over the size limit of {limit // MIB} MiB")


def read(path: Path, limit: int) -> bytes:
    """The bytes of a file or pipe that is neither blank nor longer than `limit`."""
    try:
        if path.stat().st_size > limit:
            raise too_large(path, limit)
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise too_large(path, limit)
    if not data.strip():
        raise UsageError(f"{path}: the file is empty")
    return data


def write(path: Path, text: str | bytes) -> None:
    """Replaces a file in one step, so that an interruption leaves the old contents or the new."""
    data = text.encode(errors="replace") if isinstance(text, str) else text
    try:
        if path.exists() and not path.is_file():  # A device or pipe must stay what it is.
            path.write_bytes(data)
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())  # Else a power cut could leave the name on an empty file.
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def protect_results(out: Path, sources: list[Path]) -> None:
    """Fails if --out names one of the sources, or the figures of a run."""
    if not out.is_file():
        return
    folders = {out.parent, out.resolve().parent, *sources, *(path.parent for path in sources)}
    runs = [folder for folder in folders if (folder / "results.json").is_file()]
    kept = [*sources, *(run / name for run in runs for name in ("results.json", "results.csv"))]
    if out.suffix.lower() == ".json" or any(path.exists() and out.samefile(path) for path in kept):
        raise UsageError(f"--out {out} would overwrite results; choose another name")
