"""Which phase accounts for a gap, on rows whose phases are known."""

import pytest
import synthetic

from kemrank.errors import UsageError
from kemrank.reports import output
from kemrank.reports.rank.ranking import rank_all
from kemrank.reports.results import Shares
from kemrank.reports.series import from_run
from kemrank.reports.tables import why


def row(name, rest=0, measured=False, **times):
    total = rest + sum(times.values())
    shares = Shares(**{phase: time / total for phase, time in times.items()})
    return synthetic.row(name, synthetic.noisy(total) if measured else total, shares=shares)


def ranked(*runs):
    results = synthetic.results(*runs)
    return rank_all([from_run(results, run) for run in runs])


def lines(table):
    return [dict(zip((c.label for c in table.columns), each, strict=True)) for each in table.cells]


def test_a_gap_is_split_by_phase():
    named = {"inverting": 0, "packing": 0}
    rows = [
        row("kyber768/neon/ntt", hashing=7000, multiplying=2000, sampling=1000, **named),
        row("saber/neon/ntt", hashing=6000, multiplying=5000, sampling=1000, **named),
        row("ntru-hps4096821/neon/tmvp", hashing=1000, multiplying=3000, sampling=9000, **named),
    ]
    (table,) = why.within_run(*ranked(synthetic.run(rows)))
    found = [(e["set"], e["mostly"], e["in all"], e["hashing"], e["rest"]) for e in lines(table)]
    assert found == [
        ("saber", "multiplying", "+2,000", "-1,000", "0"),
        ("ntru-hps4096821", "sampling and sorting", "+3,000", "-6,000", "0"),
    ]


def test_two_rows_meet_in_the_phases_that_both_have():
    old = row("saber/ref/toom", hashing=100, multiplying=100, rest=900)
    new = row("kyber512/neon/ntt", hashing=100, multiplying=50, sampling=300, rest=100)
    (line,) = lines(next(why.within_run(*ranked(synthetic.run([old, new])))))
    assert (line["slower"], line["mostly"], line["rest"]) == ("saber/ref/toom", "the rest", "+500")
    assert "sampling" not in line


def test_measured_shares_explain_no_small_gap():
    rows = [
        row(name, measured=True, hashing=hashing, multiplying=5000)
        for name, hashing in (("saber/neon/ntt", 5000), ("kyber768/neon/ntt", 5300))
    ]
    (table,) = why.within_run(*ranked(synthetic.run(rows, "measured")))
    assert lines(table)[0]["mostly"] == why.UNCLEAR


@pytest.mark.parametrize(
    ("kyber", "saber", "cause"),
    [
        ((6000, 500), (4000, 4000), "multiplying in kyber768 weighs less"),
        ((6000, 4000), (9000, 4000), "hashing in saber weighs more"),
    ],
)
def test_a_planted_change_is_named_whatever_the_unit(kyber, saber, cause):
    def run(times, scale, origin):
        names = ("kyber768/neon/ntt", "saber/neon/ntt")
        rows = [
            row(name, hashing=scale * hashing, multiplying=scale * multiplying)
            for name, (hashing, multiplying) in zip(names, times, strict=True)
        ]
        return synthetic.run(rows, origin)

    before = run([(6000, 4000), (4000, 4000)], 1, "modelled")
    (swaps,) = why.across_runs(ranked(before, run([kyber, saber], 7, "measured")))
    assert [(e["old leader"], e["new leader"], e["cause"]) for e in lines(swaps)] == [
        ("saber", "kyber768", cause)
    ]
    _, moved = why.across_runs(ranked(before, run([kyber, saber], 1, "modelled")))
    assert [f"{each['mostly']} in {each['set']}" for each in lines(moved)] == [
        cause.partition(" weighs")[0]
    ]


def test_rows_without_shares_get_no_explanation():
    runs = ranked(
        synthetic.run([synthetic.row("saber/neon/ntt", 9), synthetic.row("kyber768/neon/ntt", 5)])
    )
    with pytest.raises(UsageError, match="needs shares of time"):
        output.render(runs, "text", ["why"])
