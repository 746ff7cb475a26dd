"""Verilator's lint, and what Yosys makes of the circuit."""

import subprocess
from dataclasses import replace

import pytest
from synthetic import activity, area, results, row, run

from kemrank.cli.builds.tools import tool_environment
from kemrank.cli.checks.probe import Depth
from kemrank.cli.platforms.coprocessor import YOSYS, workshop
from kemrank.cli.setup import packages
from kemrank.errors import UsageError
from kemrank.hardware import images, simulator, synthesis, tools
from kemrank.hardware.interface import BUTTERFLIES, RAM
from kemrank.reports import output
from kemrank.reports.rank.ranking import rank_all
from kemrank.reports.series import from_run


def lint(folder, texts, butterflies):
    tools.fill(folder, texts)
    command = ["verilator", "--lint-only", "-Wall", f"-GBUTTERFLIES={butterflies}", *texts]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("butterflies", BUTTERFLIES)
def test_the_lint_is_clean(rtl, tmp_path, butterflies):
    done = lint(tmp_path, tools.circuit(), butterflies)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_lint_catches_a_planted_fault(rtl, tmp_path):
    texts = tools.circuit()
    texts["kr_mover.sv"] = texts["kr_mover.sv"].replace("logic [63:0] old", "logic [62:0] old")
    done = lint(tmp_path, texts, 8)
    assert done.returncode
    assert "kr_mover.sv" in done.stderr


@pytest.mark.long
def test_clang_tidy_on_the_bus_manager(rtl, tmp_path):
    tools.fill(tmp_path, tools.circuit())
    workshop().run(tmp_path, *simulator.VERILATE, *tools.circuit())
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", f"-isystem{tmp_path}"]
    command = [
        "clang-tidy",
        "--quiet",
        simulator.MANAGER,
        "--",
        *flags,
        *simulator.include_flags(workshop()),
    ]
    done = subprocess.run(command, env=tool_environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.long
def test_the_bus_manager_catches_a_dropped_response(circuit):
    texts = tools.circuit()
    texts["kr_axi_lite.sv"] = texts["kr_axi_lite.sv"].replace("if (rready) rvalid", "rvalid")
    with replace(circuit, program=simulator.build(workshop(), 8, texts)).power_on() as bus:
        bus.stall(50)
        with pytest.raises(simulator.CircuitError, match="a response changed before it was taken"):
            bus.transfer(source=RAM, length=64)


def cell(kind, inputs, output, **parameters):
    return {
        "type": kind,
        "parameters": parameters,
        "port_directions": {"I": "input", "O": "output"},
        "connections": {"I": inputs, "O": [output]},
    }


def netlist(*cells):
    names = {"a.early": {"bits": [2]}, "$7": {"bits": [2, 6]}, "late": {"bits": [6]}}
    return {"cells": dict(enumerate(cells)), "netnames": names, "ports": {}}


def test_cells_are_counted_and_paths_end_at_registers():
    found = synthesis.measure(
        netlist(
            cell("FDRE", [6], 2),
            cell("LUT6", [2, "0"], 3),
            cell("DSP48E1", [3], 4, MREG="00", PREG="00"),
            cell("CARRY4", [2, 4], 5),
            cell("DSP48E1", [5], 6, MREG="00", PREG="01"),
            cell("CARRY4", [5], 11),  # Nothing reads this, so it ends no path.
            cell("INV", [6], 7),
            cell("SRL16E", [7], 8),
            cell("RAMB18E1", [8], 9),
            cell("RAMB36E1", [8], 10),
        ),
        8,
        "yosys",
    )
    assert (found.luts, found.flip_flops, found.dsps, found.block_rams) == (3, 1, 2, 1.5)
    path = {"start": "a.early", "cells": ["LUT6", "DSP48E1", "CARRY4"], "end": "late"}
    assert found.deepest_path.model_dump() == path


def test_no_cell_goes_uncounted():
    with pytest.raises(UsageError, match="unknown size: RAM64M"):
        synthesis.measure(netlist(cell("RAM64M", [2], 3)), 8, "yosys")


def test_the_area_of_other_sources_is_not_used(monkeypatch, tmp_path):
    monkeypatch.setenv("KEMRANK_CACHE", str(tmp_path))
    synthesis._place(workshop(), 8).write_text(area().model_dump_json())
    assert (synthesis.cached(workshop(), 8), synthesis.cached(workshop(), 4)) == (area(), None)
    changed = tools.circuit() | {"kr_mux4.sv": ""}
    monkeypatch.setattr(tools, "circuit", lambda: changed)
    assert synthesis.cached(workshop(), 8) is None


def test_the_report_multiplies_area_by_cycles():
    rows = [row("kyber512/rtl-x8/ntt", 1500, activity=activity())]
    stored = results(run(rows, "simulated", area={"rtl-x8": area(luts=8000)}))
    runs = rank_all([from_run(stored, stored.runs[0])])
    lines = output.render(runs, "csv", ["coprocessor"]).splitlines()
    assert lines[1:3] == [
        "coprocessor,kyber512,rtl-x8,simulated,,1500,,8000,,12,",
        "coprocessor,kyber512,Bisheh-Niasar et al.,published,4000,7000,10000,18000,72,126,180",
    ]
    assert "estimate before place and route" in output.render(runs, "text", ["area"])


@pytest.fixture(scope="module")
def yosys():
    packages.ensure([YOSYS])


@pytest.mark.long
@pytest.mark.parametrize("butterflies", BUTTERFLIES)
def test_the_area_is_within_its_limits(yosys, butterflies):
    found = synthesis.synthesise(workshop(), butterflies)
    assert 3200 < found.luts <= 16000  # Keccak alone has two for each bit of its state.
    assert butterflies < found.dsps <= 12
    assert 0 < found.block_rams <= 17


@pytest.mark.long
def test_yosys_reads_the_circuit_as_verilator_does(rtl, circuit, yosys, tmp_path):
    """Else the area would be that of another circuit."""
    tools.fill(tmp_path, tools.circuit() | images.images(8))
    steps = [*synthesis.read_commands(8), "proc", "opt_clean", "write_verilog -noattr read.v"]
    workshop().run(tmp_path, "yosys", "-q", "-p", "; ".join(steps))
    program = simulator.build(workshop(), None, {"read.v": (tmp_path / "read.v").read_text()})
    probe = replace(rtl.probe, circuits={"rtl-x8": replace(circuit, program=program)})
    ids = [f"{name}/rtl-x8/ntt" for name in ("kyber512", "ml-kem-1024")]
    checks = probe.check([task for task in rtl.catalogue.tasks if task.id in ids], Depth.QUICK)
    assert [check.failures for check in checks.values()] == [[]] * 6
