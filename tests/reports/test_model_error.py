"""The table that holds a model against its core."""

import csv
import io

import pytest
from synthetic import noisy, results, row, run

TIMES = {"saber/neon/ntt": 1000, "saber/neon/toom": 1200, "kyber768/neon/ntt": 800}


def board(times=TIMES, cpu="Cortex-A72", **fields):
    rows = [row(name, noisy(time, noise=0)) for name, time in times.items()]
    return run(rows, "measured", state={"cpu": cpu}, **fields)


def model(times=TIMES, **fields):
    return run([row(name, time) for name, time in times.items()], **fields)


@pytest.fixture
def report(call, saved):
    def text(*runs, form="md"):
        files = [saved(each if isinstance(each, str) else results(each)) for each in runs]
        done = call("report", *files, "--table", "model-error", "--format", form)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return text


def cells(text, *columns):
    lines = csv.DictReader(io.StringIO(text))
    return [tuple(line[name] for name in columns) for line in lines if line.get(columns[-1])]


def test_each_row_has_its_error_in_either_order_of_the_files(report):
    runs = board(), model(TIMES | {"saber/neon/ntt": 900, "kyber768/neon/ntt": 840})
    for ordered in (runs, runs[::-1]):
        assert cells(report(*ordered, form="csv"), "id", "error") == [
            ("saber/neon/ntt", "-0.1"),
            ("saber/neon/toom", "0"),
            ("kyber768/neon/ntt", "0.05"),
        ]
    text = report(*runs)
    assert "median absolute error 5.0%, range -10.0% to +5.0%" in text
    assert "0 of 2 rankings differ" in text
    assert "left out" not in text


def test_the_rankings_that_differ_are_named(report):
    measured = board(TIMES | {"saber/neon/toom": 700})
    modelled = model()
    for lanes, real, guess in ((1, 1100, 1100), (3, 3700, 2435)):
        name = f"permute-x{lanes}"
        measured.rows.append(row("keccak/neon", noisy(real), name, "keccak"))
        modelled.rows.append(row("keccak/neon", guess, name, "keccak"))
    text = report(measured, modelled, form="csv")
    assert cells(text, "difference", "modelled_order", "measured_order") == [
        ("new winner", "kyber768 < saber", "saber < kyber768"),
        ("new winner", "neon/ntt < neon/toom", "neon/toom < neon/ntt"),
        ("new winner", "x3 < x1", "x1 < x3"),
    ]


def test_rows_of_one_run_alone_are_counted_and_not_ranked(report):
    text = report(board(TIMES | {"ml-kem-768/neon/ntt": 1}), model(coins="free"))
    assert "only run 1 has them: 1." in text
    assert "0 of 2 rankings differ" in text


@pytest.mark.parametrize(
    ("cpu", "label", "core"),
    [
        ("Neoverse N1", "cloud", "a76"),
        ("Apple M1 Pro", "laptop", "m1"),
        ("Apple silicon", "apple m1", "m1"),
        ("Cortex-A76", "not my Raspberry Pi 4", "a76"),
    ],
)
def test_a_run_meets_the_model_of_its_own_core(report, cpu, label, core):
    models = [model(platform=f"model:{name}") for name in ("a72", "a76", "m1")]
    text = report(board(cpu=cpu, machine=label), *models)
    assert text.count("Error of run") == 1
    assert f"(model:{core}) against run 1" in text


def test_typed_figures_count_but_a_papers_own_code_does_not(report, refusal, saved):
    typed = "platform,scheme,backend,multiplier,operation,unit,median,source\n"
    typed += "Raspberry Pi 4,saber,neon,ntt,encaps,kc,2,"
    assert cells(report(typed, model(), form="csv"), "error") == [("-0.5",)]
    files = saved(typed + "A paper"), saved(results(model()))
    assert "no row in common" in refusal("report", *files, "--table=model-error")


@pytest.mark.parametrize(
    ("runs", "cause"),
    [
        ([model()], "none of these runs was measured"),
        ([board(cpu="Cortex-A76")], "--platform model:a76"),
        ([board(cpu="Cortex-A720"), model()], "of Cortex-A720, not of the core that model:a72"),
        ([board(unit="ns"), model(platform="model:m1"), model()], "nanoseconds"),
        ([board({"firesaber/neon/ntt": 5}), model()], "no row in common"),
        ([board(coins="shake"), model()], "no row in common"),
    ],
)
def test_runs_that_do_not_fit_are_refused_with_the_cause(refusal, saved, runs, cause):
    assert cause in refusal("report", saved(results(*runs)), "--table=model-error")
