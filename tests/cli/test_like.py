"""What results record of their request, and `run --like`."""

import json
import os
import shutil
from types import SimpleNamespace

import pytest
from synthetic import results, row, run

from kemrank.cli.builds.builder import VARIABLE
from kemrank.cli.jobs import request, run_options, runner
from kemrank.cli.main import main
from kemrank.cli.setup import paths
from kemrank.reports.read import store
from kemrank.reports.results import Request

FORMAT_1 = paths.SOURCES / "tests/reports/data/format-1.json"
NAME = "saber/neon/toom"


@pytest.fixture
def like(tmp_path, monkeypatch, capfd):
    """Runs --like without measuring. It gives the status, the new request, and the output."""
    monkeypatch.setattr(os, "environ", {k: v for k, v in os.environ.items() if k != VARIABLE})
    monkeypatch.chdir(tmp_path)

    def repeat(original, *words, value=1000):
        if isinstance(original, dict):
            asked = Request(command=[], **original)
            store.save(results(run([row(NAME, 1000)]), request=asked), original := "old.json")
        made = SimpleNamespace(request=None)

        def measure(args):
            request.read_files(args)
            made.request = request.of(args)
            new = results(run([row(NAME, value)]), request=made.request)
            return SimpleNamespace(path=tmp_path, results=new), False

        monkeypatch.setattr(runner, "measure", measure)
        status = main(["run", "--like", str(original), *words])
        return status, made.request, "".join(capfd.readouterr())

    return repeat


def test_every_option_is_carried_even_one_added_later(like, monkeypatch):
    add = run_options.add

    def more(parser):
        add(parser)
        parser.add_argument("--later", type=int)

    monkeypatch.setattr(run_options, "add", more)
    options = {
        "suite": ["gone.toml"],
        "platform": ["model:a72", "model:m1"],
        "only": ["--cc=evil", "a b; $(c)"],
        "tuning": ["gone/tuning.toml"],
        "coins": ["shake"],
        "peers": [],
        "ring": ["x^761 - x - 1 mod 4591"],
        "small": ["1"],
        "later": ["7"],
    }
    asked = {"options": options, "suite_text": "sets = 'saber'", "tuning_text": "format = 1"}
    status, made, said = like(asked)
    assert (status, made.model_dump(include=set(asked))) == (0, asked)
    assert "Nothing differs" in said
    assert "1 of 1 figures are identical" in said


def test_the_user_overrules_it_and_is_told_what_differs(like, tmp_path):
    (tmp_path / "mine.toml").write_text("# mine\nsets = 'kyber512'\n")
    options = {"suite": ["s.toml"], "coins": ["shake"], "label": ["their Pi"], "cc": ["theirs"]}
    asked = {"options": options, "suite_text": "# mine\nsets = 'saber'\n"}
    _, made, said = like(asked, "mine.toml", "--coins=free", "--cc=cc", value=1100)
    assert made.options == {"suite": ["mine.toml"], "cc": ["cc"]}
    for finding in (
        "--coins: was shake, is absent",
        "--cc: was theirs, is cc",
        "--label: was 'their Pi', is absent",
        "text: -sets = 'saber'",
        "text: +sets = 'kyber512'",
        "1 of 1 figures differ, by +10.00%",
    ):
        assert finding in said


@pytest.mark.parametrize(
    ("options", "fields", "named"),
    [
        ({"cc": ["./theirs"]}, {}, "--cc=./theirs"),
        ({"cflags": ["-fplugin=x.so"]}, {}, "--cflags=-fplugin=x.so"),
        ({"platform": ["native", "ssh:board.invalid"]}, {}, "--platform=ssh:board.invalid"),
        ({"sudo": []}, {}, "--sudo"),
        ({}, {"meson_options": "--native-file=x"}, f"{VARIABLE}=--native-file=x"),
        ({}, {"suite_text": "[[builds]]\ncc = './theirs'"}, "./theirs"),
        ({}, {"suite_text": '"\\u0069mplementations" = [{path = "theirs"}]'}, "theirs"),
    ],
)
def test_what_could_run_a_stranger_s_program_needs_trust(like, options, fields, named):
    asked = {"options": {"suite": ["quick"]} | options} | fields
    status, made, said = like(asked)
    assert (status, made, named in said, "--trust" in said) == (2, None, True, True)
    status, made, _ = like(asked, "--trust")
    assert (status, made.model_dump(include=set(asked))) == (0, asked)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"suite": ["beside.toml"]}, "does not hold the text of its suite"),
        ({"tuning": ["beside.toml"]}, "does not hold the file of --tuning"),
        ({"cf": ["-fplugin=x.so"]}, "--cf, which this kemrank lacks"),
        ({"cc=x": []}, "which this kemrank lacks"),
        ({"coins": ["gold"]}, "invalid choice"),
        ({"only": []}, "expected one argument"),
        ({"only": ["a\0"]}, "null character"),
        ({"suite": []}, "one suite"),
    ],
)
def test_a_request_that_cannot_be_followed_is_refused(like, tmp_path, options, cause):
    (tmp_path / "beside.toml").write_text("[[builds]]\ncc = './theirs'")
    status, made, said = like({"options": options}, "--trust")
    assert (status, made, cause in said) == (2, None, True)


def test_a_file_cannot_choose_where_results_go_or_trust_itself(like):
    assert like({"options": {"trust": [], "sudo": []}})[0] == 2
    _, made, said = like({"options": {"out": ["/elsewhere"], "like": ["x"]}})
    assert made.options == {"suite": ["quick"]}
    assert "elsewhere" not in said.partition("Against")[0]


def test_format_1_is_repeated_as_far_as_it_tells(like, tmp_path):
    status, made, said = like(FORMAT_1)
    assert (status, "does not record its command" in said) == (0, True)
    assert made.options["suite"] == ["full"]
    assert made.options["platform"] == ["native", "model:a72"]
    assert {"kyber512", "lightsaber"} <= set(made.options["only"])
    (tmp_path / "a.json").write_text(json.dumps(json.loads(FORMAT_1.read_text()) | {"suite": "a"}))
    assert "does not hold the text of its suite 'a'" in like("a.json")[2]


def test_a_ring_is_known_from_its_rows_too(like):
    name = "x^97-x-1_mod_4591"
    rows = [row(f"{name}/neon/ntt", 1000, "product-full", "multiplier")]
    store.save(results(run(rows), suite="multipliers"), "a.json")
    assert like("a.json")[1].options["only"] == [name]


@pytest.mark.long
def test_a_modelled_run_repeats_exactly_without_its_files_or_cache(kemrank):
    kemrank.use_subset("--werror -Dsets=lightsaber")
    (given := kemrank.folder / "given").mkdir()
    (given / "s.toml").write_text("backends = 'neon'\nmultipliers.saber = ['toom:T4.K2.K2.S16']")
    (given / "t.toml").write_text("[lanes.neon]\nlightsaber = 'x2'")
    words = [
        "run",
        "given/s.toml",
        "--tuning=given/t.toml",
        "--platform=model:a72",
        "--coins=shake",
    ]
    assert kemrank(*words, "--out=old").returncode == 0
    shutil.rmtree(given)
    kemrank.env["KEMRANK_CACHE"] = str(kemrank.folder / "cache")
    done = kemrank("run", "--like=old", "--out=new")
    assert "3 of 3 figures are identical" in done.stdout, done.stderr
    old, new = (store.load(kemrank.folder / name / "results.json") for name in ("old", "new"))
    assert old.request.command == ["kemrank", *words, "--out=old"]
    assert new.request.options == old.request.options
    assert new.runs[0].rows == old.runs[0].rows
