"""What simulation and synthesis share: the circuit's files, and a place to run their tools."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from kemrank.errors import UnavailableError
from kemrank.hardware.images import HARDWARE

TOP = "kr_coprocessor"


@dataclass(frozen=True)
class Workshop:
    """What the caller lends to Verilator and Yosys."""

    cache: Path
    """An existing folder, for simulators, areas and logs."""
    output: Callable[..., str | None]
    """What a command prints, if it succeeds."""
    run_step: Callable[[str, Sequence[str], Path, Path], None]
    """Takes a step's name, its command, its folder and a log file. Raises if the command fails."""
    waiting: Callable[[str], AbstractContextManager[object]]
    """Tells the user about long work."""

    def answer(self, *command: str) -> str:
        """The first line that a tool prints."""
        if not (said := self.output(*command)):
            raise UnavailableError(f"`{' '.join(command)}` failed")
        return said.splitlines()[0]

    @contextmanager
    def scratch(self, texts: dict[str, str]) -> Iterator[Path]:
        """A temporary folder with these files."""
        with TemporaryDirectory(dir=self.cache) as folder:
            fill(Path(folder), texts)
            yield Path(folder)

    def run(self, folder: Path, *command: str) -> None:
        """Runs a tool on files in the folder, so that it never meets a path with spaces."""
        self.run_step(command[0], command, folder, self.cache / f"{command[0]}.log")


def circuit() -> dict[str, str]:
    """The text of each file, the package first."""
    found = sorted((HARDWARE / "rtl").glob("*.sv"), key=lambda p: (p.stem != "kr_pkg", p.name))
    return {path.name: path.read_text("utf-8") for path in found}


def fingerprint(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def fill(folder: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
