"""`kemrank history`, and `compare` as Markdown."""

import csv
import io
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from synthetic import EVERY_LABEL, FAILED, noisy, results, row, run

from kemrank.reports.results import Build, Controls

FORMAT_1 = Path(__file__).with_name("data") / "format-1.json"
NAME = "saber/neon/toom"


def measured(value, seed, noise=0.003):
    fixed = noisy(5e3, seed + 100, noise)
    samples = noisy(value, seed, noise)
    controls = Controls(twin_id=NAME, twin_operation="encaps", twin=samples, fixed=fixed)
    return run([row(NAME, samples)], "measured", controls=controls)


def modelled(value, **fields):
    return run([row(NAME, value) if value else row(NAME, [], check=FAILED)], **fields)


@pytest.fixture
def series(saved):
    """A file for each run, a day apart."""
    return lambda *runs: [
        saved(results(each, commit=f"c{day}", created=f"2025-01-{day + 1:02}T00:00:00Z"))
        for day, each in enumerate(runs)
    ]


def points(call, *arguments):
    done = call("history", *arguments, "--format=csv")
    assert done.returncode == 0, done.stderr
    return list(csv.DictReader(io.StringIO(done.stdout)))


def marks(call, *arguments):
    return {each["commit"]: each["mark"] for each in points(call, *arguments) if each["mark"]}


def page_of(markdown):
    return BeautifulSoup(MarkdownIt().enable("table").render(markdown), "html.parser")


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((100, 101, 99, 102, 100), {}),
        ((100, 100, 120, 120, 120), {"c2": "step"}),
        ((100, 120, 100, 100), {"c1": "spike"}),
        ((100, 100, 80), {"c2": "unconfirmed"}),
        ((100, 120, 145, 145), {"c1": "step", "c2": "step"}),
        ((100, 120, 80, 80), {"c1": "spike", "c2": "step"}),
    ],
)
def test_a_measured_change_is_a_step_only_if_it_lasts(call, series, values, expected):
    runs = (measured(100 * value, seed) for seed, value in enumerate(values))
    assert marks(call, *series(*runs)) == expected


def test_a_disturbed_run_neither_makes_a_step_nor_hides_one(call, series):
    runs = [measured(1e4, 0), measured(2e4, 1, noise=0.3), measured(12e3, 2), measured(12e3, 3)]
    assert marks(call, *series(*runs)) == {"c1": "not judged", "c2": "step"}
    runs = [measured(2e4, 1, noise=0.3), *(measured(v, 2) for v in (1e4, 1e4, 12e3, 12e3))]
    assert marks(call, *series(*runs)) == {"c1": "not judged", "c3": "step"}


def test_a_model_steps_at_once_and_across_a_failure(call, series):
    files = series(*map(modelled, (1000, 1030, 0, 1300)))
    assert marks(call, *files) == {"c2": "FAILED", "c3": "step"}
    assert marks(call, *files, "--threshold=2") == {"c1": "step", "c2": "FAILED", "c3": "step"}
    assert [points(call, *files)[-1][key] for key in ("against", "ratio")] == ["c1", "1.2621"]
    assert "1 step over 5%: 1 slower, 0 faster." in call("history", *files).stdout


def test_files_go_by_date_unless_their_order_is_kept(call, series):
    files = series(modelled(1000), modelled(1300))[::-1]
    assert [each["commit"] for each in points(call, *files, files[0])] == ["c0", "c1"]
    assert [each["commit"] for each in points(call, *files, "--keep-order")] == ["c1", "c0"]


def test_other_machines_and_rival_builds_never_share_a_chart(call, series, saved):
    others = ({"machine": "Other"}, {"state": {"cpu": "Other"}}, {"coins": "shake"})
    assert not marks(call, *series(modelled(1000), *(modelled(2000, **each) for each in others)))
    clang = Build(name="clang", compiler="clang", flags="", binary_sha256="")
    assert not marks(call, saved(results(modelled(1000), modelled(2000, build=clang))))
    upgrade = call("history", *series(modelled(1000), modelled(2000, build=clang))).stdout
    assert "SLOWER" in next(line for line in upgrade.splitlines() if line.endswith("clang"))


def test_the_page_draws_each_step_where_it_happened(call, series):
    files = series(*map(modelled, (1000, 1000, 1300, 1300)))

    def drawn(*arguments):
        page = BeautifulSoup(call("history", *arguments, "--format=html").stdout, "html.parser")
        line = [tuple(map(float, each.split(","))) for each in page.polyline["points"].split()]
        (dot,) = page.select("circle.step.slower")
        assert dot.title.text.startswith("c2")
        return line, (float(dot["cx"]), float(dot["cy"]))

    line, dot = drawn(*files)
    assert dot == line[2]
    assert line[2][1] < line[1][1] == line[0][1]
    assert drawn(files[0], *files[2:], "--by=date")[1] == dot != drawn(files[0], *files[2:])[1]


def test_format_1_has_a_history(call):
    found = points(call, FORMAT_1, "--only=lightsaber/neon/toom")
    assert {each["operation"]: each["figure"] for each in found}["decaps"] == "49771"


def test_users_text_stays_text(call, saved):
    files = [
        saved(results(modelled(value, machine=EVERY_LABEL), commit=EVERY_LABEL))
        for value in (1000, 1300)
    ]
    pages = [
        BeautifulSoup(call("history", *files, "--format=html").stdout, "html.parser"),
        page_of(call("history", *files, "--format=md").stdout),
        page_of(call("compare", *files, "--format=md").stdout),
    ]
    for page in pages:
        assert not page.select("script, img, a, em, code")
        assert page.text.count(EVERY_LABEL) > 2
    assert points(call, *files)[0]["commit"] == f"'{EVERY_LABEL}"


def test_what_is_no_history_is_refused(refusal, saved):
    good = saved(results(modelled(1000)))
    assert "CSV has no commit" in refusal("history", good, saved("id,median\n"))
    assert "no ISO 8601" in refusal("history", saved(results(modelled(1), created="Monday")))
    assert "no row" in refusal("history", saved(results()))
    assert "would overwrite" in refusal("history", good, "--out", good)
    assert "no set matches" in refusal("history", good, "--only=sabre")


def test_a_comparison_in_markdown_names_both_commits_and_leads_with_what_changed(call, series):
    old, new = (run([row(NAME, value), row(NAME, 500, "decaps")]) for value in (1000, 1300))
    done = call("compare", *series(old, new), "--format=md")
    page = page_of(done.stdout)
    assert done.returncode == 1
    assert page.h2.text == "kemrank: commit c1 against commit c0"
    assert page.strong.text.startswith("Regression")
    assert [cell.text for cell in page.table("td")][1:] == [
        "encaps",
        "1,000",
        "1,300",
        "+30.0%",
        "SLOWER",
    ]
    assert "decaps" in page.details.table.text
