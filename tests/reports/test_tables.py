"""What the tables and the terminal's summary say."""

import csv
import io

import pytest
from synthetic import FAILED, SETS, full_run, noisy, results, row, run

from kemrank.reports import output
from kemrank.reports.results import KEM_OPERATIONS, Build, Controls, Shares


@pytest.fixture
def table(call, saved):
    """The named columns of a table, as text."""

    def columns(name, wanted, *runs):
        runs = [run(each) if isinstance(each, list) else each for each in runs]
        done = call("report", saved(results(*runs)), "--table", name, "--format", "csv")
        assert done.returncode == 0, done.stderr
        lines = csv.DictReader(io.StringIO(done.stdout))
        return [" | ".join(line[key] for key in wanted.split()) for line in lines]

    return columns


def kem(name, *times):
    return [row(name, time, op) for op, time in zip(KEM_OPERATIONS, times, strict=True)]


def test_an_exchange_is_by_one_implementation(table):
    rows = [
        *kem("saber/neon/ntt", 10, 50, 40),
        *kem("saber/neon/toom", 60, 10, 10),
        *kem("kyber768/neon/ntt", 20, 20, 20),
        row("ml-kem-768/neon/ntt", 1),
    ]
    wanted = "set exchange_implementation exchange_figure exchange_rank"
    assert table("exchange", wanted, rows) == [
        "kyber768 | neon/ntt | 60 | 1",
        "saber | neon/toom | 80 | 2",
    ]


def test_speed_up_is_over_ref_as_submitted(table):
    times = {"ref/toom": 900, "ref/ntt": 600, "neon/toom": 400, "neon/ntt": 300}
    rows = [row(f"saber/{name}", time) for name, time in times.items()]
    wanted = "multiplier_ref multiplier_tuned encaps_speed-up"
    assert table("speedup", wanted, rows) == ["toom | ntt | 3"]
    wanted = "backend encaps_toom/ntt encaps_faster"
    assert table("ntt-vs-toom", wanted, rows) == ["ref | 1.5 | ntt", "neon | 1.3333 | ntt"]


def test_products_by_strategy_and_over_ref(table):
    times = {"neon/ntt": 100, "neon/toom": 104, "neon/tmvp": 150, "ref/ntt": 700}
    rows = [row(f"saber/{k}", time, "matrix-vector", "multiplier") for k, time in times.items()]
    assert table("multipliers", "fastest tmvp_ratio", rows)[0] == "ntt = toom | 1.5"
    assert table("products", "multiplier neon_speed-up", rows)[:2] == ["ntt | 7", "toom | "]


def test_a_kernel_meets_the_ref_of_its_own_ring_only(table):
    times = {
        "kyber512/ref/ntt": 800,
        "kyber512-90s/neon/ntt": 100,
        "ntru-hrss701/ref/ntt": 900,
        "ntru-hrss1373/neon/ntt": 300,
    }
    rows = [row(name, time, "ntt", "kernel") for name, time in times.items()]
    assert table("kernels", "neon_speed-up", rows) == ["", "8", "", ""]


def test_keccak_is_compared_per_lane(table):
    times = {("ref", 1): 1500, ("neon", 1): 1000, ("neon", 2): 1250}
    rows = [row(f"keccak/{b}", t, f"shake128-1664-x{n}", "keccak") for (b, n), t in times.items()]
    wanted = "function per_lane speed-up_over_one_lane speed-up_over_ref"
    assert table("keccak", wanted, rows)[2] == "shake128-1664 | 625 | 1.6 | 2.4"


def test_shares_add_up(table):
    rows = [row("saber/neon/ntt", 1, shares=Shares(hashing=0.5, multiplying=0.3))]
    assert table("shares", "hashing multiplying rest", rows) == ["0.5 | 0.3 | 0.2"]


def test_peers_rank_against_our_fastest(table):
    times = {"ref/toom": 900, "neon/toom": 400, "neon/ntt": 200, "peer-other/own": 300}
    rows = [row(f"saber/{name}", time) for name, time in times.items()]
    assert table("peers", "id rank ratio", rows) == [
        "saber/neon/ntt | 1 | 1",
        "saber/peer-other/own | 2 | 1.5",
    ]


@pytest.mark.parametrize(
    ("times", "change"),
    [
        ((10, 25, 40), "same"),
        ((30, 20, 40), "new winner"),
        ((10, 50, 40), "new order"),
        ((10, 40, 40), "ties differ"),
    ],
)
def test_how_a_ranking_changes(table, times, change):
    names = ("saber/neon/ntt", "kyber768/neon/ntt", "ml-kem-768/neon/ntt")
    before, after = (list(map(row, names, each)) for each in ((10, 20, 30), times))
    assert table("changes", "change", before, after) == [change]


def test_runs_side_by_side_are_named_by_what_differs_and_divided_in_like_units(call, saved):
    clang = Build(name="clang 19 -O3", compiler="clang", flags="-O3", binary_sha256="")
    runs = (
        run([row("saber/neon/ntt", 200)], "measured", platform="ssh:pi"),
        run([row("saber/neon/ntt", 150)], "measured", platform="ssh:pi", build=clang),
        run([row("saber/neon/ntt", 100)]),
    )
    text = call("report", saved(results(*runs)), "--table=side-by-side", "--format=md").stdout
    assert "run 2: ssh:pi, clang 19 -O3 (measured) / run 1" in text
    assert "| 200 | 1 | neon/ntt | 150 | 1 | 0.75 |\n" in text
    assert "| 200 | 1 | neon/ntt | 100 | 1 |\n" in text


def test_the_summary_is_short_and_says_where_work_differs():
    everything = results(full_run(), full_run("modelled"), full_run("modelled"), complete=False)
    first, *later = (output.summary(everything, each) for each in everything.runs)
    lines = "\n".join([first, *later]).splitlines()
    assert len(lines) <= 90
    assert max(map(len, lines)) <= 100
    assert all(f" {name} " in text for name in SETS for text in (first, *later))
    words = " ".join(first.split())
    assert all(text in words for text in ("3243/3211", "favours NTRU", "FIPS 203 key checks"))
    assert "Incomplete" not in first


@pytest.mark.parametrize("form", ["text", "md", "html", "latex", "csv"])
def test_every_format_warns_of_failures_interruptions_and_an_unsteady_twin(call, saved, form):
    rows = [row("saber/neon/ntt", [], check=FAILED), row("saber/neon/toom", noisy(1e5))]
    controls = Controls(twin_id=rows[1].id, twin_operation="encaps", twin=noisy(11e4), fixed=[])
    path = saved(results(run(rows, "measured", controls=controls), complete=False))
    done = call("report", path, "--table=ranking", "--format", form)
    text = " ".join((done.stdout + done.stderr).split())
    for warning in ("FAILED the check, so not ranked: saber/neon/ntt", "Incomplete", "Unsteady"):
        assert warning in text


def test_a_table_that_is_unknown_or_absent_lists_the_choices(refusal, saved):
    path = saved(results(run([row("saber/neon/ntt", 1)])))
    assert "ntt-vs-toom" in refusal("report", path, "--table", "rank")
    assert "no 'keccak' table; choose from answer, roles, winners" in refusal(
        "report", path, "--table", "keccak"
    )
