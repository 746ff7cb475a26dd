"""The estimate for Intel's cores meets the limits that it is built from, on made-up traces."""

import importlib
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from kemrank.cli.hosts import cpu
from kemrank.cli.hosts.host import Host
from kemrank.cli.setup import paths

MCA = shutil.which("llvm-mca-19") or shutil.which("llvm-mca")
pytestmark = pytest.mark.skipif(
    (sys.platform, cpu.architecture(Host())) != ("linux", "x86_64") or not MCA,
    reason="needs x86-64 Linux and llvm-mca",
)
BASE = 0x10000
NOP, LONG_NOP = "nop", ".byte 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0"


@pytest.fixture
def estimate(monkeypatch, tmp_path):
    """Of some passes through straight code."""
    monkeypatch.syspath_prepend(paths.SOURCES / "benchmarks")
    model = importlib.import_module("x86_estimate")

    def run(lines, passes, core="skylake"):
        file, code = tmp_path / "code.o", tmp_path / "code.bin"
        subprocess.run(["as", "-o", file], input="\n".join([*lines, ""]), text=True, check=True)
        subprocess.run(["objcopy", "-Obinary", file, code], check=True)
        addresses = [each.ip for each in model.iced.Decoder(64, code.read_bytes(), ip=BASE)]
        offset = file.read_bytes().index(code.read_bytes())
        maps = f"{BASE:x}-{2 * BASE:x} r-xp {offset:x} 0:0 0 {file}"
        words = np.array([*addresses * passes, 0], np.uint64)
        (share,) = model.estimate(model.Trace(words.tobytes() + maps.encode()), core, MCA).values()
        return share

    return run


def test_a_small_loop_is_bound_by_renaming(estimate):
    share = estimate([LONG_NOP] * 100, 20)
    assert (share.instructions, share.code_bytes, share.undecoded) == (2000, 800, 0)
    assert (share.cycles, share.beside_sibling) == (500, 1000)


def test_a_large_loop_is_bound_by_decoding(estimate):
    share = estimate([LONG_NOP] * 2000, 2)
    assert (share.undecoded, share.cycles) == (4000, 4000 * 8 / 16)


@pytest.mark.parametrize(
    ("before", "core", "missed"),
    [(5, "skylake", False), (6, "skylake", True), (6, "icelake", False)],
)
def test_the_jump_erratum(estimate, before, core, missed):
    lines = [*[LONG_NOP] * 3, *[NOP] * before, "jne ."]
    assert bool(estimate(lines, 3, core).undecoded) == missed


def test_a_call_is_cheap(estimate):
    assert estimate(["call .", "ret"], 100).cycles < 300


def test_what_skylake_lacks_is_counted(estimate):
    lines = ["vpermb %zmm0, %zmm1, %zmm2", "vpermw %zmm0, %zmm1, %zmm3"]
    assert [estimate(lines, 5, core).lacked for core in ("skylake", "icelake")] == [5, 0]


def test_an_estimate_says_when_this_cpu_lacks_what_the_core_has(monkeypatch):
    monkeypatch.syspath_prepend(paths.SOURCES / "benchmarks")
    heading = importlib.import_module("intel_estimate").heading
    zen_3 = {"sha-ni": "on", "vaes": "on", "vbmi": "absent"}
    assert "This CPU lacks vbmi, so they are of base paths" in heading("icelake", zen_3)
    assert "lacks" not in heading("skylake", zen_3) + heading("icelake", zen_3 | {"vbmi": "on"})


@pytest.mark.long
def test_the_script_hides_the_options_from_skylake_alone():
    script = paths.SOURCES / "benchmarks" / "intel_estimate.py"
    options = ["--operation=keygen", "--core=skylake", "--core=icelake", "--functions=3"]
    command = [sys.executable, script, "kyber768-90s/avx2/ntt", *options]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert re.findall(r"Estimates for (\w+), which were not measured", said) == [
        "skylake",
        "icelake",
    ]
    assert "instructions a call that" not in said
    totals = re.findall(r"\| keygen \| ([\d,]+) ", said)
    skylake, icelake = (int(each.replace(",", "")) for each in totals)
    assert skylake > 1.5 * icelake or "sha_ni" not in cpu.features(Host())
