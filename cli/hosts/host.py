"""The machine on which a built program runs."""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Sudo:
    """How to start a program as root."""

    prefix: tuple[str, ...] = ("sudo", "--")
    password: str | None = field(default=None, repr=False)
    """The line that sudo reads first from the program's input. Without one, it does any asking."""


class Host:
    """This machine. Everything that inspects a machine or starts a program on it asks a Host."""

    def command(self, argv: Sequence[str]) -> list[str]:
        """The local command line that runs `argv` there."""
        return list(argv)

    def sudo(self, trial: Sequence[str]) -> Sudo:
        """`trial` is a harmless use of the program that needs root."""
        return Sudo()

    def read(self, path: str) -> str | None:
        """A text file without surrounding space, or None if it cannot be read."""
        try:
            return Path(path).read_text(errors="replace").strip()
        except OSError:
            return None

    def output(self, *argv: str) -> str | None:
        """A short command's output, or None if it is missing or fails."""
        try:
            done = subprocess.run(
                self.command(argv),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=30,
            )
        except (OSError, subprocess.TimeoutExpired):
            return None
        return done.stdout.strip() if done.returncode == 0 else None
