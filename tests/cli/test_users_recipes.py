"""Recipes from the command line and from suite files."""

import csv
import json
import random
import shlex
from itertools import product

import pytest

from kemrank.cli.jobs import planner
from kemrank.cli.main import _parser, main
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.setup import paths
from kemrank.manifest.contents import Contents

PLAIN = "toom:T4.K2.K2.S16"
SETS = ("kyber512", "lightsaber", "ntru-hps2048509", "ntru-hrss701")


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("ntru-hps2048509=toom:T4.T4.K2.S16", "loses 6 bits of 5 spare"),
        ("ntru-hrss701=toom:T4.K2.K2.S16", "covers 256 of 704"),
        ("ntru-hps2048509=toom:K5.K5.K5.S16", "twice the 512 or more"),
        ("saber=toom:T3.T3.K2.S16", "exactly 256"),
        ("saber=toom:T4.K2.S32", "must end in S16"),
        ("saber=toom:K2.K2.K2.K2.T4.S4", "must end in S16"),
        ("saber=toom:T7.S64", "has 'T7'"),
        ("saber=toom:T4.K2.K2", "the side of its leaf"),
        ("saber=toom:K2.K2.K2.K2.K2.K2.K2.K2.K2.K2.S1", "past 9 splits"),
        ("saber=toom:T4,K2,K2,S16", "is no recipe"),
        ("saber=toom:", "is no recipe"),
        ("saber=tmvp:T4.K2.K3.S12", "a leaf that 8 divides"),
        ("saber=ntt:T4.S64", "must name primes, radices and a leaf"),
        ("saber=ntt:P7681.R8.R4.S8", "would overflow"),
        ("saber=ntt:P7681.P4591.R8.R4.S8", "order 64; 4591 has none"),
        ("saber=ntt:P7681.P3329.R8.R2.S8", "needs 256, or 511 or more"),
        ("saber=ntt:P7683.R8.R4.S8", "no odd prime"),
        ("kyber=ntt:P3329.R8.R8.S4", "a multiple of 8"),
        ("saber=schoolbook:S64", "only ntt, toom, tmvp"),
        ("kyber=tmvp:T4.K2.K2.S16", "power of two"),
        (f"sabre={PLAIN}", "saber"),
    ],
)
def test_a_bad_recipe_is_refused_before_any_build(capfd, option, cause):
    assert main(["run", "--platform=model:a72", "--multiplier", option]) == 2
    said = capfd.readouterr().err
    assert cause in said
    assert "Building" not in said


def planned(*arguments):
    args = _parser().parse_args(["run", "--platform=model:a72", *arguments])
    (plan,) = planner.plan(args, planner.find_suite(args.suite), Sampling())
    return {task.id for task in plan.tasks}


def test_a_recipe_is_judged_by_the_selected_back_ends(capfd):
    """NEON takes no leaf of 12, and `ref` does."""
    odd = "tmvp:T4.K2.K3.S12"
    choice = ["schemes", f"--multiplier=saber={odd}"]
    assert planned(*choice, "--only=lightsaber/ref/*:*") == {f"lightsaber/ref/{odd}"}
    assert not capfd.readouterr().err
    assert planned(*choice, "--only=lightsaber/*/*:*") == {f"lightsaber/ref/{odd}"}
    assert "leaving out lightsaber/neon/tmvp: " in capfd.readouterr().err


def test_a_recipe_is_judged_by_the_selected_sets(capfd):
    choice = "--multiplier=ntru=toom:T4.K2.K2.K2.S16"
    assert len(planned(choice, "--only=ntru-hps2048509/neon")) == 1
    assert not capfd.readouterr().err
    assert main(["run", "--platform=model:a72", choice, "--only=ntru-hrss701"]) == 2
    assert "covers 512 of 704" in capfd.readouterr().err


def test_a_suite_file_s_recipe_is_refused_with_its_reason(capfd, tmp_path):
    (tmp_path / "s.toml").write_text("[multipliers]\nsaber = ['toom:T4.T4.S16']")
    assert main(["run", str(tmp_path / "s.toml"), "--platform=model:a72"]) == 2
    assert "loses 6 bits" in capfd.readouterr().err


def test_a_recipe_that_no_row_uses_gets_a_warning(capfd):
    ids = planned(f"--multiplier=saber={PLAIN}", "--only=lightsaber/ref")
    assert ids == {"lightsaber/ref/toom"}
    assert f"no selected row uses saber={PLAIN}" in capfd.readouterr().err


def test_a_platform_that_takes_no_recipe_says_so(capfd):
    assert main(["run", "--platform=wasm:node", f"--multiplier=saber={PLAIN}"]) == 2
    assert "wasm:node takes no recipes" in capfd.readouterr().err


def test_a_recipe_stands_beside_ours_as_a_product_and_in_the_kem(capfd, tmp_path):
    typed = ["--multiplier=lightsaber=Toom: t4.k2.k2.s16", "--multiplier=lightsaber=toom"]
    only = ["--only=lightsaber/neon", "--platform=model:a72", f"--out={tmp_path / 'out'}"]
    assert main(["run", *typed, *only]) == 0
    said = " ".join(capfd.readouterr().out.split())
    assert PLAIN in said
    assert "fastest multiplier of its set and back end" in said
    (run,) = json.loads((tmp_path / "out/results.json").read_text())["runs"]
    assert run["recipes"][f"lightsaber/neon/{PLAIN}"] == "T4.K2.K2.S16, transposed after split 3"
    assert run["recipes"]["lightsaber/neon/toom"].startswith("T4.K2.K2.K2.K2.K2.S2, strided")
    assert run["lanes"]["lightsaber/neon/toom"] == "x1"

    assert main(["report", str(tmp_path / "out"), "--table=recipes", "--format=csv"]) == 0
    lines = {
        line["multiplier"]: line for line in csv.DictReader(capfd.readouterr().out.splitlines())
    }
    assert set(lines) == {"toom", PLAIN}
    # The plain schoolbook product makes over twice the multiplications of ours.
    assert all(float(lines[PLAIN][f"{each}_ratio"]) > 1.1 for each in ("product", "encaps"))


@pytest.mark.long
def test_the_manual_s_commands_work(kemrank):
    page = (paths.SOURCES / "docs/recipes.md").read_text().replace("\\\n", "")
    (kemrank.folder / "examples").symlink_to(paths.SOURCES / "examples")
    for line in page.splitlines():
        if line.startswith("./kemrank"):
            done = kemrank(*shlex.split(line)[1:])
            assert done.returncode == 0, done.stderr
    assert "T3.T4.K2.K2.S16" in (kemrank.folder / "recipes.tex").read_text()


def draw(architecture, backend, seed):
    """For each set and strategy, a random recipe among those that the back end accepts."""
    chance, words = random.Random(seed), []
    for name, strategy in product(SETS, ("toom", "tmvp")):
        for _ in range(20_000):
            splits = chance.choices(["K2", "K2", "K3", "K5", "T3", "T4", "T5", "W4", "W5"], k=5)
            recipe = ".".join(
                [*splits[: chance.randint(1, 5)], f"S{chance.choice([4, 8, 16, 24])}"]
            )
            word = f"{name}={strategy}:{recipe}"
            options = {"recipes": word, "sets": name, "backends": backend}
            if any(
                each.strategy.recipe for each in Contents(architecture, options).implementations
            ):
                words.append(word)
                break
    return words


@pytest.mark.long
@pytest.mark.parametrize(
    ("platform", "backend", "seed"),
    [("native", "avx2", 1), ("native", "ref", 2), ("qemu", "neon", 3), ("qemu", "neon-sha3", 4)],
)
def test_random_recipes_give_the_right_bytes(kemrank, unbuilt, platform, backend, seed):
    target = unbuilt(platform)
    if backend not in {task.id.backend for task in target.catalogue.tasks}:
        pytest.skip(f"this CPU cannot run {backend}")
    words = draw(target.cpu()[0], backend, seed)
    assert len(words) == 7  # Kyber has no tmvp.
    kemrank.use_subset(f"--werror -Drecipes={','.join(words)}")
    done = kemrank("check", f"--platform={platform}", f"--only=*/{backend}/*:*")
    assert done.returncode == 0, f"{words}\n{done.stdout}{done.stderr}"
