"""A machine that is reached through the user's own `ssh` and its configuration."""

import atexit
import getpass
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from kemrank.cli import ui
from kemrank.cli.hosts.host import Host, Sudo
from kemrank.cli.setup import program
from kemrank.errors import UsageError

# A ProxyCommand puts the name into a shell command, where we cannot quote it.
_DESTINATION = re.compile(r"(ssh://)?\w[\w.+-]*(@\w[\w.-]*)*(@\[[\w:.%]+\])?[\w:.%]*", re.ASCII)
_OPTIONS = {
    "RemoteCommand": "none",
    "RequestTTY": "no",
    "ClearAllForwardings": "yes",
}
_MASTER_OPTIONS = {
    "ControlMaster": "yes",
    "ControlPersist": "30m",
    "ConnectTimeout": "30",
    "ServerAliveInterval": "10",
    "ServerAliveCountMax": "3",
}
# Without the ProxyCommand, ssh would quietly dial again, and hide that the connection dropped.
_CLIENT_OPTIONS = {"ControlMaster": "no", "BatchMode": "yes", "ProxyCommand": "false"}
_TERMINAL_OPTIONS = {"RequestTTY": "force", "LogLevel": "QUIET"}
# With -k, sudo takes the line even if it remembers us, so the program never gets it as input.
_SUDO_READING = ("sudo", "-k", "-S", "-p", "", "--")
_PASSWORD_TRIES = 3


def verify_destination(destination: str) -> None:
    if not _DESTINATION.fullmatch(destination):
        raise UsageError(
            f"{destination!r} is not a host name; use ssh:HOST, ssh:USER@HOST or "
            "ssh://USER@HOST:PORT, and put other settings in ~/.ssh/config"
        )


class SshHost(Host):
    """All commands share one connection, so a password is asked for once."""

    def __init__(self, destination: str) -> None:
        verify_destination(destination)
        self.destination = destination
        self._password: str | None = None
        # A socket's path has about 100 bytes, which macOS's own temporary folder nearly fills.
        self.folder = tempfile.mkdtemp(prefix="kemrank-", dir="/tmp")
        atexit.register(self._close)
        with tempfile.TemporaryFile("w+", errors="replace") as errors:
            status = subprocess.call(
                [*self._ssh(_MASTER_OPTIONS), "true"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
            errors.seek(0)
            if status:
                raise UsageError(f"cannot reach {destination}: {_last_line(errors.read(), status)}")

    def _ssh(self, options: dict[str, str], *more: str) -> list[str]:
        settings = [f"-o{name}={value}" for name, value in {**_OPTIONS, **options}.items()]
        return ["ssh", "-S", f"{self.folder}/socket", *settings, *more, "--", self.destination]

    def _control(self, request: str) -> bool:
        command = self._ssh(_CLIENT_OPTIONS, "-O", request)
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        return done.returncode == 0

    def _close(self) -> None:
        self._control("exit")
        shutil.rmtree(self.folder, ignore_errors=True)

    def expect_connection(self) -> None:
        """Call this before believing that a command failed there."""
        if not self._control("check"):
            raise UsageError(f"lost the connection to {self.destination}") from None

    def command(self, argv: Sequence[str]) -> list[str]:
        return [*self._ssh(_CLIENT_OPTIONS), f"exec {shlex.join(argv)}"]

    def attend(self, argv: Sequence[str]) -> bool:
        """Whether a command succeeds, in the user's sight. On a terminal it can ask questions."""
        options, keyboard = _CLIENT_OPTIONS, subprocess.DEVNULL
        if program.can_ask():
            options, keyboard = options | _TERMINAL_OPTIONS, sys.stdin.fileno()
        command = [*self._ssh(options), f"exec {shlex.join(argv)}"]
        status = subprocess.call(command, stdin=keyboard, stdout=sys.stderr)
        if status == program.INTERRUPTED:  # Through a terminal, Ctrl-C reaches only that end.
            raise KeyboardInterrupt
        if status:
            self.expect_connection()
        return not status

    def sudo(self, trial: Sequence[str]) -> Sudo:
        """The program's input and output are ours, so its sudo has no terminal on which to ask."""
        if self._password is None:
            if self.output("sudo", "-n", "--", *trial) is not None:
                return Sudo()
            if self.output("sudo", "-V") is None:
                raise UsageError(f"--sudo: {self.destination} has no sudo; log in there as root")
            self._password = self._ask_password(trial)
        return Sudo(_SUDO_READING, self._password)

    def _ask_password(self, trial: Sequence[str]) -> str:
        if not program.can_ask():
            raise UsageError(
                f"--sudo: sudo on {self.destination} needs a password; run this from a terminal"
            )
        with suppress(EOFError):
            for _ in range(_PASSWORD_TRIES):
                password = getpass.getpass(f"[sudo] password on {self.destination}: ")
                command = self.command([*_SUDO_READING, *trial])
                done = subprocess.run(command, input=f"{password}\n".encode(), capture_output=True)
                if not done.returncode:
                    return password
                self.expect_connection()
                ui.note(_last_line(done.stderr.decode(errors="replace"), done.returncode))
        raise UsageError(f"--sudo: sudo on {self.destination} did not give root")

    def read(self, path: str) -> str | None:
        return self.output("cat", path)

    def output(self, *argv: str) -> str | None:
        text = super().output(*argv)
        if text is None:
            self.expect_connection()
        return text

    def script(self, what: str, text: str, *arguments: str, data: bytes = b"") -> str:
        """Runs a fixed shell script, whose input is `data`, and returns its last line."""
        command = self.command(["sh", "-ec", text, "sh", *arguments])
        done = subprocess.run(command, input=data, capture_output=True)
        if done.returncode:
            self.expect_connection()
            cause = _last_line(done.stderr.decode(errors="replace"), done.returncode)
            raise UsageError(f"could not {what} on {self.destination}: {cause}")
        return _last_line(done.stdout.decode(errors="replace"), 0)


def _last_line(text: str, status: int) -> str:
    return (text.strip().splitlines() or [f"exit status {status}"])[-1]


@cache
def connect(destination: str) -> SshHost:
    return SshHost(destination)
