"""`report --out` never replaces results."""

import shutil
from pathlib import Path

import pytest

RESULTS = Path(__file__).with_name("data") / "format-1.json"


@pytest.fixture
def run(tmp_path):
    (folder := tmp_path / "run").mkdir()
    shutil.copy(RESULTS, folder / "results.json")
    for name in ("results.csv", "report.md"):
        (folder / name).write_text("kept")
    return folder


@pytest.mark.parametrize("source", ["", "results.json", RESULTS])
def test_a_runs_csv_is_kept_under_any_name(refusal, run, source):
    (link := run.with_name("link.csv")).symlink_to(run / "results.csv")
    for out in (run / "results.csv", run / ".." / "run" / "results.csv", link):
        assert "overwrite" in refusal("report", run / source, "--out", out)
    assert (run / "results.csv").read_text() == "kept"


def test_reports_and_other_tables_may_be_replaced(call, run):
    (elsewhere := run.with_name("results.csv")).write_text("kept")
    for out in (run / "report.md", elsewhere):
        assert call("report", run, "--table=ranking", "--out", out).returncode == 0
        assert "saber" in out.read_text()
