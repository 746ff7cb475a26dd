"""The toom generator refuses a chain that cannot be exact. tests/polymul checks the products."""

import subprocess
import sys

import pytest

from kemrank.cli import paths


def generate(output, target, ring):
    return subprocess.run(
        [sys.executable, "-B", "-m", "toomgen", output, target, "karatsuba", *ring.split()],
        cwd=paths.SOURCES / "polymul" / "toom",
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("target", ["ref", "m1", "rows"])
def test_a_chain_may_lose_every_spare_bit_and_no_more(tmp_path, target):
    exact, inexact = tmp_path / "exact.h", tmp_path / "inexact.h"
    assert generate(exact, target, "ntru677 677 704 2048 1 1 1").returncode == 0
    assert '"T5·T3·T3' in exact.read_text(encoding="utf-8")

    done = generate(inexact, target, "ntru677 677 704 4096 1 1 1")
    assert done.returncode == 1
    assert "the chain loses 5 bits of 4 spare" in done.stderr
    assert not inexact.exists()


@pytest.mark.parametrize(
    ("ring", "cause"),
    [
        ("ntru5 5 32 2048 1 1 1", "CHAINS has no row"),
        ("ntru677 739 768 2048 1 1 1", "covers 720 of 768 coefficients"),
        ("saber 128 128 8192 -1 4 5", "must cover exactly 128"),
        ("ntru677 677 704 2048 1 2 1", "inner splits need single products"),
        ("kyber 256 256 3329 1 4 3", "must be negacyclic"),
        ("kyber 256 256 12289 -1 4 3", "overflows 32 bits"),
    ],
)
@pytest.mark.parametrize("target", ["m1", "rows"])
def test_an_unfit_ring_is_refused_with_the_cause(tmp_path, target, ring, cause):
    done = generate(tmp_path / "out.h", target, ring)
    assert done.returncode == 1
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
