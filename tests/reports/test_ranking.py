"""Statistics, ties, tiers and levels, through the Python API."""

import numpy as np
import pandas as pd
import pytest
from synthetic import FAILED, noisy, results, row, run

import kemrank
from kemrank.reports import stats


@pytest.fixture
def ranks(saved):
    def by_id(*rows, origin="modelled", **options):
        frame = kemrank.load(saved(results(run(list(rows), origin))), **options)
        return {name: rank for name, rank in frame[["id", "rank"]].values if rank is not pd.NA}

    return by_id


def test_a_median_is_that_of_the_processes_medians():
    figure = stats.median(stats.grid([[1, 2, 900], [10, None, 30], [500], [None]]))
    assert figure == (20, 2, 500)


def test_a_figure_is_the_lower_quartile_of_the_processes_fastest_rounds():
    samples = [[900, 7], [10, None, 30], [500], [None], [40, 20], [25]]
    assert stats.figure(stats.grid(samples)) == (10, 7, 25)
    assert stats.figure(stats.grid([[None]])) is None


def test_one_process_gives_no_interval():
    assert stats.median(stats.grid([[5, 6, 9]])) == (6, None, None)
    assert stats.figure(stats.grid([[5, 6, 9]])) == (5, None, None)


@pytest.mark.parametrize("processes", [2, 5, 10, 50])
def test_the_two_ways_to_a_figures_interval_agree(processes):
    samples = stats.grid(noisy(1e5, 1, 0.05, processes))
    figure = stats.figure(samples)
    assert stats.with_interval(figure.value, [samples]) == figure


def test_a_ratios_interval_covers_the_truth_at_least_as_often_as_it_claims():
    def covers(seed):
        top, bottom = (stats.grid(noisy(time, seed + time, 0.05)) for time in (30_000, 10_000))
        value = stats.figure(top).value / stats.figure(bottom).value
        ratio = stats.with_interval(value, [top], [bottom])
        return ratio.low <= 3 <= ratio.high

    assert 0.93 <= np.mean(list(map(covers, range(300)))) < 1


def test_intervals_cover_the_truth_about_as_often_as_they_claim():
    figures = [stats.median(stats.grid(noisy(1e6, seed, 0.05))) for seed in range(400)]
    assert 0.90 <= np.mean([each.low <= 1e6 <= each.high for each in figures]) <= 0.98


def test_pairing_finds_2_percent_on_a_machine_that_wanders_by_30(ranks):
    drift = np.random.default_rng(1).uniform(1, 1.3, (10, 1))
    a, b = ((drift * noisy(value, seed)).tolist() for seed, value in enumerate((1e5, 1.02e5)))
    found = ranks(row("kyber512/neon/ntt", b), row("lightsaber/neon/ntt", a), origin="measured")
    assert found == {"lightsaber/neon/ntt": 1, "kyber512/neon/ntt": 2}


@pytest.mark.parametrize(
    ("gap", "noise", "second"), [(1.008, 0.0001, 1), (1.012, 0.0001, 2), (1.03, 0.2, 1)]
)
def test_measured_rows_tie_under_1_percent_or_within_noise(ranks, gap, noise, second):
    rows = (
        row("kyber512/neon/ntt", noisy(1e5, 1, noise)),
        row("lightsaber/neon/ntt", noisy(1e5 * gap, 2, noise)),
    )
    assert sorted(ranks(*rows, origin="measured").values()) == [1, second]


def test_modelled_rows_tie_under_5_percent_of_their_groups_fastest(ranks):
    times = {"kyber512": 1000, "ml-kem-512": 1049, "lightsaber": 1050, "kyber512-90s": 1100}
    found = ranks(*(row(f"{name}/neon/ntt", time) for name, time in times.items()))
    assert list(found.values()) == [1, 1, 3, 3]


def test_the_tiers_are_ref_as_submitted_and_our_fastest_other(ranks):
    found = ranks(
        row("lightsaber/ref/ntt", 300),
        row("lightsaber/ref/toom", 500),
        row("kyber512/ref/ntt", 400),
        row("lightsaber/neon/ntt", 100),
        row("lightsaber/neon/toom", 120),
        row("kyber512/neon/ntt", 200),
        row("kyber512/neon-sha3/ntt", 150),
        row("kyber512/peer-other/own", 10),
    )
    assert found == {
        "kyber512/ref/ntt": 1,
        "lightsaber/ref/toom": 2,
        "lightsaber/neon/ntt": 1,
        "kyber512/neon-sha3/ntt": 2,
    }


def test_one_failed_check_keeps_an_implementation_out(ranks):
    found = ranks(
        row("saber/neon/ntt", 100),
        row("saber/neon/ntt", [], "decaps", check=FAILED),
        row("saber/neon/toom", 200),
    )
    assert found == {"saber/neon/toom": 1}


@pytest.mark.parametrize(("model", "expected"), [("non-local", [1, 2, 3]), ("local", [1, 1, 2, 2])])
def test_ntrus_levels_follow_the_chosen_model(ranks, model, expected):
    names = ("ntru-hps2048509", "ntru-hps2048677", "ntru-hrss701", "kyber512")
    rows = [row(f"{name}/neon/ntt", 100 * place) for place, name in enumerate(names, 1)]
    assert list(ranks(*rows, ntru_levels=model).values()) == expected


def test_runs_never_share_a_ranking(saved):
    one, other = run([row("saber/neon/ntt", 100)]), run([row("kyber768/neon/ntt", 900)])
    other.build.name = "clang 19 -O3"
    frame = kemrank.load(saved(results(one, other)))
    assert frame[["rank", "ratio", "run"]].values.tolist() == [[1, 1, 1], [1, 1, 2]]


def test_only_ranks_what_it_keeps(ranks):
    rows = row("saber/neon/ntt", 100), row("saber/neon/toom", 300), row("kyber768/neon/ntt", 200)
    found = ranks(*rows, only=["family:saber/*/toom", "kyber*"])
    assert found == {"kyber768/neon/ntt": 1, "saber/neon/toom": 2}


def test_the_api_refuses_bad_input(tmp_path):
    with pytest.raises(kemrank.UsageError, match="cannot read"):
        kemrank.load(tmp_path / "absent.json")
    with pytest.raises(kemrank.UsageError, match="non-local, local"):
        kemrank.load(published=True, ntru_levels="global")
