"""What the memory tests share: extra builds, and ways into any build."""

import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from kemrank.cli.builds import toolchain
from kemrank.cli.builds.builder import Builder
from kemrank.cli.builds.selection import compilations
from kemrank.cli.builds.tools import tool_environment


@dataclass
class Unit:
    """One compilation of the library."""

    source: Path
    output: Path
    command: list[str]
    """Without its source and outputs."""

    @property
    def backend(self):
        found = (word for word in self.command if word.startswith("-DKR_BACKEND="))
        return next(found, "=shared").partition("=")[2]


def library_units(builder):
    builder.build("libkemrank.a")
    inputs = subprocess.check_output(
        [shutil.which("ninja", path=tool_environment()["PATH"]), "-t", "inputs", "libkemrank.a"],
        cwd=builder.folder,
        text=True,
    )
    members = set(inputs.splitlines())
    found = []
    for entry in compilations(builder.folder):
        if entry.output in members:
            words = shlex.split(entry.command)
            output = builder.folder / entry.output
            found.append(Unit(entry.source.resolve(), output, words[: words.index("-MD")]))
    assert found
    return found


@pytest.fixture(scope="session")
def units():
    return library_units


@pytest.fixture
def vector_backend(native):
    runnable = {row.backend for row in native.catalogue.implementations if row.runnable}
    return next(name for name in ("avx2", "neon", "ref") if name in runnable)


@pytest.fixture
def extra_build(monkeypatch):
    def make(options, cflags, cc=None, aarch64=False):
        usual = "--werror -Dtests=true -Dharness=disabled"
        monkeypatch.setenv("KEMRANK_MESON_OPTIONS", f"{usual} {options}")
        return Builder((toolchain.aarch64 if aarch64 else toolchain.native)(cc, cflags))

    return make
