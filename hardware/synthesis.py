"""The area and the deepest logic path, as Yosys estimates them for Xilinx's 7 series."""

import json
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from kemrank.errors import UsageError
from kemrank.hardware import images, tools
from kemrank.hardware.tools import Workshop
from kemrank.reports import files
from kemrank.reports.results import Area

Netlist = dict[str, Any]
"""A flat module, as Yosys writes it in JSON."""

_LOGIC = {"INV", *(f"LUT{inputs}" for inputs in range(1, 7))}
_IN_SLICES = {"CARRY4", "MUXF7", "MUXF8"}
_DSP = "DSP48E1"
_COSTS: dict[str, dict[str, float]] = {
    "luts": dict.fromkeys((*_LOGIC, "SRL16E", "SRLC32E"), 1),
    "flip_flops": dict.fromkeys(("FDRE", "FDSE", "FDCE", "FDPE"), 1),
    "dsps": {_DSP: 1},
    "block_rams": {"RAMB36E1": 1, "RAMB18E1": 0.5},
}


def read_commands(butterflies: int) -> list[str]:
    return [
        f"read_verilog -sv -defer {' '.join(tools.circuit())}",
        f"hierarchy -top {tools.TOP} -chparam BUTTERFLIES {butterflies}",
        f"rename -top {tools.TOP}",
    ]


def _script(butterflies: int) -> str:
    """Modules are mapped one by one, as the circuit is cut into them with its LUTs in mind."""
    steps = [
        *read_commands(butterflies),
        f"synth_xilinx -family xc7 -top {tools.TOP} -noiopad -noclkbuf",
        "flatten",
        "opt_clean",
        "check -assert",
        "write_json netlist.json",
    ]
    return "; ".join(steps)


def _inputs(butterflies: int) -> dict[str, str]:
    return tools.circuit() | images.images(butterflies)


def _place(workshop: Workshop, butterflies: int) -> Path:
    method = Path(__file__).read_text("utf-8")
    key = tools.fingerprint([method, str(butterflies), *_inputs(butterflies).values()])
    return workshop.cache / f"area-{key[:16]}.json"


def cached(workshop: Workshop, butterflies: int) -> Area | None:
    """The area of these very sources, if they have been synthesised."""
    try:
        return Area.model_validate_json(_place(workshop, butterflies).read_bytes())
    except (OSError, ValueError):
        return None


def synthesise(workshop: Workshop, butterflies: int) -> Area:
    version, place = workshop.answer("yosys", "-V"), _place(workshop, butterflies)
    if (known := cached(workshop, butterflies)) and known.tool == version:
        return known
    with (
        workshop.waiting(f"Synthesising {butterflies} butterflies, which takes a minute or two"),
        workshop.scratch(_inputs(butterflies)) as folder,
    ):
        workshop.run(folder, "yosys", "-q", "-p", _script(butterflies))
        netlist = json.loads((folder / "netlist.json").read_bytes())["modules"][tools.TOP]
    area = measure(netlist, butterflies, version)
    files.write(place, area.model_dump_json())
    return area


def measure(netlist: Netlist, butterflies: int, tool: str) -> Area:
    cells = Counter(cell["type"] for cell in netlist["cells"].values())
    if strange := set(cells).difference(_IN_SLICES, ["$scopeinfo"], *_COSTS.values()):
        raise UsageError(f"{tool} used cells of unknown size: {', '.join(sorted(strange))}")
    counts = {
        name: sum(cost * cells[kind] for kind, cost in costs.items())
        for name, costs in _COSTS.items()
    }
    start, path, end = _deepest_path(netlist)
    return Area.model_validate(
        {
            **counts,
            "butterflies": butterflies,
            "tool": tool,
            "stage": "estimate before place and route",
            "deepest_path": {"start": start, "cells": path, "end": end},
        }
    )


def _bits(cell: Netlist, direction: str) -> list[int]:
    ports = (port for port, way in cell["port_directions"].items() if way == direction)
    return [bit for port in ports for bit in cell["connections"][port] if isinstance(bit, int)]


def _is_logic(cell: Netlist) -> bool:
    if cell["type"] == _DSP:
        return not any("1" in str(cell["parameters"].get(name, 1)) for name in ("MREG", "PREG"))
    return cell["type"] in _LOGIC | _IN_SLICES


def _deepest_path(netlist: Netlist) -> tuple[str, list[str], str]:
    """The most cells between registers, RAMs or pins. Any input of a cell reaches any output."""
    logic = [cell for cell in netlist["cells"].values() if _is_logic(cell)]
    drivers = {bit: cell for cell in logic for bit in _bits(cell, "output")}
    graph = {bit: _bits(cell, "input") for bit, cell in drivers.items()}
    paths: dict[int, list[int]] = {}
    for bit in TopologicalSorter(graph).static_order():
        paths[bit] = [*max((paths[each] for each in graph.get(bit, ())), key=len, default=[]), bit]
    registers = [cell for cell in netlist["cells"].values() if not _is_logic(cell)]
    ends = {bit: _bits(cell, "output") for cell in registers for bit in _bits(cell, "input")}
    pins = (port for port in netlist["ports"].values() if port["direction"] == "output")
    ends |= {bit: [bit] for port in pins for bit in port["bits"]}
    first, *rest = max((path for bit, path in paths.items() if bit in ends), key=len)

    def name(bits: list[int]) -> str:
        found = (
            (net.count("."), net)
            for net, about in netlist["netnames"].items()
            if "$" not in net and not set(bits).isdisjoint(about["bits"])
        )
        return min(found, default=(0, "an unnamed net"))[1]

    return name([first]), [drivers[bit]["type"] for bit in rest], name(ends[rest[-1]])
