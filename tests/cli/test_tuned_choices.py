"""How `tune` chooses recipes, defaults and lanes, and that each choice of lanes is sound."""

import json

import pytest
import synthetic

from kemrank.cli.jobs import winners
from kemrank.ids import Id
from kemrank.manifest import library, tuning
from kemrank.manifest.contents import Contents
from kemrank.manifest.tuning import Key
from kemrank.reports.rank import comparison
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import from_run

RIVAL = "K2.T4.K2.S16"
TOOM, LANES = Key("toom", "neon", "saber"), Key("lanes", "neon", "lightsaber")


def judge(times):
    rows = [synthetic.row(i, time, op) for i, time in times.items() for op in KEM_OPERATIONS]
    run = synthetic.run(rows)
    return winners.Judge(from_run(synthetic.results(run), run))


@pytest.mark.parametrize(
    ("rival", "wins", "defaults"),
    [(1070, False, ["ntt", "ntt"]), (1000, True, ["ntt", "ntt"]), (900, True, ["toom", "ntt"])],
)
def test_only_a_clear_win_changes_a_recipe_or_a_default(rival, wins, defaults):
    names = ("lightsaber", "saber")
    members = [[Id.of(name, "neon", each) for each in ("ntt", "toom")] for name in names]
    times = {f"lightsaber/neon/toom:{RIVAL}": rival, f"saber/neon/toom:{RIVAL}": 990}
    for ntt, toom in members:
        times |= {ntt: 1000, toom: 1100}
    chosen = winners.of_ring(judge(times), Contents("aarch64", {}), members)
    assert chosen.pop(TOOM) == (RIVAL if wins else tuning.ours()[TOOM])
    assert list(chosen.values()) == defaults


def test_lanes_without_a_figure_cannot_win():
    field = {lanes: Id(f"lightsaber/neon/ntt@{lanes}") for lanes in ("x1", "x2", "x3")}
    timed = judge({field["x1"]: 1000, field["x3"]: 900})
    assert timed.choose(LANES, field) == {LANES: "x3"}


def test_reports_say_which_lanes_ran_and_compare_warns_of_others():
    def series(lanes):
        ids = [f"{name}/neon/ntt" for name in ("lightsaber", "saber", "firesaber")]
        rows = [synthetic.row(each, 1000) for each in ids]
        run = synthetic.run(rows, lanes=dict(zip(ids, lanes.split(), strict=True)))
        return from_run(synthetic.results(run), run)

    old, new = series("x1 x1 x1"), series("x3 x1 x1")
    assert new.facts["Keccak lanes"] == "neon: x1; lightsaber/neon: x3"
    said = "The Keccak lanes differ in lightsaber/neon/ntt: x1 against x3."
    assert said in comparison._warnings(old, new)
    assert not comparison._warnings(old, old)


@pytest.mark.long
@pytest.mark.parametrize("platform", ["native", "model:m1"])
def test_every_choice_of_lanes_is_right_and_wipes_its_stack(kemrank, platform):
    lanes = sorted({x for backend in library.load().backends.values() for x in backend.lanes})
    words = [f"{family}=ntt@{each}" for family in ("kyber", "saber") for each in lanes]
    kemrank.use_subset(
        f"--werror -Dsets=ml-kem-512,lightsaber -Dmultipliers=ntt -Drecipes={','.join(words)}"
    )
    for more in ([], ["--constant-time"]):
        done = kemrank("check", f"--platform={platform}", "--only=*/*/*@*", *more)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.long
def test_wrong_lanes_are_never_chosen_and_a_run_builds_the_lanes_that_it_names(kemrank):
    root = kemrank.use_copy("-Dsets=lightsaber -Dmultipliers=ntt")
    header = root / "common/keccak_x2/permute.h"
    header.write_text(header.read_text().replace("if (lanes == 3)", "if (lanes == 4)"))
    where = ["--platform=model:a72", "--only=lightsaber/neon"]
    tuned = kemrank("tune", *where, "--out=tuned")
    assert tuned.returncode == 1
    assert "ntt@x3 " in tuned.stderr
    assert "x2 takes" in tuned.stdout
    assert tuning.read(kemrank.folder / "tuned/tuning.toml")[LANES] == "x1"

    for lanes, status in (("x2", 0), ("x3", 1)):
        (kemrank.folder / "t.toml").write_text(tuning.text([], {LANES: lanes}))
        assert kemrank("run", *where, "--tuning=t.toml", f"--out={lanes}").returncode == status
        (run,) = json.loads((kemrank.folder / lanes / "results.json").read_text())["runs"]
        assert run["lanes"] == {"lightsaber/neon/ntt": lanes}
        assert run["build"]["name"].endswith("(tuned)")
