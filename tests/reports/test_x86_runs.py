"""Runs with two rival back ends, and with optional CPU features on or off."""

import pytest
from synthetic import results, row, run

from kemrank.reports.output import summary
from kemrank.reports.results import KEM_OPERATIONS

ON = {"sha-ni": "on", "vaes": "on", "vbmi": "absent"}
OFF = ON | {"vaes": "off"}


def raced(narrow=1000, wide=800, **fields):
    times = {"avx2/ntt": narrow, "avx2/toom": 1.5 * narrow, "avx512/ntt": wide, "peer-x/own": 2000}
    peer = {"version": "1", "flags": "-O3", "binary_sha256": "0"}
    rows = [
        row(f"saber/{name}", time, operation, peer=peer if "peer" in name else None)
        for name, time in times.items()
        for operation in KEM_OPERATIONS
    ]
    return run(rows, **fields)


@pytest.mark.parametrize(
    ("wide", "winner", "where"), [(800, "avx512", " on avx2"), (1200, "avx2", "")]
)
def test_the_summary_names_the_faster_and_still_compares_multipliers(wide, winner, where):
    made = results(raced(wide=wide))
    text = summary(made, made.runs[0])
    assert f"saber  {winner}/ntt" in text
    assert f"toom takes 1.50x ntt's time{where}\n" in text


def test_a_change_of_winner_is_judged_row_by_row(call, saved):
    old = saved(results(raced(1000, 800), commit="old"))
    new = saved(results(raced(700, 800), commit="new", created="2025-02-01T00:00:00Z"))
    assert call("compare", old, new).returncode == 0
    back = call("compare", new, old)
    assert back.returncode == 1
    for text in (back.stdout, call("history", new, old, "--keep-order").stdout):
        slower = [line for line in text.splitlines() if "SLOWER" in line and "saber/" in line]
        assert len(slower) == 6
        assert all("/avx2/" in line for line in slower)


def test_reports_say_what_was_switched_off_and_that_peers_kept_it(call, saved):
    def report(features):
        done = call("report", saved(results(raced(features=features))), "--format=html")
        return " ".join(done.stdout.split())

    assert "on: sha-ni; switched off: vaes; not in this CPU: vbmi" in (text := report(OFF))
    assert "Our code ran with vaes switched off, though this CPU has it. Peers were not" in text
    assert "Peers were free to use vaes, and our code was not." in text
    assert "switched off" not in report(ON)


def test_compare_warns_of_other_features_and_history_keeps_them_apart(call, saved):
    unknown, on, off = (saved(results(raced(features=each))) for each in ({}, ON, OFF))
    said = "The optional features in use differ: sha-ni, vaes against sha-ni."
    assert said in call("compare", on, off).stderr
    assert "features" not in call("compare", unknown, on).stderr
    titles = [x for x in call("history", unknown, on, off).stdout.splitlines() if x[:2] == "=="]
    assert [each.endswith("without vaes") for each in titles] == [False, True]
