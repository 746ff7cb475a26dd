"""Finds what a killed build, a full disk or a power cut left half-written in a build folder.

Ninja trusts any file that is newer than its inputs, even an empty one. So each build ends by noting
the size of every file, and the next starts by comparing them.
"""

import json
import os
from contextlib import suppress
from pathlib import Path

from kemrank.errors import UsageError
from kemrank.reports import files

# Ninja mends its own records, no build reads Meson's logs, and each build checks its selection.
_IGNORED = (".ninja_", "meson-logs/", "selection.")
_PLAN = "build.ninja"


class Ledger:
    """Use it only while holding the folder's lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._file = folder.with_suffix(".sizes")
        self._unfinished = folder.with_suffix(".unfinished")

    def mend(self) -> bool:
        """Deletes the doubtful files that Ninja can make again. False if that is not enough."""
        unfinished = self._unfinished.exists()
        try:
            noted = dict(json.loads(self._file.read_bytes()))
        except FileNotFoundError:
            return not unfinished and (self.folder / _PLAN).exists()
        except (ValueError, TypeError):
            return False
        changed = {name for name, size in noted.items() if self._size(name) != size}
        if changed or unfinished:
            made = self._made()
            if changed - made:
                return False
            for name in changed | (made - noted.keys() if unfinished else set()):
                (self.folder / name).unlink(missing_ok=True)
        return _PLAN in noted

    def forget(self) -> None:
        self._file.unlink(missing_ok=True)

    def open(self) -> None:
        """Call this before anything writes to the folder."""
        self._unfinished.touch()

    def close(self, changed: bool) -> None:
        """Call this once nothing writes to the folder. On a full disk the ledger stays open."""
        with suppress(UsageError):
            if changed or not self._file.exists():
                files.write(self._file, json.dumps(self._sizes()))
            self._unfinished.unlink()

    def _size(self, name: str) -> int | None:
        try:
            return os.stat(f"{self.folder}/{name}").st_size  # noqa: PTH116 (thousands of calls)
        except OSError:
            return None

    def _sizes(self) -> dict[str, int | None]:
        """Not of what a failed step left in a target's own folder, which Ninja trusts no more."""
        start, made = len(str(self.folder)) + 1, self._made()
        found = (f"{at}/{name}"[start:] for at, _, names in os.walk(self.folder) for name in names)
        return {
            name: self._size(name)
            for name in found
            if name in made or not (name.startswith(_IGNORED) or ".p/" in name)
        }

    def _made(self) -> set[str]:
        """The outputs in Ninja's log."""
        try:
            lines = (self.folder / ".ninja_log").read_text(errors="replace").splitlines()
        except OSError:
            return set()
        names = {fields[3] for line in lines if len(fields := line.split("\t")) == 5}
        inside = {name for name in names if not name.startswith(("/", "..")) and "\0" not in name}
        return inside - {_PLAN, ""}
