"""The sampling driver, on a scripted harness and an imaginary clock."""

import math
from contextlib import closing
from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest

from kemrank.cli.checks.probe import Probe
from kemrank.cli.hosts.child import ChildError
from kemrank.cli.measure import budget, sampling
from kemrank.cli.measure.sampling import Sampling, choose_counter, sample
from kemrank.errors import UsageError
from kemrank.reports import calm, stats

ROWS = ["kernel:a/ref:x", "kernel:b/ref:x"]
START_SECONDS, ROUND_SECONDS = 0.5, 0.2


def steady(seed, number, tasks):
    return {"round": [100 + seed] * len(tasks)}


@dataclass(frozen=True)
class Scripted(Probe):
    script: object = steady
    clock: list = field(default_factory=lambda: [0.0])
    commands: list = field(default_factory=list)

    def ask(self, arguments, lines=(), cancel=None, patience=None):
        self.commands.append([*self.command, *arguments])
        return closing(self.replies(arguments, lines))

    def replies(self, arguments, tasks):
        self.clock[0] += START_SECONDS
        yield {"counter": "perf", "unit": "cycles", "refused": [], "read_cost": 9}
        for number in range(int(arguments[3]) if arguments[0] == "time" else 0):
            self.clock[0] += ROUND_SECONDS
            yield self.script(int(arguments[4]), number, tasks)


@pytest.fixture
def run(new_run):
    return new_run(ROWS)


def play(run, script, **options):
    harness = Scripted(("harness",), script=script)
    sample(harness, run, Sampling(**options), lambda: None)
    return harness


def shape(samples):
    return [len(process) for process in samples]


def test_every_process_uses_the_runs_counter_and_its_own_seed(run):
    harness = play(run, steady)
    assert harness.commands == [
        ["harness", "time", "perf", "free", "10", str(seed)] for seed in range(10)
    ]
    assert run.rows[1].samples == [[100 + seed] * 10 for seed in range(10)]
    assert (run.warnings, run.counter.read_cost) == ([], 9)


def test_a_row_that_failed_its_check_is_never_timed(run):
    run.rows[0].check = run.rows[0].check.model_copy(update={"passed": False})

    def script(seed, number, tasks):
        assert ROWS[0] not in tasks
        return steady(seed, number, tasks)

    play(run, script)
    assert [len(row.samples) for row in run.rows] == [0, 10]


@pytest.mark.parametrize(("spoilt", "warned"), [(1, False), (2, True)])
def test_discards_leave_gaps_and_many_give_a_warning(run, spoilt, warned):
    play(run, lambda seed, number, _: {"round": [5, "it rained" if number < spoilt else 7, 5, 1]})
    assert run.rows[1].samples == [[None] * spoilt + [7] * (10 - spoilt)] * 10
    expected = "10% of the samples were discarded, most often because it rained"
    assert run.warnings == [expected] * warned


def busy_until(calm_from):
    """A script whose fixed workload is erratic, but for one round, until that process."""

    def script(seed, number, tasks):
        calm = seed >= calm_from or (seed, number) == (0, 0)
        return {"round": [100] * (len(tasks) - 1) + [50 if calm else 70 + 5 * number + seed]}

    return script


@pytest.fixture
def clocked(run, monkeypatch):
    """Samples on the harness's own clock, and gives the seconds that it took."""

    def spend(script, **options):
        harness = Scripted(("harness",), script=script)
        monkeypatch.setattr(sampling, "time", SimpleNamespace(monotonic=lambda: harness.clock[0]))
        sample(harness, run, Sampling(**options), lambda: None)
        return harness.clock[0]

    return spend


@pytest.mark.parametrize(("calm_from", "processes"), [(0, 10), (8, 11), (99, 20)])
def test_a_disturbed_run_goes_on_until_it_is_calm_or_twice_as_long(
    run, clocked, calm_from, processes
):
    clocked(busy_until(calm_from))
    assert shape(run.rows[0].samples) == shape(run.controls.fixed) == [10] * processes
    assert calm.enough(stats.grid(run.controls.fixed)) == (calm_from < 99)


def test_a_short_disturbed_run_has_more_patience(run, clocked):
    spent = clocked(busy_until(99), processes=5, rounds=3)
    assert budget.PATIENCE < spent <= budget.PATIENCE + 5 * (START_SECONDS + 3 * ROUND_SECONDS)


def test_a_trial_of_a_few_processes_is_never_made_longer(run, clocked):
    clocked(busy_until(99), processes=2)
    assert shape(run.controls.fixed) == [10, 10]


@pytest.mark.parametrize("seconds", [7, 20, 100])
def test_a_disturbed_run_keeps_to_its_budget(clocked, seconds):
    assert 0.8 * seconds <= clocked(busy_until(99), seconds=seconds) <= seconds


def test_rows_still_line_up_after_a_late_crash_of_the_twin(run):
    def script(seed, number, tasks):
        if (seed, number, tasks[0]) == (2, 1, ROWS[0]):
            return {"failed": 2, "reason": "hung"}
        return steady(seed, number, tasks)

    play(run, script, processes=4, rounds=2)
    (row,) = run.rows
    assert row.samples == run.controls.fixed == [[100 + seed] * 2 for seed in range(4)]
    assert run.controls.twin == [[None] * 2] * 2 + row.samples[2:]
    assert [(each.id, each.reason) for each in run.skipped] == [("a/ref", "when timed, it hung")]


@pytest.mark.parametrize(
    ("ending", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (ChildError("exited with status 255"), UsageError)],
)
def test_an_interruption_saves_the_finished_rounds(run, ending, raised):
    def script(seed, number, tasks):
        if (seed, number) == (1, 4):
            raise ending
        return steady(seed, number, tasks)

    saved = []
    with pytest.raises(raised):
        harness = Scripted(("harness",), script=script)
        sample(harness, run, Sampling(), lambda: saved.append(run.model_copy(deep=True)))
    last = saved[-1]
    grids = [*(row.samples for row in last.rows), last.controls.twin, last.controls.fixed]
    assert [shape(grid) for grid in grids] == [[10, 4]] * 4


def test_a_change_of_unit_stops_the_run(run):
    run.unit = "ns"
    with pytest.raises(UsageError, match="counts cycles, not ns"):
        play(run, steady)
    assert not run.rows[0].samples


@pytest.mark.parametrize(("user", "prefix"), [("1000", ["sudo", "--"]), ("0", [])])
def test_sudo_is_for_the_harness_alone_and_asks_its_host(fake_host, user, prefix):
    harness = Scripted(("harness",), fake_host({"id -u": user}))
    choose_counter(harness, Sampling(sudo=True))
    assert harness.commands == [[*prefix, "harness", "counter", "auto"]]


@pytest.fixture
def within(clocked):
    return lambda seconds: clocked(steady, seconds=seconds)


@pytest.mark.parametrize("seconds", [7, 12, 20, 30, 100, 400])
def test_a_budget_is_roughly_met(within, seconds):
    assert 0.8 * seconds <= within(seconds) <= seconds


def test_a_tiny_budget_still_gives_an_interval(within, run):
    within(0.001)
    assert shape(run.rows[0].samples) == [budget.MIN_ROUNDS] * budget.MIN_PROCESSES
    found = stats.figure(stats.grid(run.rows[0].samples))
    assert found.low < found.value < found.high


def test_a_huge_budget_stops_at_the_limits(within, run):
    within(1e300)
    sizes = shape(run.rows[0].samples)
    assert (len(sizes), max(sizes)) == (budget.MAX_PROCESSES, budget.MAX_ROUNDS)


@pytest.mark.parametrize("seconds", [0, -1, math.nan, math.inf])
def test_a_budget_must_be_a_positive_number(within, seconds):
    with pytest.raises(UsageError, match="time budget"):
        within(seconds)
