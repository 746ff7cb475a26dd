"""Measurements stand behind the costs that the default operations lean on."""

from dataclasses import replace
from functools import cache

import pytest

from kemrank import cores
from kemrank.cli.jobs import calibrator
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.model.calibration import Calibration

SETS = ("kyber512", "kyber768-90s", "ml-kem-1024", "saber", "ntru-hps2048509", "ntru-hrss701")
"""One of each kind of code. --long takes them all."""

pytestmark = pytest.mark.xdist_group("calibration")


@pytest.fixture(scope="module")
def calibration(a72):
    @cache
    def of(core):
        (platform,) = registry.create([f"model:{core}"], BuildOptions())
        results = calibrator.time_loops(platform, platform.model)
        return Calibration(results, calibrator.default_shares(platform, SETS))

    return of


@pytest.mark.parametrize("core", cores.names())
def test_each_weighty_form_is_measured_and_not_too_fast(calibration, core):
    assert sum(share.fraction > 0.01 for share in calibration(core).shares.values()) > 20
    assert not list(calibration(core).faults())


def test_a_form_without_a_measurement_is_caught(calibration):
    sound = calibration("a72")
    rest = [result for result in sound.results if not result.loop.step().startswith("sqrdmulh")]
    faults = list(replace(sound, results=rest).faults())
    assert faults
    assert all(fault.startswith("'sqrdmulh") and "no measurement" in fault for fault in faults)


def test_a_wide_result_in_one_dispatch_slot_is_caught(calibration, a72):
    flattering = calibrator.time_loops(a72, replace(a72.model, wide_result_slots=0))
    faults = replace(calibration("a72"), results=flattering).faults()
    assert any(fault.startswith("'eor v0.16b, v4.16b, v31.16b' is 2") for fault in faults)


def test_the_table_credits_and_marks_its_figures(calibration):
    table, *_ = calibrator.tables(calibration("a76"))
    lines = {cells[0]: cells[2:] for cells in table.cells}
    assert lines["mul v0.8h, v4.8h, v31.8h"] == [
        "5.00",
        "5.00",
        "+0.0%",
        "2.00",
        "2.00",
        "+0.0%",
        "",
    ]
    assert lines["uzp1 v0.8h, v4.8h, v31.8h"][-1] == "as zip1"
    assert lines["str q0, [x26]"][-1] == "disputed"
    assert "Hajime Suzuki" in table.notes[0]


def test_an_unknown_core_is_refused(kemrank):
    done = kemrank("calibrate", "--core", "a73")
    assert (done.returncode, done.stdout) == (2, "")
    assert "unknown core 'a73'; choose from a72, a76, m1" in done.stderr


@pytest.mark.long
def test_the_command_passes_on_every_set(kemrank, a72):
    done = kemrank("calibrate")
    assert done.returncode == 0, done.stdout[-2000:]
    assert done.stdout.count("measured latencies and throughputs") == len(cores.names())
