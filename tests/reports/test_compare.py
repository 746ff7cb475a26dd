"""`kemrank compare`, on made-up and stored samples. benchmarks/false_alarms.py takes new ones."""

from pathlib import Path

import numpy as np
import pytest
from synthetic import FAILED, noisy, results, row, run

from kemrank.reports.read import store
from kemrank.reports.results import NO_FREE_CORE, Build, Controls, Skipped
from kemrank.reports.series import from_run

CASES = Path(__file__).with_name("data")
BUSY = CASES / "compare-on-a-busy-machine"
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
    kept, gone, added = row(NAME, 5), row("saber/neon/toom", 5), row("saber/ref/ntt", 5)
    done = compare([run([kept, gone]), timed(100)], run([kept, added]))
    assert done.returncode == 0
    vanished = done.stdout.partition("Vanished:")[2]
    for text in ("saber/neon/toom encaps", "all of native", "Only in NEW:\n  model:a72 saber/ref"):
        assert text in vanished
    assert done.stdout.endswith(": 1 within threshold. 3 rows not compared.\n")


def case(call, folder, new):
    old = Path(new).with_stem("old")
    return call("compare", CASES / folder / old, CASES / folder / new)


def test_a_row_that_now_fails_its_check_is_a_regression(call):
    done = case(call, "compare-green-on-failure", "failed.json")
    assert done.returncode == 1
    assert "FAILING:\n  native kyber768/avx2/ntt encaps: known answer differs\n" in done.stdout
    assert done.stdout.endswith(": 1 now FAILING, 3 within noise. 1 row not compared.\n")


def skipping(reason, *rows):
    skipped = [Skipped(id=NAME, operation="encaps", reason=reason)]
    return run(list(rows), skipped=skipped)


GOOD, BAD, OTHER = row(NAME, 5), row(NAME, [], check=FAILED), row("saber/ref/ntt", 5)


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        (run([GOOD]), run([BAD]), 1),
        (run([OTHER]), run([OTHER, BAD]), 1),
        (run([OTHER]), [run([OTHER]), run([BAD], platform="model:m1")], 1),
        (run([OTHER, BAD]), run([OTHER, BAD]), 0),
        (run([OTHER, BAD]), run([OTHER, GOOD]), 0),
        (run([OTHER, GOOD]), skipping("when timed, it hung", OTHER), 1),
        (run([OTHER, GOOD]), skipping("no round gave a valid reading", OTHER), 3),
        (run([OTHER, GOOD]), run([OTHER, row(NAME, [[None]])]), 3),
        (skipping("too slow", OTHER), skipping("too slow", OTHER), 0),
    ],
)
def test_a_row_without_a_figure_passes_only_if_it_had_none_before(compare, old, new, status):
    assert compare(old, new).returncode == status


def test_an_unfinished_run_gets_no_verdict(call):
    done = case(call, "compare-green-on-failure", "cut.json")
    assert done.returncode == 3
    assert done.stdout.endswith("NEW run is unfinished: 1 within noise. 3 rows not compared.\n")


@pytest.mark.parametrize("cut", [0, 1])
@pytest.mark.parametrize(
    ("rows", "status"), [([GOOD], 3), ([row(NAME, 9)], 3), ([], 3), ([BAD], 1)]
)
def test_only_a_failure_is_certain_in_an_unfinished_run(call, saved, cut, rows, status):
    sides = enumerate((run([GOOD]), run(rows)))
    paths = [saved(results(each, complete=index != cut)) for index, each in sides]
    assert call("compare", *paths).returncode == status


def test_a_busy_machine_gets_no_verdict(call):
    done = case(call, "compare-on-a-busy-machine", "new.json")
    assert done.returncode == 3
    assert "NEW run on native was too disturbed to judge" in done.stdout
    assert done.stdout.endswith("3 rows not compared.\n")
    assert "SLOWER" not in done.stdout


@pytest.mark.parametrize("unit", ["ns", "cycles"])
@pytest.mark.parametrize("swapped", [False, True])
def test_a_run_without_one_calm_round_is_shown_up_by_the_other(compare, unit, swapped):
    old, new = (store.load(BUSY / name).runs[0] for name in ("old.json", "new.json"))
    new.controls.fixed[1][4] = 15_000
    old.unit = new.unit = unit
    assert not from_run(results(), new).disturbed
    done = compare(*((new, old) if swapped else (old, new)))
    assert done.returncode == 3
    assert f"{'OLD' if swapped else 'NEW'} run on native was too disturbed" in done.stdout


def test_a_shared_machine_with_calm_spells_is_judged(compare):
    old = store.load(BUSY / "old.json").runs[0]
    halves = [old.model_copy(deep=True) for _ in range(2)]
    for half, processes in zip(halves, (slice(0, 5), slice(5, 10)), strict=True):
        half.controls.fixed = half.controls.fixed[processes]
        for each in half.rows:
            each.samples = each.samples[processes]
    assert compare(*halves).returncode == 0
    halves[1].rows[0].samples = (1.1 * np.array(halves[1].rows[0].samples)).tolist()
    assert compare(*halves).returncode == 1


def ragged(time):
    return (time * np.random.default_rng(1).uniform(1.3, 2.6, (10, 10)) ** 0.5).tolist()


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        pytest.param(timed(100_000), timed(ragged(1e5)), 3, id="a row that was never calm"),
        pytest.param(timed(ragged(1e5)), timed(100_000), 3, id="the same in OLD"),
        pytest.param(
            timed(5e6, unit="ns"),
            timed(9e6, unit="ns", warnings=[NO_FREE_CORE]),
            3,
            id="long calls, all interrupted",
        ),
        pytest.param(timed(5e6, unit="ns"), timed(9e6, unit="ns"), 1, id="with a free core"),
        pytest.param(timed(5e6), timed(9e6, warnings=[NO_FREE_CORE]), 1, id="in cycles"),
        pytest.param(
            timed(100_000, noisy(5e3)),
            timed(150_000, noisy(7e3)),
            3,
            id="cycles on a core that is always shared",
        ),
        pytest.param(
            timed(100_000, noisy(5e3), unit="ns"),
            timed(190_000, noisy(7.5e3), unit="ns"),
            3,
            id="the same on a clock",
        ),
        pytest.param(
            timed([*noisy(1e5, processes=3), *noisy(2e5, processes=2)]),
            timed(110_000),
            1,
            id="two busy processes in OLD hide nothing",
        ),
        pytest.param(
            timed([*noisy(1e5, processes=2), *noisy(2e5, processes=3)]),
            timed(110_000),
            3,
            id="three give no pass",
        ),
    ],
)
def test_other_work_neither_blames_a_row_nor_clears_it(compare, old, new, status):
    assert compare(old, new).returncode == status


def test_a_printed_change_is_that_of_the_printed_figures(compare):
    old, new = timed(100_000, noisy(5e3), unit="ns"), timed(120_000, noisy(6e3), unit="ns")
    (line,) = (line for line in compare(old, new).stdout.splitlines() if line.startswith(NAME))
    was, now, change, net = (float(word.replace(",", "").rstrip("%")) for word in line.split()[2:6])
    assert change == pytest.approx(100 * (now / was - 1), abs=0.06)
    assert abs(net) < 2


def test_measured_csv_is_refused_in_favour_of_its_samples(call):
    done = case(call, "compare-own-csv", "new.csv")
    assert (done.returncode, done.stdout) == (2, "")
    assert "results.json" in done.stderr


@pytest.mark.parametrize(
    ("rows", "status"), [([OTHER, GOOD], 0), ([OTHER, row(NAME, 6)], 1), ([OTHER, BAD], 3)]
)
def test_a_models_csv_is_compared_but_cannot_show_a_failure(call, saved, rows, status):
    texts = (call("report", saved(results(run(r))), "--format=csv") for r in ([OTHER, GOOD], rows))
    assert call("compare", *[saved(each.stdout) for each in texts]).returncode == status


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


def test_a_failure_that_is_not_new_is_named_with_its_side(call):
    good, bad = (CASES / "compare-green-on-failure" / name for name in ("old.json", "failed.json"))
    name = "native kyber768/avx2/ntt encaps"
    still, mended = call("compare", bad, bad), call("compare", bad, good)
    assert (still.returncode, mended.returncode) == (0, 0)
    assert f"Still FAILING:\n  {name}: known answer differs" in still.stdout
    assert f"{name} (in OLD, failed: known answer differs)" in mended.stdout
    assert "Still" not in call("compare", good, bad).stdout


def test_a_mean_against_a_median_gives_a_warning(call, saved):
    table = "platform,scheme,backend,operation,unit,{}\nA72,saber,neon,encaps,kc,100\n"
    mean, median = (saved(table.format(statistic)) for statistic in ("mean", "median"))
    for old, new in ((mean, median), (median, mean), (mean, mean)):
        assert ("means in one file" in call("compare", old, new).stderr) == (old != new)
