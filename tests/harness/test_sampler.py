"""The harness's timing, on an imaginary processor whose right figures are known exactly."""

import os
import signal
from dataclasses import replace
from itertools import pairwise

import pytest

from kemrank.cli.measure.sampling import Sampling, sample

VICTIM, OTHER = "lightsaber/ref/ntt", "ml-kem-512/ref/ntt"
PRICES = {
    f"kem:{OTHER}:encaps": 2000,
    f"kem:{VICTIM}:keygen": 1000,
    f"kem:{VICTIM}:encaps": 2000,
    f"kem:{OTHER}:decaps": 3000,
    "kernel:mock/ref:first": 40,
}
HIT = f"kem:{VICTIM}:encaps"
ON = {
    "papi": {"system": "linux"},
    "perf": {"system": "linux"},
    "kperf": {"user": "root"},
    "selfcounts": {},
    "clock": {"clock": "works"},
}


@pytest.fixture
def timed(request, mocked, new_run):
    def run_on(counter, names=PRICES, shares=False, coins="free", start=(), **settings):
        if counter == "papi":
            request.getfixturevalue("papi_version")
        harness = mocked(victim=VICTIM, **ON[counter], **settings)
        harness = replace(harness, command=(*start, *harness.command))
        sampling = Sampling(counter, coins, processes=2, rounds=3, shares=shares)
        run = new_run(names, harness, sampling)
        sample(harness, run, sampling, lambda: None)
        return run

    return run_on


def samples(run):
    return {f"{row.kind}:{row.id}:{row.operation}": row.samples for row in run.rows}


def exact(prices):
    return {name: [[price] * 3] * 2 for name, price in prices.items()}


def without(name):
    return {other: price for other, price in PRICES.items() if other != name}


@pytest.mark.parametrize("counter", ON)
def test_figures_are_per_call_and_net_of_the_reads(timed, counter):
    run = timed(counter)
    unit, per_cycle = ("ns", 0.5) if counter == "clock" else ("cycles", 1)
    assert run.unit == unit
    assert samples(run) == exact({name: price * per_cycle for name, price in PRICES.items()})
    assert run.controls.twin == run.rows[0].samples
    assert (run.warnings, run.skipped) == ([], [])


def test_kperf_on_an_m4_gives_the_same_figures(timed, mocked):
    assert samples(timed("kperf", chip="m4")) == exact(PRICES)
    assert not [line for line in mocked.log if "out of order" in line]


def test_a_mac_without_counts_per_core_type_still_counts(timed):
    assert samples(timed("selfcounts", selfcounts="monterey")) == exact(PRICES)


def test_a_round_takes_the_median_call(timed):
    (row,) = timed("selfcounts", [HIT], fault="outliers").rows
    # On a slow machine a round is one or two calls, and so may meet an outlier.
    assert {figure for process in row.samples for figure in process} - {502000, 1002000} == {2000}


@pytest.mark.parametrize(
    ("counter", "fault", "reason"),
    [
        ("perf", "multiplexing", "the event was multiplexed"),
        ("perf", "migration", "the thread moved to another core"),
        ("perf", "failed-read", "the event is not scheduled"),
        ("papi", "failed-read", "PAPI_read failed"),
        ("papi", "wrap-around", "stood still or went back"),
        ("papi", "stall", "stood still or went back"),
        ("perf", "stall", "stood still or went back"),
        ("kperf", "stall", "stood still or went back"),
        ("kperf", "failed-read", "kpc_get_thread_counters failed"),
        ("kperf", "efficiency-core", "efficiency core"),
        ("selfcounts", "efficiency-core", "efficiency core"),
        ("selfcounts", "failed-read", "thread_selfcounts failed"),
        ("selfcounts", "crash", "crashed with SIGSEGV"),
        ("selfcounts", "illegal-instruction", "crashed with SIGILL"),
        ("selfcounts", "hang", "hung"),
        ("selfcounts", "error", "reported an error"),
    ],
)
def test_a_spoilt_row_is_left_out_and_spoils_no_other(timed, counter, fault, reason):
    run = timed(counter, fault=fault)
    assert samples(run) == exact(without(HIT))
    (skipped,) = run.skipped
    assert (skipped.id, skipped.operation) == (VICTIM, "encaps")
    assert reason in skipped.reason
    assert any(reason in warning for warning in run.warnings)


def test_another_row_becomes_the_twin_of_one_that_crashes(timed):
    run = timed("selfcounts", [HIT, f"kem:{OTHER}:decaps"], fault="crash")
    assert (run.controls.twin_id, run.controls.twin) == (OTHER, [[3000] * 3] * 2)


def test_a_task_that_the_build_lacks_is_left_out(timed):
    run = timed("selfcounts", [*PRICES, "kem:frodo/ref/ntt:keygen"])
    assert samples(run) == exact(PRICES)
    assert [skipped.id for skipped in run.skipped] == ["frodo/ref/ntt"]


def test_rounds_are_shuffled_and_rows_share_varying_inputs(mocked):
    ids = [VICTIM, "lightsaber/ref/schoolbook", OTHER]
    tasks = [f"kem:{identifier}:keygen" for identifier in ids]
    with mocked(fault="log-coins").ask(["time", "auto", "free", "40", "0"], tasks) as replies:
        assert len(list(replies)) == 41
    calls = [line.split() for line in mocked.log if "/" in line]
    successions = {(a[0], b[0]) for a, b in pairwise(calls) if a[0] != b[0]}
    assert len(successions) == 6
    coins = [{coins for name, coins in calls if name == identifier} for identifier in ids]
    assert len(coins[0]) == 16
    assert coins[0] == coins[1]


def test_shake_coins_are_expanded_inside_the_call(timed, mocked):
    def drawn(coins):
        mocked.log_file.write_text("")
        timed("selfcounts", [f"kem:{VICTIM}:keygen"], coins=coins, fault="log-coins")
        return {line for line in mocked.log if "/" in line}

    assert drawn("free").isdisjoint(drawn("shake"))


@pytest.mark.parametrize(
    ("fault", "hashing", "multiplying"), [("dear-hash", 1, 0), ("dear-product", 0, 1)]
)
def test_shares_follow_the_time(timed, fault, hashing, multiplying):
    (row,) = timed("selfcounts", [HIT], shares=True, fault=fault).rows
    found = (row.shares.hashing, row.shares.multiplying)
    assert found == pytest.approx((hashing, multiplying), abs=1e-5)


def test_stack_use_sees_a_deep_frame(timed):
    run = timed("selfcounts", fault="deep-stack")
    stacks = dict(zip(PRICES, (row.stack_bytes for row in run.rows), strict=True))
    (sound,) = timed("selfcounts", [HIT]).rows
    # The frame lies below the call's scratch space, which is a part of its usual depth.
    assert 200000 <= stacks.pop(HIT) < 200000 + sound.stack_bytes
    assert stacks.pop("kernel:mock/ref:first") is None
    assert all(1000 < size < 96 * 1024 for size in stacks.values())


def test_ctrl_c_keeps_the_finished_process(mocked, new_run):
    harness, sampling = mocked(), Sampling(processes=5, rounds=3)
    run = new_run(PRICES, harness, sampling)
    saves = []

    def save():
        saves.append(len(run.rows[0].samples))
        if saves == [1, 2]:
            os.kill(os.getpid(), signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            sample(harness, run, sampling, save)
    finally:
        signal.signal(signal.SIGINT, before)
    assert saves == [1, 2, 2]
    assert samples(run) == exact(PRICES)


def test_the_real_harness_fills_every_row_and_both_controls(native_harness, new_run):
    sampling = Sampling("clock", processes=2, rounds=3, shares=True)
    run = new_run([HIT, f"multiplier:{OTHER}:matrix-vector"], native_harness, sampling)
    sample(native_harness, run, sampling, lambda: None)
    for grid in (*(row.samples for row in run.rows), run.controls.twin, run.controls.fixed):
        assert [len(process) for process in grid] == [3, 3]
        assert any(map(any, grid))
    assert 0 < run.rows[0].shares.hashing < 1
    assert run.rows[0].shares.sampling is None  # It was given no symbols.
    assert run.rows[0].coin_time > 0
    assert type(run).model_validate_json(run.model_dump_json()) == run


@pytest.mark.parametrize(("system", "used"), [("apple", False), ("intel", True), ("linux", True)])
def test_google_benchmark_is_never_left_to_guess_a_macs_frequency(timed, tmp_path, system, used):
    start = ("env", f"BENCHMARK_OUT={tmp_path / 'its report'}")
    run = timed("clock", [HIT], system=system, start=start)
    assert (tmp_path / "its report").exists() == used
    assert run.rows[0].samples == [[PRICES[HIT] / 2] * 3] * 2


def test_the_users_options_for_google_benchmark_do_not_reach_it(timed, monkeypatch):
    monkeypatch.setenv("BENCHMARK_LIST_TESTS", "true")
    run = timed("clock", [HIT], system="intel")
    assert samples(run) == exact({HIT: PRICES[HIT] / 2})
