"""The table `roles`, and its chart apart from the browser."""

import csv
import io

import pytest
from deployed import deployed, rows
from synthetic import FAILED, results, run

from kemrank.reports.rank.ranking import Standings
from kemrank.reports.render import sending
from kemrank.reports.results import KEM_OPERATIONS, Skipped
from kemrank.reports.series import from_run
from kemrank.reports.tables import index

HYBRID = "x25519-ml-kem-768"


def standings_of(one):
    return Standings(from_run(deployed(), one))


def table_of(one):
    """Its lines by role and set, and its notes."""
    ((_, table),) = index.of_run(standings_of(one), ["roles"])
    lines = [{column.name: cell for column, cell in line.items()} for line in table.lines]
    return {(line["role"], line["set"]): line for line in lines}, " ".join(table.notes)


@pytest.fixture(scope="module")
def modelled():
    return table_of(run(rows()))


def test_each_role_pays_for_its_own_calls_and_bytes(modelled):
    lines, _ = modelled
    columns = ("figure", "× X25519", "once", "bytes sent", "bytes received")
    assert {role: [lines[role, HYBRID][name] for name in columns] for role, _ in lines} == {
        "client": [60_000, 1.5, None, 1216, 1120],
        "server": [50_000, 1.25, None, 1120, 1216],
        "sender": [44_000, 1.1, 5000, 1120, 0],
        "holder": [39_000, 1.3, 6000, 0, 1120],
    }


def test_a_client_is_one_tuned_implementation(modelled):
    client = modelled[0]["client", "saber"]  # Keygen is faster with ntt, and all is faster in ref.
    assert (client["implementation"], client["figure"]) == ("neon/toom", 28_000)


def test_it_says_where_the_main_ranking_differs(modelled):
    lines, notes = modelled
    places = {
        role: (lines[role, "saber"]["rank"], lines[role, "saber"]["main"]) for role, _ in lines
    }
    assert places == {"client": (2, None), "server": (3, 2), "sender": (3, 2), "holder": (1, 2)}
    assert "is ml-kem-768; for a server, ntru-hps4096821; for a holder, saber." in notes
    assert "At level 1" not in notes


def test_it_says_when_free_coins_decide_a_server():
    found = rows()
    for row in found:
        row.coin_time = 9000 if row.id.set.startswith("ntru") else 500
    assert "Level 3 server: With the coins expanded from a seed, ml-kem" in table_of(run(found))[1]


def test_it_names_the_standards(modelled):
    marked = {name: line["standard"] for (_, name), line in modelled[0].items() if line["standard"]}
    fips = dict.fromkeys(("ml-kem-512", "ml-kem-768"), "FIPS 203")
    assert marked == fips | {"x25519": "RFC 7748", HYBRID: "used in TLS"}


def test_only_time_gives_operations_per_second(modelled):
    assert not any(line["per second"] for line in modelled[0].values())
    lines, _ = table_of(run(rows(), "measured", unit="ns"))
    assert lines["server", HYBRID]["per second"] == 20_000
    lines, notes = table_of(run(rows(), "measured", unit="cycles"))
    assert lines["server", HYBRID]["per second"] is None
    assert "--counter clock" in notes


def test_a_plain_call_that_stands_in_is_named():
    kept = [r for r in rows() if r.id.set != "saber" or r.operation in KEM_OPERATIONS]
    lines, notes = table_of(run(kept))
    assert lines["holder", "saber"]["operations"] == "decaps"
    assert "prepared ones in x25519, saber." in notes


def test_without_x25519_only_the_multiples_are_missing():
    skipped = [Skipped(id="x25519/peer-aws-lc/own", operation="keygen", reason="it needs cargo")]
    lines, notes = table_of(run([r for r in rows() if not r.peer], skipped=skipped))
    assert len(lines) == 16
    assert not any(line["× X25519"] for line in lines.values())
    assert "no X25519 to compare with: it needs cargo." in notes


def test_a_failed_check_leaves_a_set_out_of_every_role():
    found = rows()
    next(row for row in found if row.id.set == HYBRID).check = FAILED
    assert HYBRID not in {name for _, name in table_of(run(found))[0]}


def test_other_suites_have_it_only_on_request(call, saved):
    plain = [r for r in rows() if not r.peer and r.operation in KEM_OPERATIONS]
    file = saved(results(run(plain)))
    assert "Cost by role" not in call("report", file).stdout
    table = csv.DictReader(
        io.StringIO(call("report", file, "--table=roles", "--format=csv").stdout)
    )
    assert {line["role"] for line in table} == {"client", "server"}


@pytest.mark.parametrize("form", ["text", "md", "html", "latex"])
def test_every_format_has_it(call, saved, form):
    done = call("report", saved(deployed(run(rows()))), "--table=roles", f"--format={form}")
    assert all(each in done.stdout for each in (HYBRID, "44,000", "1,216", "FIPS 203"))
    assert "hashing is left out" in " ".join(done.stdout.split())


def test_the_chart_adds_the_time_of_sending():
    (chart,) = sending.chart(standings_of(run(rows())), sending.Link(bandwidth=8, clock=0.5))
    dots = {view: {t["meta"]["name"]: t for t in p[-1]["data"]} for view, p in chart.views.items()}
    assert {view: (each[HYBRID]["x"], each[HYBRID]["y"]) for view, each in dots.items()} == {
        "client and server": ([2336], [220 + 2336]),
        "client": ([2336], [120 + 2336]),
        "server": ([2336], [100 + 2336]),
        "sender": ([1120], [88 + 1120]),
        "holder": ([1120], [78 + 1120]),
    }


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--bandwidth=10"], "--bandwidth needs --chart roles"),
        (["--chart=roles", "--bandwidth=0"], "from 0.001 to 1,000,000 Mbit/s"),
        (["--chart=roles", "--clock=1800"], "from 0.001 to 10 GHz"),
        (["--chart=roles", "--clock=nan"], "from 0.001 to 10 GHz"),
    ],
)
def test_a_link_that_cannot_be_is_refused(refusal, options, cause):
    assert cause in refusal("report", "results.json", *options)
