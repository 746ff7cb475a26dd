"""report.html in Chromium. One browser shows the reports, and reader.js acts in it."""

from pathlib import Path

import pytest
from browsing import open_tab
from deployed import deployed
from synthetic import EVERY_LABEL, SETS, hostile, results, row, run

from kemrank.cli.setup import packages
from kemrank.cli.wasm.tools import CHROMIUM
from kemrank.reports import output
from kemrank.reports.rank.ranking import rank_all
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import from_run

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


def three_platforms():
    """Three sets tie at level 3, which makes the opening table tall."""
    rows = [
        row(f"{name}/neon/ntt", 1e5 * (2 if "ntru" in name or "90s" in name else 1) + n, operation)
        for name in SETS
        for n, operation in enumerate(KEM_OPERATIONS)
    ]
    return results(run(rows, "measured", unit="ns"), run(rows), run(rows, platform="model:m1"))


def write_page(path, stored, names=()):
    runs = rank_all([from_run(stored, each) for each in stored.runs])
    text = output.render(runs, "html", names)
    path.write_text(text.replace("<head>", f"<head>{SPY}", 1), "utf-8")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("report")


@pytest.fixture(scope="module")
def tab(folder):
    if not packages.obtainable(CHROMIUM.need):
        pytest.skip("needs Chromium")
    write_page(folder / "hostile.html", hostile(EVERY_LABEL))
    with open_tab(CHROMIUM, folder, Path(__file__).with_name("reader.js")) as opened:
        yield opened


@pytest.fixture
def page(tab):
    """Any error, dialog or request fails the test."""
    tab("open", "hostile.html")
    yield tab
    assert tab("takeFaults") == []


@pytest.fixture(
    scope="module",
    params=[("answer", "ranking", "sizes"), pytest.param((), marks=pytest.mark.long)],
    ids=["tables", "whole"],
)
def three(request, folder):
    """The name of a page of three platforms. Without its charts it loads much sooner."""
    name = f"three-{len(request.param)}.html"
    write_page(folder / name, three_platforms(), request.param)
    return name


@pytest.fixture
def phone(tab, three):
    tab("open", three)
    tab("resize", 390, 720)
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


@pytest.fixture(scope="module")
def deploy(folder):
    write_page(folder / "deploy.html", deployed())
    return "deploy.html"


def test_the_reader_sets_the_bandwidth(tab, deploy):
    tab("open", deploy)
    usual = tab("setLink", 0, {"bandwidth": "100"})
    assert (usual["fields"], usual["stems"]) == (["bandwidth"], 5)
    assert usual["legend"][:2] == ["x25519: 85.1 µs", "ml-kem-768: 212 µs"]  # 30 + 2272 * 8 / 100
    fast = tab("setLink", 0, {"bandwidth": "1e4"})["legend"]
    assert (fast[0], fast[2]) == ("ml-kem-768: 31.8 µs", "x25519: 80.1 µs")
    assert tab("takeFaults") == []


@pytest.mark.long
def test_a_wrong_bandwidth_shows_no_chart_and_cycles_have_a_clock(tab, deploy):
    tab("open", deploy)
    hybrid = "x25519-ml-kem-768"
    for wrong in ("0", "-1", "", "1e9"):
        refused = tab("setLink", 0, {"bandwidth": wrong})
        assert refused["legend"] == []
        assert refused["said"] == "Give a bandwidth from 0.001 to 1,000,000."
    assert f"{hybrid}: 18,798 µs" in tab("setLink", 0, {"bandwidth": "1"})["legend"]
    assert f"{hybrid}: 407 µs" in tab("setLink", 1, {"clock": "0.5"})["legend"]
    assert tab("takeFaults") == []


def test_planted_faults_are_seen(tab):
    tab("open", "hostile.html")
    faults = tab("plantFaults")
    assert {fault.split(":")[0] for fault in faults} == {"error", "dialog", "request"}


def test_a_phones_first_screen_has_each_platforms_winner(phone):
    assert phone("inView", "#winners .unit") == ["ns, measured", *["modelled-cycles"] * 2]
    cells = phone("inView", "#winners [data-level='3'] .winner :is(b, span)")
    assert sorted(cells[::2]) == sorted(["kyber768", "ml-kem-768", "saber"] * 3)
    assert cells[1::6] == ["300k ns", "300k cycles", "300k cycles"]
    phone("click", ".choices :last-child")
    assert phone("inView", "#winners .winner span")[0] == "100k ns"


def test_a_scrolled_table_keeps_its_set_beside_its_figure(phone):
    name, *rest = phone("scrolledLine", "ranking")
    assert (name, rest[-2:]) == ("kyber512", ["100,002", "1.00"])
    assert "neon/ntt" not in rest


def test_the_menu_stays_in_view_and_reaches_each_table(phone):
    assert phone("unreachable") == []


def test_filters_match_loosely_and_say_when_nothing_does(phone):
    level_3 = {"kyber768", "kyber768-90s", "ml-kem-768", "saber", "ntru-hps4096821"}
    kyber = {"kyber768", "kyber768-90s"}
    for table, query, names in (
        ("ranking", "kyber-768", kyber),
        ("ranking", "CRYSTALS-Kyber 768 encapsulation", kyber),
        ("ranking", "ML_KEM 512", {"ml-kem-512"}),
        ("ranking", "NTRU-HPS821", {"ntru-hps4096821"}),
        ("ranking", "level 3", level_3),
        ("sizes", "Level-3", level_3),
        ("sizes", "saber L5", {"firesaber"}),
    ):
        found, said = phone("search", table, "set", query)
        assert (set(found), said) == (names, f"{len(names)} of {len(SETS)} lines"), query
    for query in ("frodo", "level 2"):
        assert phone("search", "ranking", "set", query) == [[], f"No line matches “{query}”."]
    assert len(phone("filter", "ranking", "set", "")) == len(SETS)
