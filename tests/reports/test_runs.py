"""Choosing runs, naming them, and putting them side by side."""

import re

import pytest
from synthetic import results, row, run

import kemrank


@pytest.fixture
def ours(saved):
    rows = [row("saber/neon/ntt", 100), row("kyber768/neon/ntt", 90)]
    return saved(
        results(
            run(rows, "measured", state={"cpu": "AMD EPYC 7742 64-Core Processor"}),
            run(rows),
            run(rows, platform="model:m1"),
            run(rows, "measured", platform="ssh:pi", state={"cpu": "Cortex-A72"}),
            run(rows, "measured", platform="ssh:pi-old", state={"cpu": "Cortex-A53"}),
        )
    )


@pytest.mark.parametrize(
    ("patterns", "platforms"),
    [
        (["3", "native", "1"], ["model:m1", "native"]),
        (["A72"], ["model:a72", "ssh:pi"]),
        (["model:*"], ["model:a72", "model:m1"]),
        (["ssh:pi"], ["ssh:pi"]),
        (["m1", "Nguyen and Gaj M1"], ["model:m1", "Apple M1"]),
        (["sanal"], ["Cortex-A75", "Apple A12"]),
    ],
)
def test_patterns_choose_runs_and_papers_in_their_order(ours, patterns, platforms):
    assert list(kemrank.load(ours, run=patterns).platform.unique()) == platforms


@pytest.mark.parametrize("pattern", ["a75", "0", "6", "", "["])
def test_a_pattern_that_matches_nothing_lists_the_choices(refusal, ours, pattern):
    line = refusal("report", ours, "--run", pattern)
    assert "2 (model:a72 on Test CPU)" in line
    assert "nguyen-gaj" in line


def test_a_published_run_is_titled_with_its_authors(call, saved):
    text = call("report", "--run=sanal a75", "--table=ranking", "--format=md").stdout
    assert "\n## Sanal et al., Cortex-A75 on Google Pixel 3\n" in text
    typed = saved("platform,set,backend,operation,unit,median,source\nM4,saber,C,encaps,kc,9,Doe\n")
    assert call("report", typed, "--table=ranking").stdout.startswith("Doe, M4\n")


def test_runs_of_one_core_pair_up(call, ours):
    def pairs(*patterns):
        options = [f"--run={pattern}" for pattern in patterns]
        text = call("report", ours, *options, "--table=side-by-side", "--format=md").stdout
        titles = re.findall("### Runs (.*) side by side: fastest", text)
        return [re.findall(r"\d \((.*?)\)", title) for title in titles]

    assert pairs("native", "a72", "gaj a72", "gaj epyc")[:2] == [
        ["native", "Nguyen and Gaj, AMD EPYC 7742"],
        ["model:a72", "ssh:pi", "Nguyen and Gaj, Cortex-A72"],
    ]
    assert pairs("native", "m1", "gaj m1") == [
        ["model:m1", "Nguyen and Gaj, Apple M1"],
        ["native", "model:m1"],
    ]
    assert pairs("native", "gaj m1") == [["native", "Nguyen and Gaj, Apple M1"]]
