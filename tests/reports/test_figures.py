"""Printed times give the printed ratios and ranks, on samples from a shared machine."""

import csv
import io
import re
from pathlib import Path

import numpy as np
import pytest
from synthetic import full_run, results

import kemrank
from kemrank.reports import output
from kemrank.reports.read import store
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.tables import styles

DATA = Path(__file__).with_name("data")
SHARED = DATA / "medians-contradict-ranks" / "results.json"
BUSY = DATA / "compare-on-a-busy-machine"


def number(text):
    return float(text.replace(",", "").replace("k", "e3").replace("M", "e6"))


def assert_consistent(places):
    """Each is a printed rank, time and ratio."""
    ranks, times, ratios = zip(*sorted(places, key=lambda each: (each[1], each[0])), strict=True)
    assert len(ranks) > 1
    assert list(ranks) == sorted(ranks)
    assert ratios == pytest.approx([time / times[0] for time in times], rel=0.02)


def test_the_csv_ranks_by_its_figure_and_keeps_the_median():
    frame = kemrank.load(SHARED)
    for _, rivals in frame.dropna(subset="rank").groupby("operation"):
        assert_consistent(rivals[["rank", "figure", "ratio"]].values.tolist())
    for line, row in zip(frame.itertuples(), store.load(SHARED).runs[0].rows, strict=True):
        assert line.median == pytest.approx(np.median(np.median(row.samples, axis=1)))
        assert line.ci_low <= line.median <= line.ci_high
        assert line.figure_low <= line.figure <= line.figure_high
        assert line.figure == pytest.approx(np.min(row.samples), rel=0.02)
    assert (frame["median"] / frame["figure"]).max() > 1.2


def test_the_csv_read_back_has_the_same_figures_and_medians(call, saved):
    columns = ["figure", "median", "ratio"]
    again = kemrank.load(saved(call("report", SHARED, "--format=csv").stdout))
    assert np.allclose(again[columns], kemrank.load(SHARED)[columns], equal_nan=True)


def test_the_terminal_and_the_ranking_print_what_they_rank_by(call):
    stored = store.load(SHARED)
    summary = output.summary(stored, stored.runs[0])
    assert "disturbed" not in summary
    for text in (summary, call("report", SHARED, "--table=ranking").stdout):
        place = r" (\d) +([\d,.]+k?) +(?:\S+% +)?(\d\.\d\d)\b"
        lines = list(filter(None, (re.findall(place, line) for line in text.splitlines())))
        assert [len(line) for line in lines] == [3] * 4
        for places in zip(*lines, strict=True):
            assert_consistent([tuple(map(number, each)) for each in places])


def test_an_exchange_is_the_sum_of_its_printed_parts(call):
    text = call("report", SHARED, "--table=ranking", "--table=exchange", "--format=csv").stdout
    parts, sums = (csv.DictReader(io.StringIO(block)) for block in text.split("\n\n"))
    totals = {
        each["set"]: sum(float(each[f"{o}_figure"]) for o in KEM_OPERATIONS) for each in parts
    }
    assert {each["set"]: float(each["exchange_figure"]) for each in sums} == pytest.approx(totals)


@pytest.mark.parametrize(
    ("table", "top", "bottom", "quotient"),
    [
        ("speedup", "encaps_ref", "encaps_tuned", "encaps_speed-up"),
        ("ntt-vs-toom", "decaps_toom", "decaps_ntt", "decaps_toom/ntt"),
        ("kernels", "ref_figure", "neon_figure", "neon_speed-up"),
        ("products", "ref_figure", "neon_figure", "neon_speed-up"),
        ("strategies", "schoolbook_figure", "toom_figure", "schoolbook_ratio/toom_ratio"),
        ("multipliers", "schoolbook_figure", "toom_figure", "schoolbook_ratio/toom_ratio"),
    ],
)
def test_every_table_divides_its_own_times(call, saved, table, top, bottom, quotient):
    run = full_run(names={"saber": results().sets["saber"]})
    noise = np.random.default_rng(0)
    for row in run.rows:
        row.samples = (row.samples * noise.choice([1, 1.7], (10, 10))).tolist()
    text = call("report", saved(results(run)), "--table", table, "--format=csv").stdout
    lines = list(csv.DictReader(io.StringIO(text)))
    assert lines
    for line in lines:
        over, under = (quotient, None) if quotient in line else quotient.split("/")
        ratio = float(line[over]) / float(line.get(under, 1))
        assert ratio == pytest.approx(float(line[top]) / float(line[bottom]), rel=0.001)


def test_a_tables_csv_has_its_figures_after_the_older_columns(call):
    header = call("report", SHARED, "--table=exchange", "--format=csv").stdout.splitlines()[0]
    older = "rank,median,ci_low,ci_high,ratio"
    assert header.replace("exchange_", "").endswith(f"{older},figure,figure_low,figure_high")


@pytest.mark.parametrize("style", [styles.ratio, styles.three_digits, styles.short, styles.figure])
def test_rounding_costs_under_1_percent(style):
    values = np.geomspace(0.001, 1e7, 2000)
    assert [number(style(value)) for value in values] == pytest.approx(values, rel=0.01)


@pytest.mark.parametrize(("name", "calm"), [("old.json", 76), ("new.json", 1)])
def test_a_report_counts_the_calm_rounds_and_warns_of_too_few(call, name, calm):
    text = " ".join(call("report", BUSY / name, "--table=machine").stdout.split())
    assert f"Calm rounds {calm} of 100" in text
    assert ("too disturbed" in text) == (calm == 1)
