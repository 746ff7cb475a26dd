"""The wasm-simd library: a set of each kind, or with --long all sets and `ref` too."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest

from kemrank.cli.builds import selection
from kemrank.cli.setup import packages, paths
from kemrank.cli.wasm import tools
from kemrank.cli.wasm.build import WasmBuilder

SUBSET = "-Dbackends=wasm-simd -Dsets=ml-kem-512,lightsaber,ntru-hps2048509"


@dataclass(frozen=True)
class Compilation:
    source: Path
    flags: list
    output: str

    @property
    def in_library(self):
        return not self.output.startswith(("tests/", "libkernels"))


@pytest.fixture(scope="session")
def builder(pytestconfig):
    needs = [tools.CLANG, tools.NODE.need]
    if not all(map(packages.obtainable, needs)):
        pytest.skip("this system cannot build and run WebAssembly")
    packages.ensure(needs)
    with pytest.MonkeyPatch.context() as patch:
        if not pytestconfig.getoption("--long"):
            patch.setenv("KEMRANK_MESON_OPTIONS", f"{os.environ['KEMRANK_MESON_OPTIONS']} {SUBSET}")
        made = WasmBuilder(None, "")
    made.build("libkemrank.a")
    return made


@pytest.fixture(scope="session")
def compilations(builder):
    """Those of wasm-simd, with the flags that shape their code."""
    found = []
    for entry in selection.compilations(builder.folder):
        words = shlex.split(entry.command)
        if "-DKR_BACKEND=wasm_simd" in words:
            source = entry.source.resolve()
            flags = [
                word for word in words if word.startswith(("-I", "-D", "-U", "-std=", "-m", "-O"))
            ]
            found.append(Compilation(source, flags, entry.output))
    return found


@pytest.fixture(scope="session")
def wasi():
    """The command that runs a program."""
    return lambda program: [
        tools.NODE.path,
        "--no-warnings",
        paths.SOURCES / "cross" / "run-wasi.mjs",
        program,
    ]
