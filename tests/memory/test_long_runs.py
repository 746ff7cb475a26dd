"""The C tests of this folder with more cases than CI has time for."""

import math
import subprocess

import pytest

from kemrank.cli.setup import packages, paths
from kemrank.cli.wasm import tools
from kemrank.cli.wasm.build import WasmBuilder

pytestmark = pytest.mark.long

QEMU = ["qemu-aarch64", "-cpu", "max"]
# The NTRUs get fewer than their share, since their cases take far longer.
CASES = {"kyber": 560_000, "saber": 290_000, "ntru": 150_000, "ntruprime": 20_000}


def run(builder, name, *arguments, emulator=()):
    """Returns the number with which the test's report begins."""
    program = builder.program(f"tests/test-memory-{name}")
    command = [*emulator, program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    print(done.stdout, end="")
    return int(done.stdout.split()[0])


def test_a_million_cases(native):
    rows = [r for r in native.catalogue.implementations if r.runnable and r.backend != "ref"]
    if not rows:
        pytest.skip("this CPU runs no vector back end")
    total = 0
    for family, cases in CASES.items():
        ids = [row.id for row in rows if native.catalogue.sets[row.set].family == family]
        total += run(native.builder, "properties", math.ceil(cases / len(ids)), *ids)
    assert total >= 1_000_000


def test_every_implementation_at_every_gap(native):
    rows = [row for row in native.catalogue.implementations if row.runnable]
    assert run(native.builder, "buffers", 64) == len(rows)


def test_every_neon_implementation(qemu):
    rows = [row for row in qemu.catalogue.implementations if row.backend.startswith("neon")]
    assert run(qemu.builder, "properties", 42, "*/neon*", emulator=QEMU) == 42 * len(rows)
    assert run(qemu.builder, "buffers", 2, "*/neon*", emulator=QEMU) == len(rows)
    assert run(qemu.builder, "stack", 1, "*", emulator=QEMU) > 0


def test_avx512_on_simde(simde, vector_backend, extra_build):
    packages.offer([simde])
    if vector_backend != "avx2" or not simde.present():
        pytest.skip("needs AVX2 and SIMDe")
    sets = "-Dsets=ml-kem-512,lightsaber,ntru-hps2048509"
    builder = extra_build(f"-Dsimde=true -Dbackends=avx512,ref -Dmultipliers=ntt,tmvp {sets}", "")
    assert run(builder, "properties", 420, "*/avx512/*") == 5 * 420
    assert run(builder, "buffers", 64, "*/avx512/*") == 5


def test_wasm_simd():
    needs = [tools.CLANG, tools.NODE.need]
    packages.offer(needs)
    if not all(need.present() for need in needs):
        pytest.skip("needs Node, and Clang with wasi-libc")
    node = [tools.NODE.path, "--no-warnings", paths.SOURCES / "cross/run-wasi.mjs"]
    assert run(WasmBuilder(None, ""), "properties", 420, "*/wasm-simd/*", emulator=node) >= 420
