"""The library passes `kemrank check --constant-time`."""

import os
import re
import sys
from xml.etree import ElementTree

import pytest

from kemrank.cli.setup import packages

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the checks need Linux's tools")

# Both kinds of Kyber's hashes and of NTRU, and each multiplier, with a gap for the back ends.
SAMPLE = (
    *("ml-kem-512/{}/ntt", "kyber1024-90s/{}/ntt", "lightsaber/{}"),
    *("ntru-hps2048509/{}/tmvp", "ntru-hrss701/{}/tmvp"),
)
LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os"]


def passing(kemrank, *arguments):
    """The number of implementations whose branches and addresses pass."""
    done = kemrank("check", "--constant-time", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "(no secret left on the stack)" in done.stdout
    assert "as Valgrind cannot run avx512" not in done.stdout
    assert re.search(r"no division in \d+,\d+", done.stdout)
    return int(re.search(r"(\d+) of \1 implementations pass \(.*branch", done.stdout)[1])


def only(*patterns):
    return [f"--only={pattern}" for pattern in patterns]


def test_a_selection_under_valgrind(kemrank):
    """One set stands for the code that is stepped through."""
    sets = ["ml-kem-512/{}", "saber/{}", "ntru-hps2048509/{}/t*", "ntru-hrss701/{}/ntt"]
    backends = ["ref", "neon*" if packages.is_arm_board() else "avx2"]
    chosen = (each.format(backend) for each in sets for backend in backends)
    assert passing(kemrank, *only(*chosen, "kyber768-90s/*/ntt")) >= 20


def test_a_selection_in_the_emulator(kemrank):
    kyber = ["ml-kem-512/neon*/ntt", "kyber768-90s/neon-sha3/ntt"]
    others = ["saber/neon/toom", "ntru-hps2048509/neon/tmvp"]
    assert passing(kemrank, "--platform=model:m1", *only(*kyber, *others)) == 6


def test_back_ends_that_the_cpu_lacks_are_named(kemrank):
    arguments = ["--platform=model:a72", "--junit=out.xml", *only("ml-kem-512/neon*/ntt")]
    done = kemrank("check", "--constant-time", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    (gap,) = re.findall("NOT CHECKED.*", done.stdout)
    assert set(re.findall(r"neon[-\w]*", gap)) == {"neon-rdm", "neon-sha3"}
    (skipped,) = ElementTree.parse(kemrank.folder / "out.xml").iterfind(".//testcase[skipped]")
    assert gap.endswith(skipped.get("name"))


def test_a_valgrind_that_cannot_start_is_no_finding(kemrank, tmp_path):
    (tmp_path / "valgrind").write_text("#!/bin/sh\necho 'Fatal error at startup' >&2; exit 1\n")
    (tmp_path / "valgrind").chmod(0o755)
    kemrank.env["PATH"] = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    done = kemrank("check", "--constant-time", *only("ml-kem-512"))
    assert (done.returncode, done.stdout) == (2, "")
    assert "Fatal error at startup" in done.stderr


def test_a_platform_without_a_method_is_refused(kemrank):
    done = kemrank("check", "--constant-time", "--platform=wasm:node")
    assert done.returncode == 2
    assert "cannot check wasm:node" in done.stderr


@pytest.mark.long
def test_every_implementation_under_valgrind(kemrank):
    assert passing(kemrank, "--platform=native") > 100


@pytest.mark.long
def test_every_neon_implementation_in_the_emulator(kemrank):
    """NTRU's `ref` takes minutes there, so one set stands for it."""
    patterns = only("*/neon*", "family:kyber", "family:saber", "ntru-hps2048509/ref/tmvp")
    assert passing(kemrank, "--platform=model:m1", *patterns) > 200


@pytest.mark.long
@pytest.mark.parametrize("platform", ["native", "model:m1"])
@pytest.mark.parametrize(
    ("cc", "flags"),
    [
        *((cc, level) for cc in ("gcc", "clang") for level in LEVELS),
        ("clang", "-O2 -fno-vectorize"),
    ],
)
def test_each_compiler_and_level(kemrank, clang, platform, cc, flags):
    cc = clang if cc == "clang" else cc
    kemrank.use_subset("")
    backends = ["*"] if platform == "native" else ["neon", "neon-sha3"]
    chosen = only(*(each.format(backend) for each in SAMPLE for backend in backends))
    if platform == "native":  # Unoptimised, its key generation takes minutes in the emulator.
        chosen += only("sntrup761/*/ntt")
    assert passing(kemrank, "--platform", platform, "--cc", cc, "--cflags", flags, *chosen) >= 16


@pytest.mark.long
@pytest.mark.skipif(packages.is_arm_board(), reason="avx512 builds only for x86-64")
def test_avx512_on_simde(simde, kemrank):
    packages.ensure([simde])
    kemrank.use_subset("-Dsimde=true")
    assert passing(kemrank, *only(*(each.format("avx512") for each in SAMPLE))) == 8
