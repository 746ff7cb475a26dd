"""The tables of Nguyen and Gaj's talk."""

import shutil
import subprocess

import pytest
import synthetic

from kemrank.errors import UsageError
from kemrank.reports import nguyen_gaj, output
from kemrank.reports.rank.ranking import rank_all
from kemrank.reports.read import inputs
from kemrank.reports.series import from_run
from kemrank.reports.tables import rankings, talk

# The quotients that the slides print, which our copy of their figures must give.
QUOTIENTS = {
    ("Toom-Cook", "Cortex-A72", "Toom / NTT"): "1.01 .99 .96 1.04 1.02 .98",
    ("Toom-Cook", "Apple M1", "Toom / NTT"): ".85 .87 .86 .79 .82 .81",
    ("Ranking in C", "Apple M1", "ratio"): "1 1.49 3 3.6 1 1.32 2.71 1 1.24 "
    "1 1.63 7.84 8.01 1 1.43 6.1 1 1.31",
    ("Ranking with NEON", "Cortex-A72", "ratio"): "1 1.02 1.39 1.94 1 1.41 1.54 1 1.44 "
    "1 1.39 2.19 2.79 1 1.44 1.83 1 1.49",
    ("Speed-up", "Apple M1", "C / NEON"): "1.37 2.33 3.05 6.68 1.51 2.43 3.24 1.6 2.45 "
    "1.55 3.04 7.89 7.24 1.66 3.02 8.49 1.74 2.96",
    ("Inner", "Cortex-A72", "C / NTT"): "1.23 1.31 6.3 6.1 1.49 1.76 6.4 6.1",
    ("NEON against", "Apple M1", "EPYC 7742 / NEON"): "1.13 .87 .43 .9 1.18 .88 .39 1.18 .88 "
    "1.19 .77 .84 .78 1.22 .77 .83 1.2 .79",
    ("NEON against", "Apple M1", "Core i7-8750H / NEON"): ".94 .71 .79 1.26 .91 .69 .74 .9 .63 "
    ".91 .59 .6 .56 .93 .57 .59 .9 .53",
    ("Two lanes", "Apple M1", "2 × C / NEON"): "1.3 1.27 1.26",
}


def our_run(platform, backend, origin="modelled"):
    """NTRU's C code is the slowest as submitted, and the fastest with Toom-Cook."""
    rows = []
    for name, method in nguyen_gaj.METHODS.items():
        submitted = synthetic.SETS[name].submitted_multiplier
        times = {"ref/toom": 100, f"ref/{submitted}": 900 if submitted == "schoolbook" else 300}
        times |= {f"{backend}/ntt": 50, f"{backend}/{method}": 70}
        for code, time in times.items():
            rows += [synthetic.row(f"{name}/{code}", time, each) for each in nguyen_gaj.OPERATIONS]
            rows += [
                synthetic.row(f"{name}/{code}", time, each, "multiplier")
                for each in nguyen_gaj.PRODUCTS
            ]
    for operation in nguyen_gaj.SHAKES.values():
        rows += [
            synthetic.row(f"keccak/{each}", 9, operation, "keccak") for each in ("ref", backend)
        ]
    return synthetic.run(rows, origin, platform=platform)


def standings(*runs, suite=nguyen_gaj.NAME):
    results = synthetic.results(*runs, suite=suite)
    return rank_all([from_run(results, run) for run in runs])


@pytest.fixture(scope="module")
def tables():
    runs = [our_run("native", "avx2", "measured"), our_run("model:a72", "neon")]
    found = talk.tables(standings(*runs, our_run("model:m1", "neon-sha3")))
    return [table for table in found if table.lines]


def cells(tables, start, core, label, whose="theirs"):
    (table,) = (t for t in tables if t.title.startswith(start) and f"Gaj's {core}" in t.title)
    (column,) = (c for c in table.columns if c.label == label and c.group.startswith(whose))
    return [line[column] for line in table.lines]


@pytest.mark.parametrize("where", QUOTIENTS)
def test_their_figures_give_the_quotients_on_their_slides(tables, where):
    printed = list(map(float, QUOTIENTS[where].split()))
    assert cells(tables, *where) == pytest.approx(
        printed, abs=0.011, rel=0.012 * ("Inner" in where)
    )


def test_c_is_ranked_with_the_submissions_multiplier(tables):
    ranks = cells(tables, "Ranking in C", "Cortex-A72", "rank", "ours")
    assert ranks[:4] == [1, 1, 3, 3]


def test_a_c_ranking_without_the_submissions_multiplier_says_so():
    rows = [synthetic.row(name, 9) for name in ("ntru-hrss701/ref/toom", "lightsaber/ref/toom")]
    (table,) = rankings.per_operation(*standings(synthetic.run(rows)))
    assert table.notes[0].endswith("so the order may differ: ntru-hrss701 (toom).")


def test_their_method_is_not_our_best(tables):
    for whose, time in (("their method", 70), ("our best", 50)):
        assert cells(tables, "Ranking with NEON", "Apple M1", "figure", whose)[0] == time


def test_every_time_has_its_unit_and_origin_and_no_model_divides_a_measurement(tables):
    measures = ("(cycles, published)", "(cycles, measured)", "(modelled-cycles)")
    columns = [column for table in tables for column in table.columns]
    assert all(c.group.endswith(measures) for c in columns if c.style in (talk.figure, talk.ratio))
    assert "AVX2 / NEON" not in [column.label for column in columns]


def test_a_board_of_another_core_stands_beside_both_of_theirs():
    found = talk.tables(standings(our_run("ssh:pi5", "neon-rdm", "measured")))
    assert [t.title for t in found if t.title.startswith("Ranking in C")] == [
        f"Ranking in C: Nguyen and Gaj's {core} beside ssh:pi5"
        for core in ("Cortex-A72", "Apple M1")
    ]


def test_other_suites_have_no_such_tables():
    with pytest.raises(UsageError, match="kemrank run nguyen-gaj"):
        output.render(
            standings(our_run("model:a72", "neon"), suite="quick"), "text", ["nguyen-gaj"]
        )


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX, with booktabs")
def test_tex_compiles_the_tables(tmp_path):
    runs = standings(our_run("native", "avx2", "measured"), our_run("ssh:pi_5", "neon", "measured"))
    fragment = output.render(runs, "latex", [nguyen_gaj.NAME])
    assert fragment.count(r"\label{tab:nguyen-gaj-") > 10
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "talk.tex").write_text(f"{start}\n{fragment}\n\\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "talk"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)


def test_our_copy_keeps_the_exact_cycles():
    a72, *_ = inputs.paper(nguyen_gaj.NAME)
    times = {(entry.id, entry.operation): entry.figure.value for entry in a72.entries}
    assert times["lightsaber/neon/ntt", "encaps"] == 130_097
    assert times["lightsaber/neon/toom", "encaps"] == 131_318
