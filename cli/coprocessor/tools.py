"""What simulation and synthesis share: the circuit's files, the tools, and the cache."""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path

from kemrank.cli.builds.builder import run_step
from kemrank.cli.coprocessor.images import HARDWARE
from kemrank.cli.hosts.host import Host
from kemrank.cli.setup import paths
from kemrank.cli.setup.packages import Need
from kemrank.errors import UnavailableError

TOP = "kr_coprocessor"


def _need(program: str) -> Need:
    packages = {manager: [program] for manager in ("apt-get", "dnf", "brew")}
    return Need(program.capitalize(), lambda: shutil.which(program) is not None, packages)


VERILATOR, YOSYS = _need("verilator"), _need("yosys")


def circuit() -> dict[str, str]:
    """The text of each file, the package first."""
    found = sorted((HARDWARE / "rtl").glob("*.sv"), key=lambda p: (p.stem != "kr_pkg", p.name))
    return {path.name: path.read_text("utf-8") for path in found}


def answer(*command: str) -> str:
    """The first line that a tool prints."""
    if not (said := Host().output(*command)):
        raise UnavailableError(f"`{' '.join(command)}` failed")
    return said.splitlines()[0]


def fingerprint(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def cache() -> Path:
    folder = paths.cache() / "rtl"
    folder.mkdir(exist_ok=True)
    return folder


def fill(folder: Path, texts: dict[str, str]) -> None:
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")


def run(folder: Path, *command: str) -> None:
    """Runs a tool on files in the folder, so that it never meets a path with spaces."""
    run_step(command[0], command, folder, cache() / f"{command[0]}.log")
