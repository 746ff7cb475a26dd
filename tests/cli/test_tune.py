"""`kemrank tune`, and the tunings that it writes."""

import json
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest

from kemrank.cli.jobs import runner, search
from kemrank.cli.main import main
from kemrank.cli.measure.outdir import new_results
from kemrank.cli.setup import paths
from kemrank.ids import Id
from kemrank.manifest import library, tuning
from kemrank.manifest.contents import Contents
from kemrank.manifest.tuning import Key
from kemrank.reports.results import Run

FIXTURE = paths.SOURCES / "tests/cli/fixtures/tuning-format-1.toml"
IDS = ["lightsaber/neon/toom", "ntru-hps2048509/neon/tmvp:T4.W4.K2.K2.S8"]
CHOICES = tuning.read(FIXTURE)
WORDS = ",".join(tuning.words(CHOICES))


def test_a_tuning_is_written_as_it_is_read():
    written = tuning.text(['a "label"\n[of two lines]'], CHOICES)
    assert tomllib.loads(written) == tomllib.loads(FIXTURE.read_text())
    assert tuning.from_words(WORDS.split(",")) == CHOICES


@pytest.mark.parametrize("architecture", ["aarch64", "x86_64", "wasm32"])
def test_our_tunings_make_every_choice_once_and_can_be_followed(architecture):
    files = [tuning.read(path) for path in tuning.our_files()]
    assert sum(map(len, files)) == len(tuning.ours())
    contents = Contents(architecture, {"recipes": ",".join(tuning.words(tuning.ours()))})
    assert not list(contents.unmet_choices())
    for entry in contents.implementations:
        backend, name = entry.backend.name, entry.set.name
        assert Key("defaults", backend, name) in tuning.ours()
        assert entry.lanes == tuning.ours().get(Key("lanes", backend, name), "")
        recipe = tuning.ours().get(Key(entry.strategy.name, backend, entry.set.ring.name), "")
        assert entry.recipe == recipe


def test_what_no_tuning_names_gets_the_estimate_s_recipe_and_the_usual_lanes(monkeypatch):
    left = {k: v for k, v in tuning.ours().items() if k.subject not in ("saber", "lightsaber")}
    monkeypatch.setattr(tuning, "ours", lambda: left | {Key("lanes", "avx2", "kyber512"): "x1"})
    contents = Contents("x86_64", {"sets": "lightsaber", "backends": "avx2"})
    first, _, toom, _ = contents.implementations
    assert (first.id, first.lanes, toom.recipe) == ("lightsaber/avx2/tmvp", "x4", "T4.K2.K2.S16")


@pytest.mark.parametrize("options", [{"tuning": str(FIXTURE)}, {"recipes": WORDS}])
def test_a_tuning_changes_its_own_recipes_and_lanes_and_no_others(options):
    def built(given):
        return {(e.id, e.recipe, e.lanes) for e in Contents("aarch64", given).implementations}

    changed = built(options) - built({})
    assert {lanes for name, _, lanes in changed if name.startswith("kyber512/neon/")} == {"x3"}
    assert {each for each in changed if not each[0].startswith("kyber512/neon/")} == {
        ("ntru-hps2048677/neon/toom", "T3.T4.K2.K2.S16", "x1"),
        (IDS[1], "T4.W4.K2.K2.S8", "x1"),
    }


@pytest.mark.parametrize("options", [{"tuning": str(FIXTURE)}, {"recipes": WORDS}])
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
        ("[lanes.neon]\nsaber = 'x4'", "not among its lanes: x1, x2, x3"),
        ("[lanes.neon]\nkyber512-90s = 'x1'", "unknown key 'kyber512-90s'"),
        ("[toom.neon]\nsaber = 'toom'", "no recipe such as"),
        ("[toom.neon]\nsaber = 'T4.T4.S16'", "lightsaber/neon/toom: T4.T4.S16 loses 6 bits"),
        ("[tmvp.neon]\nkyber = 'T4.K2.K2.S16'", "unknown key 'kyber'"),
        ("[defaults.avx2]\nsaber = 'toom'", "is for avx2"),
    ],
)
def test_a_bad_tuning_is_refused_before_any_build(capfd, tmp_path, text, cause):
    (tmp_path / "t.toml").write_text(text)
    assert main(["run", "--platform=model:a72", f"--tuning={tmp_path / 't.toml'}"]) == 2
    said = capfd.readouterr().err
    assert cause in said
    assert "Building" not in said


def test_a_bad_tuning_among_meson_s_options_is_named(capfd, tmp_path, monkeypatch):
    (tmp_path / "t.toml").write_text("[defaults.neon")
    monkeypatch.setenv("KEMRANK_MESON_OPTIONS", f"-Dtuning={tmp_path / 't.toml'}")
    assert main(["list", "--platform=qemu"]) == 2
    assert "t.toml: Expected ']'" in capfd.readouterr().err


def test_the_command_s_tuning_overrules_meson_s():
    options = {"tuning": str(FIXTURE), "recipes": "defaults.neon.lightsaber=tmvp"}
    assert Contents("aarch64", options).choices[Key("defaults", "neon", "lightsaber")] == "tmvp"


def test_a_damaged_search_cache_counts_as_empty(unbuilt, tmp_path, monkeypatch):
    platform = unbuilt("model:a72")
    monkeypatch.setattr(paths, "cache", lambda: tmp_path)
    monkeypatch.setattr(paths, "package_files", dict)
    ring, file = search.Subject(Id("a"), [Id("b")]), search.Search(platform, "").file
    file.write_text('{"a b": 0.5}')
    assert search.Search(platform, "").ranking(ring) == [(0.5, "b")]
    for text in ('{"a b": 0.', "[]", "null", '{"a b": "x"}', '{"a b": -1}', '{"a b": NaN}'):
        file.write_text(text)
        assert search.Search(platform, "").scores == {}


def test_a_default_that_fails_its_check_gives_no_tuning(capfd, tmp_path, monkeypatch):
    check = {"passed": False, "method": "known answers", "cases": 1, "failures": ["wrong bytes"]}
    run = {
        "platform": "model:a72",
        "machine": "A72",
        "build": dict.fromkeys(("name", "compiler", "flags", "binary_sha256"), "0" * 64),
        "unit": "modelled-cycles",
        "origin": "modelled",
        "counter": {"name": "model"},
        "coins": "free",
        "rows": [{"kind": "kem", "id": IDS[0], "operation": "keygen", "check": check}],
    }
    results = new_results("schemes", {})
    results.runs = [Run.model_validate(run)]
    folder = SimpleNamespace(path=tmp_path, results=results)
    monkeypatch.setattr(runner, "measure", lambda args: (folder, True))
    assert main(["tune", "--platform=model:a72", f"--only={IDS[0]}", "--seconds=0"]) == 1
    assert "lightsaber is not tuned" in capfd.readouterr().err
    assert not (tmp_path / "tuning.toml").exists()


def test_meson_is_told_why_a_tuning_cannot_be_followed(tmp_path):
    (tmp_path / "t.toml").write_text("[defaults.ref]\nsaber = 'toom:T4.T4.S16'")
    command = [sys.executable, "-B", "-m", "manifest", "x86_64", f"tuning={tmp_path / 't.toml'}"]
    done = subprocess.run(command, cwd=paths.SOURCES, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("the tuning names saber/ref/toom:T4.T4.S16: T4.T4.S16 loses")


def test_meson_refuses_a_malformed_recipe():
    command = [sys.executable, "-B", "-m", "manifest", "x86_64", "recipes=saber=toom:t4.k2.k2.s16"]
    done = subprocess.run(command, cwd=paths.SOURCES, capture_output=True, text=True)
    assert (done.returncode, "is no recipe" in done.stderr) == (1, True)


def test_the_estimate_puts_few_products_first_and_lists_only_what_is_exact():
    held = library.load()
    ring, backend, toom = held.rings["ntru677"], held.backends["avx2"], held.strategies["toom"]
    found = list(toom.proposals(ring, backend, {}))
    assert found.index("T3.T5.T3.S16") < found.index("K5.K3.K3.S16")
    assert not any(each.count("T4") + each.count("T5") > 1 for each in found)  # 5 bits are spare.


@pytest.mark.long
def test_a_search_beats_a_slow_default_resumes_and_gives_a_tuning_that_runs(kemrank):
    kemrank.use_subset("--werror -Dsets=lightsaber -Dtoom_base=schoolbook")
    where = ["--platform=model:a72", "--only=lightsaber/neon/toom"]
    first = kemrank("tune", *where, "--seconds=1", "--out=first")
    assert first.returncode == 0, first.stderr
    chosen = tuning.read(kemrank.folder / "first/tuning.toml")
    winner = chosen[Key("toom", "neon", "saber")]
    assert winner.startswith("T4.K2.K2.K2")
    assert "lanes.neon.lightsaber stays x1; against it, x" in first.stdout
    assert "Against stack" in (kemrank.folder / "first/report.html").read_text()

    again = kemrank("tune", *where, "--seconds=0", "--out=again")
    assert f"toom.neon.saber becomes {winner};" in again.stdout

    ran = kemrank("run", where[0], "--only=*/neon", "--tuning=first/tuning.toml", "--out=ran")
    assert ran.returncode == 0, ran.stderr
    (run,) = json.loads((kemrank.folder / "ran/results.json").read_text())["runs"]
    assert run["rows"][0]["id"] == "lightsaber/neon/toom"
