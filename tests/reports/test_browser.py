"""report.html in Chromium. One browser shows one report, and reader.js acts in it."""

from pathlib import Path

import pytest
from browsing import open_tab
from synthetic import EVERY_LABEL, hostile

from kemrank.cli.setup import packages
from kemrank.cli.wasm.tools import CHROMIUM
from kemrank.reports import output

pytestmark = pytest.mark.xdist_group("report-page")

SPY = """<script>
const faults = (window.faults = []);
addEventListener("error", (event) => faults.push(`error: ${event.message}`));
addEventListener("unhandledrejection", (event) => faults.push(`error: ${event.reason}`));
addEventListener("securitypolicyviolation", (event) => faults.push(`request: ${event.blockedURI}`));
window.alert = (text) => faults.push(`dialog: ${text}`);
console.warn = console.error = (text) => faults.push(`console: ${text}`);
</script>"""
"""Runs before the report's own scripts. The report's policy turns any request into a violation."""


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    if not packages.obtainable(CHROMIUM.need):
        pytest.skip("needs Chromium")
    folder = tmp_path_factory.mktemp("report")
    output.write_reports(hostile(EVERY_LABEL), folder)
    report = folder / "report.html"
    report.write_text(report.read_text("utf-8").replace("<head>", f"<head>{SPY}", 1), "utf-8")
    with open_tab(CHROMIUM, folder, Path(__file__).with_name("reader.js")) as opened:
        opened("open", report.name)
        yield opened


@pytest.fixture
def page(tab):
    """Any error, dialog or request fails the test."""
    yield tab
    assert tab("takeFaults") == []


@pytest.mark.parametrize("most", [1, pytest.param(None, marks=pytest.mark.long)])
def test_the_views_of_every_chart_draw(page, most):
    marks = page("drawViews", most)
    assert len(marks) == 7
    assert all(counts and min(counts) > 0 for counts in marks)


def test_a_label_stays_text(page):
    page("drawViews", 0)
    assert EVERY_LABEL in page("texts", "#winners h3")[0]
    assert page("texts", "img") == []


def test_charts_follow_the_theme(page):
    dark, light = "rgb(27, 32, 41)", "rgb(255, 255, 255)"
    assert page("preferTheme", "dark") == dark
    assert page("switchTheme") == light


def test_a_table_sorts_by_number_and_filters(page):
    def medians(cells):
        return [float(cell.replace(",", "")) for cell in cells]

    first = medians(page("filter", "figures", "median", ""))
    assert first != sorted(first)
    for expected in (sorted(first), sorted(first, reverse=True), first):
        assert medians(page("sort", "figures", "median")) == expected
    assert len(page("filter", "figures", "median", "KYBER512/neon/toom decaps")) == 1


def test_nothing_overflows_a_phone(page):
    assert page("overflow", 360) == 0


def test_planted_faults_are_seen(tab):
    faults = tab("plantFaults")
    assert {fault.split(":")[0] for fault in faults} == {"error", "dialog", "request"}
