"""results.json: its schema, old files, and what is refused."""

import json
import subprocess
import sys
from functools import reduce
from operator import getitem
from pathlib import Path

import jsonschema
import pytest
from synthetic import full_run, results

import kemrank
from kemrank.cli.setup import paths
from kemrank.reports.read import others, store
from kemrank.reports.results import FORMAT

FORMAT_1 = Path(__file__).with_name("data") / "format-1.json"
FORMAT_2 = FORMAT_1.with_name("format-2.json")
"""Both are cut down from a real run. They must stay readable, so never regenerate them."""
SCHEMA = paths.SOURCES / "docs" / "results.schema.json"
SAMPLE = ("runs", 0, "rows", 0, "samples", 0, 0)


def changed(place, value):
    document = json.loads(FORMAT_1.read_text())
    reduce(getitem, place[:-1], document)[place[-1]] = value
    return document


def test_the_published_schema_is_current():
    assert SCHEMA.read_text() == store.schema(), (
        "redo it with `python -m kemrank.reports.read.store`"
    )


def test_saved_results_load_unchanged_and_meet_the_schema(saved):
    original = results(full_run(names={"saber": results().sets["saber"]}))
    original.runs[0].rows[0].samples[0][0] = None
    path = saved(original)
    assert store.load(path) == original
    schema = json.loads(SCHEMA.read_text())
    jsonschema.validate(json.loads(path.read_text()), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(changed(SAMPLE, -1), schema)


def test_format_1_gives_its_figures():
    frame = kemrank.load(FORMAT_1).set_index(["platform", "id", "operation"])
    row = frame.loc["model:a72", "lightsaber/neon/toom", "decaps"]
    assert (row["median"], row["rank"], row["origin"]) == (49771, 2, "modelled")
    assert row["ratio"] == pytest.approx(49771 / 38699)


@pytest.mark.parametrize("path", [FORMAT_1, FORMAT_2])
def test_every_format_opens_whole(path):
    opened = store.load(path).model_dump(exclude_unset=True)
    assert opened == json.loads(path.read_text()) | {"format": FORMAT}


def test_format_2_names_the_files_of_a_peer():
    assert store.load(FORMAT_2).runs[0].rows[-1].peer.files == ["mine/kem.c", "mine/sha3.c"]


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        (("format",), 3, "format 3 is newer"),
        (("format",), 0, "no format 0"),
        (("format",), "1", "no integer `format`"),
        (SAMPLE, -5, "runs[0].rows[0].samples[0][0]: should be greater than 0, not -5"),
        (SAMPLE, 0, "greater than 0"),
        (SAMPLE, float("nan"), "finite"),
        (SAMPLE, float("inf"), "finite"),
        (SAMPLE, 1e300, "outside"),
        (SAMPLE, "12", "valid number"),
        (SAMPLE, True, "valid number"),
        (("runs", 0, "rows", 0, "stack_bytes"), -1, "stack_bytes: should be greater"),
        (("runs", 0, "rows", 0, "id"), "kyber9/ref/ntt", "missing from `sets`"),
        (("runs", 0, "rows", 0, "operation"), "encaps", "appears twice"),
        (("runs", 0, "rows", 0, "id"), "kyber512/ref/ntt\0", "null character"),
        (("runs", 0, "counter", "read_cost"), float("nan"), "read_cost"),
        (("runs", 1, "unit"), "cycles", "a modelled figure cannot be in cycles"),
        (("runs", 0, "colour"), "red", "colour: unknown field"),
        (("sets", "kyber512", "pk_bytes"), -800, "pk_bytes"),
    ],
)
def test_a_bad_value_is_named(refusal, saved, place, value, cause):
    path = saved(json.dumps(changed(place, value)), ".json")
    assert cause in refusal("report", path)
    assert path.name in refusal("compare", FORMAT_1, path)


def test_a_file_cut_anywhere_is_called_truncated(refusal, saved):
    data = FORMAT_1.read_bytes().rstrip()
    for end in (*range(1, len(data), 397), data.index(b"}") + 1, len(data) - 1):
        assert "truncated" in refusal("report", saved(data[:end], ".json"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n", "empty"),
        (b"[1]", "not a results file"),
        (b'{"format": 1, "format": 1}', "appears twice"),
        (b"{} {}", "not valid JSON"),
        pytest.param(b"[" * 100_000, "not a results file", id="deep"),
    ],
)
def test_what_is_no_results_file_is_refused(refusal, saved, data, cause):
    assert cause in refusal("report", saved(data, ".json"))


@pytest.mark.parametrize(
    ("suffix", "limit"), [(".json", store.SIZE_LIMIT), (".csv", others.SIZE_LIMIT)]
)
def test_a_file_over_the_limit_is_refused(refusal, saved, suffix, limit):
    path = saved(b"", suffix)
    with path.open("wb") as file:
        file.truncate(limit + 1)
    assert f"size limit of {limit >> 20} MiB" in refusal("report", path)


def test_a_report_never_replaces_its_input(refusal, saved):
    path = saved(FORMAT_1.read_bytes(), ".json")
    assert "overwrite" in refusal("report", path, "--out", path)
    assert path.read_bytes() == FORMAT_1.read_bytes()


def test_the_package_imports_without_any_library():
    code = f"import sys; sys.path.insert(0, {str(paths.SOURCES / 'python')!r}); import kemrank"
    subprocess.run([sys.executable, "-I", "-S", "-c", code], check=True)
