"""`kemrank tune`, and the tunings that it writes."""

import json
import subprocess
import sys
import tomllib

import pytest

from kemrank.cli.main import main
from kemrank.cli.setup import paths
from kemrank.manifest import library, tuning
from kemrank.manifest.contents import Contents

FIXTURE = paths.SOURCES / "tests/cli/fixtures/tuning-format-1.toml"
IDS = ["lightsaber/neon/toom", "ntru-hps2048509/neon/tmvp:T4.W4.K2.K2.S8"]


def test_a_tuning_is_written_as_it_is_read():
    file = tomllib.loads(FIXTURE.read_text())
    assert tuning.ids(file) == IDS
    assert tomllib.loads(tuning.text('a "label"\n[of two lines]', file["defaults"])) == file


@pytest.mark.parametrize("options", [{"tuning": str(FIXTURE)}, {"recipes": ",".join(IDS)}])
def test_a_tuning_changes_its_own_defaults_and_no_others(options):
    def defaults(given):
        entries = reversed(Contents("aarch64", given).implementations)
        return set({(each.set.name, each.backend.name): each.id for each in entries}.values())

    assert defaults(options) - defaults({}) == set(IDS)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 1", "names no default"),
        ("format = 2", "its format is 2"),
        ("[defaults.neno]\nsaber = 'ntt'", "unknown key 'neno'"),
        ("[defaults.neon]\nsabre = 'ntt'", "unknown key 'sabre'"),
        ("[defaults]\nneon = 'ntt'", "must be a table"),
        ("[defaults.neon]\nsaber = 3", "no multiplier"),
        ("[defaults.neon]\nsaber = 'toom:T4.T4.S16'", "loses 6 bits"),
        ("[defaults.neon]\nkyber512 = 'tmvp'", "no such implementation"),
        ("[defaults.avx2]\nsaber = 'toom'", "is for avx2"),
    ],
)
def test_a_bad_tuning_is_refused_before_any_build(capfd, tmp_path, text, cause):
    (tmp_path / "t.toml").write_text(text)
    assert main(["run", "--platform=model:a72", f"--tuning={tmp_path / 't.toml'}"]) == 2
    said = capfd.readouterr().err
    assert cause in said
    assert "Building" not in said


def test_meson_is_told_why_a_tuning_cannot_be_followed(tmp_path):
    (tmp_path / "t.toml").write_text("[defaults.ref]\nsaber = 'toom:T4.T4.S16'")
    command = [sys.executable, "-B", "-m", "manifest", "x86_64", f"tuning={tmp_path / 't.toml'}"]
    done = subprocess.run(command, cwd=paths.SOURCES, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("the tuning names saber/ref/toom:T4.T4.S16: T4.T4.S16 loses")


def test_the_estimate_puts_few_products_first_and_lists_only_what_is_exact():
    held = library.load()
    ring, backend, toom = held.rings["ntru677"], held.backends["avx2"], held.strategies["toom"]
    found = toom.candidates(ring, backend, {})
    assert found.index("toom:T3.T5.T3.S16") < found.index("toom:K5.K3.K3.S16")
    assert not any(each.count("T4") + each.count("T5") > 1 for each in found)  # 5 bits are spare.
    assert f"toom:{toom.method(ring, backend, {})}" not in found


@pytest.mark.long
def test_a_search_beats_a_slow_default_resumes_and_gives_a_tuning_that_runs(kemrank):
    kemrank.use_subset("--werror -Dsets=lightsaber -Dtoom_base=schoolbook")
    where = ["--platform=model:a72", "--only=lightsaber/neon/toom"]
    first = kemrank("tune", *where, "--seconds=1", "--out=first")
    assert first.returncode == 0, first.stderr
    (winner,) = tuning.ids(tomllib.loads((kemrank.folder / "first/tuning.toml").read_text()))
    assert winner.startswith("lightsaber/neon/toom:T4.K2.K2.K2")
    assert "Against stack" in (kemrank.folder / "first/report.html").read_text()

    again = kemrank("tune", *where, "--seconds=0", "--out=again")
    assert f"{winner} takes 0." in again.stdout

    ran = kemrank("run", where[0], "--only=*/neon", "--tuning=first/tuning.toml", "--out=ran")
    assert ran.returncode == 0, ran.stderr
    (run,) = json.loads((kemrank.folder / "ran/results.json").read_text())["runs"]
    assert run["rows"][0]["id"] == winner
