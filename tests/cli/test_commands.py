"""The commands, run as a user would."""

import csv
import json
import signal
from contextlib import suppress
from xml.etree import ElementTree

import pytest

from kemrank.cli.catalogue import kem_tasks
from kemrank.cli.checks.probe import Depth
from kemrank.cli.main import main
from kemrank.cli.measure.outdir import FILES
from kemrank.cli.setup import packages


def rows_of(folder):
    with (folder / "results.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["run", "quik"], ["quik", "quick", "schemes"]),
        (["run", "--platform", "model:a73"], ["model:a73", "model:a72", "native"]),
        (["run", "--platform", "qemu"], ["`check` only", "model:m1"]),
        (["run", "--counter", "rdtsc"], ["rdtsc", "papi", "clock"]),
        (["run", "--platform", "native", "--only", "kyber769"], ["kyber769", "kyber768"]),
        (["run", "--platform", "native", "--only", "saber/ref/fft"], ["fft", "toom"]),
        (["run", "--platform", "native", "--only", "family:frodo"], ["frodo", "ntru"]),
        (["run", "--platform", "native", "--multiplier", "saber=fft"], ["fft", "ntt", "toom"]),
        (["run", "--platform", "native", "--multiplier", "sabre=toom"], ["sabre", "saber"]),
        (["run", "--platform", "native", "--multiplier", "toom"], ["FAMILY=NAME"]),
        (["run", "--only", "saber/neon-sha4"], ["neon-sha4", "neon-sha3"]),
        (["run", "--platform=native", "--platform=rtl", "--coins=shake"], ["rtl", "--coins"]),
        (["run", "--cc", "no-such-compiler"], ["no-such-compiler"]),
        (["run", "--cflags", "-no-such-flag"], ["-no-such-flag"]),
        (["run", "--cflags", "-DA=1\N{NO-BREAK SPACE}-O2"], ["invisible", "U+00A0"]),
        (["run", "--coins", "dice"], ["dice", "shake"]),
        (["check", "--only", "nothing*"], ["nothing*", "lightsaber"]),
        (["check", "--acvp", "nowhere"], ["nowhere"]),
        (["run", "--label", "caf\udce9"], ["--label", r"caf\xe9", "not UTF-8"]),
        (["run", "--cflags", "-DA=\udce9"], ["--cflags", "not UTF-8"]),
        (["check", "--cc", "cc -DA=\udce9"], ["--cc", "not UTF-8"]),
        (["doctor", "--platform", "model:a72"], ["no machine; choose from native, ssh:HOST"]),
        (["list", "--platform", "x"], ["native"]),
        (["rank"], ["rank", "run"]),
    ],
)
def test_bad_input_gets_one_line_and_status_2_before_any_build(
    tmp_path, tmp_path_factory, monkeypatch, capsys, arguments, expected
):
    cache = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("KEMRANK_CACHE", str(cache))
    monkeypatch.chdir(tmp_path)
    status, said = main(arguments), capsys.readouterr()
    assert (status, said.out) == (2, "")
    (line,) = said.err.splitlines()
    assert all(word in line for word in expected), line
    assert not [*tmp_path.iterdir(), *cache.iterdir()]


def test_a_command_offers_only_the_platforms_that_it_takes(capsys):
    def offers_qemu(*arguments):
        with suppress(SystemExit):
            main(arguments)
        said = "".join(capsys.readouterr())
        assert "ssh:HOST" in said
        return "qemu" in said

    for asking in ("--help", "--platform=x"):
        offering = [
            name for name in ("run", "check", "list", "doctor") if offers_qemu(name, asking)
        ]
        assert offering == ["check", "list"]


def test_run_writes_reports_and_never_overwrites_them(kemrank, native):
    arguments = ["run", "--platform", "native", "--only=kyber512/*/ntt", "--only=lightsaber/ref"]
    done = kemrank(*arguments, "--label", "desk <1>", "--out", "my results")
    assert done.returncode == 0, done.stderr
    folder = kemrank.folder / "my results"
    assert sorted(path.name for path in folder.iterdir()) == sorted(FILES)
    assert done.stdout.startswith("== The fastest at each security level: exchange\n")
    assert "kyber512" in done.stdout
    assert "my results/report.html" in done.stdout
    rows = rows_of(folder)
    assert {(row["machine"], row["origin"]) for row in rows} == {("desk <1>", "measured")}
    assert all((row["unit"] == "ns") == (row["counter"] == "clock") for row in rows)
    assert {row["level"] for row in rows if row["rank"] == "1"} == {"1"}

    before = (folder / "results.json").read_bytes()
    again = kemrank(*arguments, "--out", "my results")
    assert again.returncode == 2
    assert "already holds results.json" in again.stderr
    assert (folder / "results.json").read_bytes() == before


def test_multiplier_option_changes_one_family(kemrank, a72):
    def ranked(out, *more):
        only = ["--only", "kyber512/neon/ntt", "--only", "saber"]
        done = kemrank("run", "--platform", "model:a72", *only, "--out", out, *more)
        assert done.returncode == 0, done.stderr
        return rows_of(kemrank.folder / out)

    def untouched(row):
        return row["scheme"] != "saber" or row["backend"] == "ref"

    def figures(rows):
        return {(r["id"], r["operation"]): float(r["median"]) for r in rows if untouched(r)}

    plain, limited = ranked("plain"), ranked("limited", "--multiplier", "saber=toom")
    assert figures(plain) == pytest.approx(figures(limited), rel=0.01)  # The code moves.
    tuned = [row for row in limited if not untouched(row)]
    assert {row["id"] for row in tuned} == {"saber/neon/toom"}
    assert all(row["rank"] and row["unit"] == "modelled-cycles" for row in tuned)


def test_a_wrong_constant_fails_the_check_and_is_never_ranked(kemrank, native):
    root = kemrank.use_copy("-Dsets=kyber512,lightsaber -Dmultipliers=toom -Dbackends=ref")
    source = root / "schemes" / "saber" / "params.h"
    text = source.read_text()
    assert "SABER_H1 (1 <<" in text
    source.write_text(text.replace("SABER_H1 (1 <<", "SABER_H1 (2 <<"))

    checked = kemrank("check", "--junit", "junit.xml")
    assert checked.returncode == 1, checked.stderr
    assert "FAILED native lightsaber/ref/toom" in checked.stdout
    cases = ElementTree.parse(kemrank.folder / "junit.xml").iter("testcase")
    failed = {case.get("name"): case.find("failure") is not None for case in cases}
    assert (failed["lightsaber/ref/toom"], failed["kyber512/ref/toom"]) == (True, False)

    (kemrank.folder / "brief.toml").write_text("seconds = 0.1")
    done = kemrank("run", "brief.toml", "--platform", "native", "--out", "out")
    assert done.returncode == 1, done.stderr
    assert {row["scheme"] for row in rows_of(kemrank.folder / "out") if row["median"]} == {
        "kyber512"
    }
    assert "lightsaber/ref/toom" in (kemrank.folder / "out" / "report.md").read_text()


def test_ctrl_c_keeps_what_finished(kemrank, native):
    process = kemrank.start("run", "--platform", "native", "--only", "kyber512", "--out", "out")
    file = kemrank.folder / "out" / "results.json"
    kemrank.wait_for_samples(process, "out")
    process.send_signal(signal.SIGINT)
    _, errors = process.communicate()
    assert process.returncode == 130, errors
    assert "Traceback" not in errors
    results = json.loads(file.read_text())
    assert results["complete"] is False
    assert len(rows_of(file.parent)) == len(results["runs"][0]["rows"]) > 0


@pytest.mark.parametrize(
    ("name", "only"),
    [
        ("native", "*"),
        ("qemu", "lightsaber/neon-sha3/ntt"),
        pytest.param("qemu", "*", marks=pytest.mark.long),
    ],
)
def test_check_passes(request, kemrank, name, only):
    request.getfixturevalue(name)
    done = kemrank("check", "--platform", name, "--only", only)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith(" passed, 0 failed\n")


def test_the_pi_4s_default_passes_in_each_set_outside_the_shared_builds(a72, unbuilt):
    whole = unbuilt("model:a72")
    ids = [
        whole.catalogue.default(s).id for s in whole.catalogue.sets if s not in a72.catalogue.sets
    ]
    if not ids:
        pytest.skip("the shared builds hold every set")
    tasks, _ = whole.prepare(kem_tasks(ids))
    assert [check.passed for check in whole.check(tasks, Depth.QUICK).values()] == [True] * 3 * len(
        ids
    )


def test_everything_passes_one_known_answer_and_the_corner_cases_under_qemu(qemu):
    """All 100 answers take minutes there: `kemrank check --platform qemu` runs them."""
    checks = qemu.check(qemu.catalogue.tasks, Depth.QUICK)
    assert len(checks) > 500
    assert {str(task): check.failures for task, check in checks.items() if not check.passed} == {}


@pytest.mark.parametrize(
    ("subset", "verdict"),
    [
        (
            "-Dsets=ml-kem-512,lightsaber -Dmultipliers=ntt,schoolbook",
            "4 of 4 implementations pass",
        ),
        pytest.param("", " implementations pass", marks=pytest.mark.long),
    ],
)
def test_avx512_passes_on_simde(simde, kemrank, native, subset, verdict):
    if not any(task.id.endswith("/avx2/ntt") for task in native.catalogue.tasks):
        pytest.skip("this CPU lacks AVX2")
    if subset and any(task.id.backend == "avx512" for task in native.catalogue.tasks):
        pytest.skip("this CPU runs avx512 itself")
    packages.offer([simde])
    if not simde.present():
        pytest.skip("needs SIMDe")
    kemrank.use_subset(f"-Dsimde=true -Dbackends=avx512,ref {subset}")
    done = kemrank("check", "--only", "*/avx512")
    assert done.returncode == 0, done.stdout + done.stderr
    assert verdict in done.stdout


def test_list_names_every_id_and_each_absence_without_a_compiler(kemrank, a72):
    kemrank.env |= {"PATH": "", "KEMRANK_CACHE": str(kemrank.folder)}
    out = kemrank("list", "--platform", "model:a72").stdout
    assert not list(kemrank.folder.iterdir())
    listed = {line.split()[0] for line in out.splitlines() if "/" in line.partition(" ")[0]}
    assert listed == {task.id for task in a72.catalogue.tasks if task.kind == "kem"}
    assert "neon-sha3: this CPU lacks" in out
    assert all(absence.reason in out for absence in a72.catalogue.absences)


def test_doctor_names_the_counter(kemrank, native):
    done = kemrank("doctor")
    assert done.returncode == 0, done.stderr
    (line,) = [line for line in done.stdout.splitlines() if line.startswith("counter ")]
    assert line.endswith(("in cycles", "clock, in ns"))
