"""Builds of peers' sources that are made once, and kept in the cache."""

import fcntl
import hashlib
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from kemrank.cli.builds.toolchain import Toolchain
from kemrank.cli.builds.tools import run_step, tool_environment
from kemrank.cli.setup import paths


def once(name: str, identity: Sequence[object], make: Callable[[Path], None]) -> Path:
    """A folder that `make` has filled, now or in an earlier run with the same identity."""
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()[:12]
    folder = paths.cache() / "build" / "peers" / f"{name}-{digest}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.is_dir():
            scratch = folder.with_suffix(".part")
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            make(scratch)
            scratch.rename(folder)
    return folder


def run(name: str, command: Sequence[object], folder: Path) -> None:
    log = paths.cache() / f"{name}.log"
    run_step(f"building {name}", list(map(str, command)), folder, log, tool_environment())


def objects(
    name: str,
    toolchain: Toolchain,
    flags: Sequence[str],
    sources: Sequence[Path],
    inputs: Sequence[object] = (),
) -> list[Path]:
    """`inputs` are whatever else they depend on."""
    command = [*toolchain.cc, "-c", "-ffunction-sections", "-fdata-sections", *flags, *sources]
    identity = [toolchain.banner, command, [source.read_bytes() for source in sources], *inputs]
    return sorted(once(name, identity, lambda folder: run(name, command, folder)).glob("*.o"))
