"""--ring and --small, from the command line to the table."""

import json
import shlex

import pytest

from kemrank.cli.main import main
from kemrank.cli.setup import paths
from kemrank.manifest import tuning

RING = "--ring=x^40-x^35+1 mod 3329"
NAME = "x^40-x^35+1_mod_3329_small_2"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "--ring=x^761-x-2 mod 4591"], "the coefficient 2"),
        (["tune", "--ring=x^4096+1 mod 12289"], "from 1 to 2048"),
        (["run", "--small=1"], "--small needs a --ring"),
        (["run", RING, "--small=2000"], "from 1 to 1664"),
        (["run", RING, "--platform=wasm:node"], "takes no recipes or rings"),
        (["run", RING, "--platform=model:a72", "--multiplier=toom:K2.S16"], "covers 32 of 40"),
        (["run", "--ring=x^9+x mod 5", "--platform=model:a72", "--multiplier=tmvp"], "constant"),
        (["run", f"--multiplier={NAME}=ntt"], "give it as --ring too"),
        (["check", RING, "--constant-time"], "whole KEMs"),
        (["profile", "x^9+1+x_mod_5/ref/ntt"], "must be written x^9+x+1_mod_5"),
    ],
)
def test_a_mistake_is_refused_before_any_build(capfd, arguments, cause):
    assert main(arguments) == 2
    said = capfd.readouterr().err
    assert cause in said
    assert "Configuring" not in said


def test_list_says_why_a_strategy_cannot_serve(capfd):
    assert main(["list", "--ring=x^9+x mod 5", "--platform=model:a72"]) == 0
    said = capfd.readouterr().out
    assert "x^9+x_mod_5/neon/toom" in said
    assert "tmvp for x^9+x_mod_5: its matrix is Toeplitz only if" in said


def test_a_tuning_names_a_ring_in_quotes(tmp_path):
    choices = {tuning.Key("ntt", "neon", NAME): "P3329.R2.S40"}
    (tmp_path / "t.toml").write_text(tuning.text([], choices))
    assert tuning.read(tmp_path / "t.toml") == tuning.from_words(tuning.words(choices)) == choices


def test_every_strategy_is_checked_and_timed(capfd, tmp_path):
    arguments = [RING, "--small=2", "--platform=model:a72", "--only=*/neon", f"--out={tmp_path}"]
    assert main(["run", *arguments]) == 0
    (run,) = json.loads((tmp_path / "results.json").read_text())["runs"]
    rows = {row["id"].removeprefix(f"{NAME}/neon/"): row for row in run["rows"]}
    assert list(rows) == ["ntt", "toom", "tmvp", "schoolbook"]
    for row in rows.values():
        assert (row["kind"], row["operation"]) == ("multiplier", "product")
        assert "extreme" in row["check"]["method"]
        assert row["samples"]
        assert row["code_bytes"]
    recipe = run["recipes"][f"{NAME}/neon/ntt"].partition(",")[0]
    assert recipe.startswith("P3329.")
    assert recipe in capfd.readouterr().out


@pytest.mark.long
def test_the_manual_leads_from_a_ring_to_a_table(kemrank):
    page = (paths.SOURCES / "docs/rings.md").read_text().replace("\\\n", "")
    for line in page.splitlines():
        if line.lstrip().startswith("./kemrank"):
            done = kemrank(*shlex.split(line, comments=True)[1:])
            assert done.returncode == 0, done.stderr
    assert "P4591.R17.R6.S16" in (kemrank.folder / "ring.tex").read_text()
    assert (kemrank.folder / "product/ring761_4591.h").is_file()
    (run,) = json.loads((kemrank.folder / "first/results.json").read_text())["runs"]
    assert len(run["rows"]) == 8
