"""`kemrank compare`, on made-up samples. benchmarks/false_alarms.py tries real ones."""

import numpy as np
import pytest
from synthetic import FAILED, noisy, results, row, run

from kemrank.reports.results import Build, Controls

NAME = "saber/neon/ntt"
CLANG = Build(name="clang 19 -O3", compiler="clang", flags="-O3", binary_sha256="")


def timed(samples, control=None, **fields):
    samples = samples if isinstance(samples, list) else noisy(samples, seed=int(samples))
    if control:
        fields["controls"] = Controls(twin_id="", twin_operation="", twin=[], fixed=control)
    return run([row(NAME, samples)], "measured", **fields)


@pytest.fixture
def compare(call, saved):
    def both(old, new, *options):
        sides = (side if isinstance(side, list) else [side] for side in (old, new))
        return call("compare", *(saved(results(*side)) for side in sides), *options)

    return both


@pytest.mark.parametrize(
    ("new", "options", "status", "verdict"),
    [
        (100_001, [], 0, "within noise"),
        (100_900, ["--threshold", "0"], 0, "within noise"),
        (103_000, [], 0, "within threshold"),
        (103_000, ["--threshold", "2"], 1, "SLOWER"),
        (110_000, [], 1, "SLOWER"),
        (110_000, ["--threshold", "15%"], 0, "within threshold"),
        (80_000, [], 0, "faster"),
        ([[90_000], [99_000], *[[120_000]] * 8], [], 0, "within noise"),
    ],
)
def test_only_a_significant_slowdown_over_the_threshold_fails(
    compare, new, options, status, verdict
):
    done = compare(timed(100_000), timed(new), *options)
    assert done.returncode == status
    assert f"1 {verdict}." in done.stdout


def test_a_busy_spell_is_no_slowdown_and_hides_none(compare):
    busy = np.where(np.random.default_rng(0).random((10, 10)) < 0.7, 1.4, 1) * noisy(1e5, 5)
    assert compare(timed(100_000), timed(busy.tolist())).returncode == 0
    assert compare(timed(busy.tolist()), timed(110_000)).returncode == 1


@pytest.mark.parametrize(
    ("code", "machine", "fields", "status"),
    [
        (1.0, 1.2, {}, 0),
        (1.1, 0.8, {}, 1),
        (1.0, 1.2, {"build": CLANG}, 1),
    ],
)
def test_on_a_clock_the_control_tells_the_machine_from_the_code(
    compare, code, machine, fields, status
):
    old = timed(100_000, noisy(5e3), unit="ns")
    new = timed(100_000 * code * machine, noisy(5e3 * machine, 1), unit="ns", **fields)
    assert compare(old, new).returncode == status


def test_a_noisy_control_blames_no_row(compare):
    erratic = [[time] for time in range(4400, 5900, 150)]
    old, new = timed(100_000, noisy(5e3), unit="ns"), timed(100_001, erratic, unit="ns")
    assert compare(old, new).returncode == 0


def test_a_model_needs_no_interval(compare):
    old, same, slower = (run([row(NAME, time)]) for time in (1000, 1050, 1051))
    assert (compare(old, same).returncode, compare(old, slower).returncode) == (0, 1)


def test_builds_meet_their_like_before_any_other(compare):
    gcc, clang = timed(100_000), timed(150_000, build=CLANG)
    assert compare([gcc, clang], [clang, gcc]).returncode == 0
    done = compare(gcc, clang)
    assert (done.returncode, done.stderr) == (1, "")


def test_vanished_rows_are_named(compare):
    kept, gone, broken = row(NAME, 5), row("saber/neon/toom", 5), row("saber/ref/ntt", 5)
    old = [run([kept, gone, broken]), timed(100)]
    done = compare(old, run([kept, row(broken.id, [], check=FAILED)]))
    assert done.returncode == 0
    vanished = done.stdout.partition("Vanished:")[2]
    for text in ("saber/neon/toom encaps", "saber/ref/ntt encaps (failed", "all of native"):
        assert text in vanished


@pytest.mark.parametrize(
    ("old", "new"),
    [({}, {"machine": "Other"}), ({"state": {"cpu": "A72"}}, {"state": {"cpu": "A76"}})],
)
def test_different_machines_get_a_warning(compare, old, new):
    done = compare(timed(100_000, **old), timed(100_000, **new))
    assert done.returncode == 0
    assert "machines differ" in done.stderr


@pytest.mark.parametrize(
    ("new", "options", "cause"),
    [
        (timed(100_000, unit="ns"), [], "different units"),
        (run([row(NAME, 5)]), [], "different units"),
        (run([row("saber/neon/toom", noisy(5))], "measured"), [], "no row is in both"),
        (timed([[200_000]]), [], "3 processes"),
        (timed(100_000), ["--threshold=-1"], "--threshold"),
        (timed(100_000), ["--threshold=nan"], "--threshold"),
    ],
)
def test_what_cannot_be_compared_does_not_pass(compare, new, options, cause):
    done = compare(timed(100_000), new, *options)
    assert done.returncode == 2
    assert cause in done.stderr
    assert "No regression" not in done.stdout
