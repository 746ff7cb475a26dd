"""A results file past a stated limit is refused, and one at the limit is read."""

import json
import tracemalloc
from pathlib import Path

import pytest
from synthetic import PASSED, results, row, run

from kemrank.cli.measure import budget
from kemrank.errors import UsageError
from kemrank.reports import limits
from kemrank.reports.read import inputs, store
from kemrank.reports.results import Controls, Skipped

BASE = Path(__file__).with_name("data") / "compare-green-on-failure" / "old.json"
NAME = "saber/neon/ntt"


def with_samples(samples):
    document = json.loads(BASE.read_text())
    document["runs"][0]["rows"][0]["samples"] = "here"
    return json.dumps(document).replace('"here"', samples)


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        ([[1] * 20_000] + [[]] * 20_000, "encaps is over the limit of 100 processes"),
        ([[1]] * 40_000, "encaps is over the limit of 100 processes"),
        ([[1] * 40_000], "encaps is over the limit of 200 rounds"),
        ([[-1] * 40_000], "should be greater than 0, not -1\n"),
    ],
)
def test_a_small_file_cannot_take_much_memory(refusal, saved, samples, cause):
    path = saved(with_samples(json.dumps(samples)), ".json")
    assert cause in refusal("report", path)
    assert cause in refusal("compare", BASE, path)
    tracemalloc.start()
    try:
        with pytest.raises(UsageError):
            inputs.read(path)
        assert tracemalloc.get_traced_memory()[1] < 2 * store.SIZE_LIMIT
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("item", ["[]", "{}", '""'])
def test_millions_of_items_are_refused_unparsed(refusal, saved, item):
    path = saved(with_samples(f"[{f'{item},' * 2_000_000}unparsable]"), ".json")
    assert f"of the character {item[0]!r}" in refusal("report", path)


def controlled(twin, fixed):
    controls = Controls(twin_id=NAME, twin_operation="encaps", twin=twin, fixed=fixed)
    return [run([row(NAME, 1)], "measured", controls=controls)]


def products(name, count):
    return [row(name.format(n=n, m=n % 25), 1, "product", "multiplier") for n in range(count)]


def ragged(samples):
    """Rows that count as 20,000 samples each."""
    few = [[1] * limits.ROUNDS, *[[]] * (limits.PROCESSES - 1)]
    rows = [row(f"saber/b{n}/ntt", few) for n in range(samples // 20_000)]
    return [run([*rows, row(NAME, [[1] * (samples % 20_000)])], "measured")]


def skipping(count):
    return [run([], skipped=[Skipped(id=NAME, operation="encaps", reason="")] * count)]


def failures(letters):
    texts = ["x" * limits.TEXT] * (letters // limits.TEXT - 1) + ["x" * (limits.TEXT - 1000)]
    extra = ["x" * 1000] * (letters % limits.TEXT)
    return [run([row(NAME, 1, check=PASSED.model_copy(update={"failures": texts + extra}))])]


def repeating(letters):
    rows = products("s{n}/b/m", letters // 80_000)
    return [run(rows, warnings=["x" * (79_900 + 100 * (letters % 80_000))])]


@pytest.mark.parametrize(
    ("what", "limit", "make"),
    [
        ("processes", limits.PROCESSES, lambda n: [run([row(NAME, [[1]] * n)], "measured")]),
        ("processes", limits.PROCESSES, lambda n: controlled([[1]] * n, [])),
        ("rounds", limits.ROUNDS, lambda n: [run([row(NAME, [[1], [1] * n])], "measured")]),
        ("rounds", limits.ROUNDS, lambda n: controlled([], [[1] * n])),
        ("runs", limits.RUNS, lambda n: [run([])] * n),
        ("rows", limits.ROWS, skipping),
        ("rows, where a run", limits.WORK, lambda n: skipping(n - 45_000) + [run([])] * 99),
        ("samples", limits.SAMPLES, ragged),
        ("multipliers", limits.COLUMNS, lambda n: [run(products("s/b/m{n}", n))]),
        ("back ends", limits.COLUMNS, lambda n: [run(products("s/b{n}/m", n))]),
        ("cells", limits.CELLS, lambda n: [run(products("s{n}/b{m}/m{m}", -(-n // 50)))]),
        ("fields", limits.FIELDS, lambda n: [run([], state={str(k): "" for k in range(n)})]),
        ("letters", limits.NAME, lambda n: [run([row(NAME.ljust(n, "t"), 1)])]),
        ("letters", limits.TEXT, lambda n: [run([], warnings=["x" * n])]),
        ("letters of text", limits.ALL_TEXT, failures),
        ("letters of warnings", limits.REPEATED, repeating),
    ],
)
def test_each_limit_is_where_it_is_said_to_be(saved, what, limit, make):
    assert store.load(saved(results(*make(limit)))).runs
    with pytest.raises(UsageError, match=f"over the limit of {limit:,} {what}"):
        store.load(saved(results(*make(limit + 1))))


def test_the_longest_run_is_within_the_limits():
    assert budget.MAX_PROCESSES <= limits.PROCESSES
    assert budget.MAX_ROUNDS <= limits.ROUNDS
