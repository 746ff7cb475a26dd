"""A printed ratio agrees with its tie."""

import re

import pytest
from synthetic import noisy, results, row, run

from kemrank.reports import output

NAMES = ("saber", "kyber768", "ml-kem-768", "ntru-hps4096821")


def places(text):
    lines = (line for line in text.splitlines() if any(f" {name} " in line for name in NAMES))
    return [" ".join(each) for line in lines for each in re.findall(r" (\d) .* (\d+\.\d+)$", line)]


@pytest.mark.parametrize(
    ("origin", "times", "printed"),
    [
        ("modelled", (1000, 1030, 1200), ["1 1.00", "1 1.03", "3 1.20"]),
        ("modelled", (10000, 10496, 10504), ["1 1.0000", "1 1.0496", "3 1.0504"]),
        ("modelled", (1000, 1060, 1111, 1114), ["1 1.000", "2 1.060", "2 1.111", "4 1.114"]),
        ("simulated", (1000, 1001), ["1 1.000", "2 1.001"]),
        ("measured", (10000, 10130), ["1 1.000", "2 1.013"]),
    ],
)
def test_a_ranking_has_the_decimals_that_its_ties_need(call, saved, origin, times, printed):
    samples = [noisy(time, noise=0) if origin == "measured" else time for time in times]
    rows = [row(f"{name}/neon/ntt", each) for name, each in zip(NAMES, samples, strict=False)]
    stored = results(run(rows, origin))
    table = call("report", saved(stored), "--table=ranking").stdout
    for text in (table, output.summary(stored, stored.runs[0])):
        assert places(re.sub("(?m)^ *3 ", " ", text)) == printed


def test_toom_over_ntt_agrees_with_its_verdict(call, saved):
    rows = [row("saber/neon/ntt", 10000), row("saber/neon/toom", 10490)]
    text = call("report", saved(results(run(rows))), "--table=ntt-vs-toom").stdout
    assert re.search(r" 1\.049 +tie", text)


def test_a_small_ratio_is_never_zero(call, saved):
    runs = (run([row("saber/neon/ntt", 1e6)]), run([row("saber/neon/ntt", 1234)], machine="other"))
    text = call("report", saved(results(*runs)), "--table=side-by-side").stdout
    assert " 0.00123\n" in text
