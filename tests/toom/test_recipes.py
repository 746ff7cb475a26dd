"""The toom generator refuses a chain that cannot be exact. tests/polymul checks the products."""

import subprocess
import sys
from fractions import Fraction

import pytest

from codegen.recipe import RecipeError
from kemrank.cli.setup import paths
from polymul.toom.generate import steps
from polymul.toom.generate.__main__ import header
from polymul.toom.generate.chains import Ring

OF_677, OF_256 = "T5.T3.T3.S16", "T4.K2.K2.S16"


def ring(text):
    name, *numbers = text.split()
    return Ring(name, *map(int, numbers))


def units(size):
    return [[Fraction(i == j) for j in range(size)] for i in range(size)]


@pytest.mark.parametrize("split", steps.SPLITS.values(), ids=steps.SPLITS)
def test_the_steps_compute_the_matrices(split):
    columns = [steps.evaluate(split, unit) for unit in units(split.ways)]
    assert tuple(zip(*columns, strict=True)) == split.forms
    for unit, taps in zip(units(split.points), split.taps, strict=True):
        leaves = (steps.stored([value]) for value in unit)
        assert steps.interpolate([split], leaves, [Fraction(0)] * len(taps)) == taps


@pytest.mark.parametrize("target", ["ref", "m1", "x86_wasm"])
def test_a_chain_may_lose_every_spare_bit_and_no_more(target):
    assert '"T5.T3.T3.' in header(ring("ntru677 677 704 2048 1 1 1"), target, OF_677)
    with pytest.raises(RecipeError, match="loses 5 bits of 4 spare"):
        header(ring("ntru677 677 704 4096 1 1 1"), target, OF_677)


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ("ntru5 5 32 2048 1 1 1", "twice the 32 or more"),
        ("ntru677 739 768 2048 1 1 1", "covers 720 of 768 coefficients"),
        ("saber 192 192 8192 -1 4 5", "must cover exactly 192"),
        ("kyber 256 256 3329 1 4 3", "must be negacyclic"),
        ("kyber 256 256 12289 -1 4 3", "overflows 32 bits"),
    ],
)
@pytest.mark.parametrize("target", ["m1", "x86_wasm"])
def test_an_unfit_ring_is_refused_with_the_cause(target, shape, cause):
    with pytest.raises(RecipeError, match=cause):
        header(ring(shape), target, OF_677 if shape.startswith("ntru") else OF_256)


@pytest.mark.parametrize(
    ("recipe", "cause"), [("T4.K2.S32", "must end in S16"), ("W4.K2.K2.S16", "has 'W4'")]
)
def test_a_recipe_that_toom_cannot_follow_is_refused(recipe, cause):
    with pytest.raises(RecipeError, match=cause):
        header(ring("saber 256 256 8192 -1 4 5"), "ref", recipe)


def test_the_command_gives_the_cause_and_writes_nothing(tmp_path):
    command = [sys.executable, "-B", "-m", "polymul.toom.generate", tmp_path / "out.h", "ref"]
    shape = ["ntru677", "677", "704", "4096", "1", "1", "1", OF_677]
    done = subprocess.run([*command, *shape], cwd=paths.SOURCES, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == "toom, ring ntru677: T5.T3.T3.S16 loses 5 bits of 4 spare\n"
    assert not (tmp_path / "out.h").exists()
