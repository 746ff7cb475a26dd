"""The platform `rtl`: its checks, its rows and its report."""

import json
import random
from dataclasses import replace
from threading import Event

import pytest
from synthetic import area

from kemrank.cli.builds import toolchain
from kemrank.cli.builds.builder import Builder
from kemrank.cli.checks.probe import Depth, Probe
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.platforms.coprocessor import workshop
from kemrank.cli.platforms.qemu import PROBE
from kemrank.errors import UsageError
from kemrank.hardware import simulator, synthesis
from kemrank.hardware.interface import SETS

BACKENDS = ("rtl-x8", "rtl-x4")
LONG = pytest.mark.long


def tasks_of(rtl, prefix):
    return [task for task in rtl.catalogue.tasks if task.id.startswith(prefix)]


@pytest.mark.parametrize("depth", [Depth.QUICK, pytest.param(Depth.FULL, marks=LONG)])
@pytest.mark.parametrize("name", SETS)
def test_known_answers_and_corner_cases(rtl, name, depth):
    checks = rtl.check(tasks_of(rtl, f"{name}/"), depth)
    assert [check.failures for check in checks.values()] == [[]] * 3 * len(BACKENDS)


@pytest.mark.parametrize(
    ("edit", "failure"),
    [
        (("keygen.kasm", "rho, j, i", "rho, i, j"), "digest of the known answers is wrong"),
        (("decaps.kasm", "select          ss, rejection", ""), "decaps gave the wrong ss"),
        (("decaps.kasm", "verify ", "# "), "decaps did not refuse"),
        (("encaps.kasm", "unpack.check", "unpack"), "encaps did not refuse"),
    ],
)
def test_the_check_catches_a_planted_fault(rtl, edited, with_programs, edit, failure):
    probe = replace(rtl.probe, circuits={"rtl-x8": with_programs(edited(*edit))})
    (check,) = probe.check(tasks_of(rtl, "ml-kem-512/rtl-x8")[:1], Depth.QUICK).values()
    assert not check.passed
    assert failure in check.failures[0]


@pytest.fixture(scope="module")
def reference():
    """`ref` of every set that the coprocessor has."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KEMRANK_MESON_OPTIONS", "--werror")
        builder = Builder(toolchain.native(None, ""))
    return Probe((str(builder.program(PROBE, [f"{name}/ref/ntt" for name in SETS])),))


@pytest.mark.parametrize(
    ("backend", "cases"), [("rtl-x8", 1), *(pytest.param(b, 100, marks=LONG) for b in BACKENDS)]
)
@pytest.mark.parametrize("name", SETS)
def test_it_matches_the_c_library(rtl, reference, name, backend, cases):
    rng, lines = random.Random(name + backend), []
    for _ in range(cases):
        lines += [f"keygen {rng.randbytes(64).hex()}", f"encaps - {rng.randbytes(32).hex()}"]
        lines += ["decaps - -", f"decaps {rng.randbytes(SETS[name].ct_bytes).hex()} -"]
    wanted = reference.collect(["answer", f"{name}/ref/ntt"], lines, Event())
    assert wanted[1] is None
    assert rtl.probe.collect(["answer", f"{name}/{backend}/ntt"], lines, Event()) == wanted
    for size in ("pk_bytes", "sk_bytes", "ct_bytes"):
        assert getattr(SETS[name], size) == getattr(rtl.catalogue.sets[name], size)


def test_a_run_reports_both_circuits_beside_the_papers(rtl, kemrank, tmp_path):
    done = kemrank("run", "--platform", "rtl", "--only", "kyber512", "--out", "out")
    assert done.returncode == 0, done.stderr
    (run,) = json.loads((tmp_path / "out" / "results.json").read_text())["runs"]
    assert (run["unit"], run["origin"], len(run["rows"])) == ("simulated-cycles", "simulated", 6)
    keygen = run["rows"][0]["activity"]
    assert (keygen["words_written"], keygen["words_read"]) == (64 // 4, 1632 // 4)
    assert list(keygen["busy"]) == ["hash", "unpack", "arithmetic", "pack"]
    assert sum(keygen["busy"].values()) > 1.5
    for text in (done.stdout, (tmp_path / "out" / "report.md").read_text()):
        assert all(each in text for each in (*BACKENDS, "Bisheh-Niasar", "49,015"))
        assert ("kemrank synth" in text) == (len(run["area"]) < len(BACKENDS))


def test_a_suite_with_nothing_for_the_platform_is_refused(rtl, kemrank):
    done = kemrank("run", "kernels", "--platform", "rtl")
    assert (done.returncode, done.stdout) == (2, "")
    assert "nothing in the suite kernels runs on rtl" in done.stderr
    assert not list(kemrank.folder.iterdir())


def test_a_run_stores_the_area_or_says_how_to_get_it(rtl, monkeypatch):
    monkeypatch.setattr(synthesis, "cached", lambda _, count: area(luts=count))
    run = rtl.start(Sampling())
    assert (run.area, run.warnings) == ({"rtl-x8": area(luts=8), "rtl-x4": area(luts=4)}, [])
    monkeypatch.setattr(synthesis, "cached", lambda _, count: None)
    assert "kemrank synth" in rtl.start(Sampling()).warnings[0]


@pytest.mark.parametrize("sampling", [Sampling(counter="clock"), Sampling(coins="shake")])
def test_options_that_cannot_apply_are_refused(rtl, sampling):
    with pytest.raises(UsageError, match=r"--counter|--coins"):
        rtl.verify(sampling)


def test_a_simulator_that_stops_gives_its_reason(circuit):
    with circuit.power_on() as bus, pytest.raises(simulator.CircuitError, match="unknown command"):
        bus.command("dance")


def test_a_circuit_that_does_not_compile_gives_the_error(rtl, tmp_path, monkeypatch):
    monkeypatch.setenv("KEMRANK_CACHE", str(tmp_path / "a cache"))
    with pytest.raises(UsageError, match=r"verilator failed: .*a\.sv:1"):
        simulator.build(workshop(), 8, {"a.sv": "module;"})
