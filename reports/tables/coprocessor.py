"""The coprocessor: its cycles and area beside the published circuits, and where its time goes."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kemrank.reports.rank import frames
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.read import inputs
from kemrank.reports.results import KEM_OPERATIONS, Area
from kemrank.reports.series import Entry
from kemrank.reports.tables.styles import count, figure, percent
from kemrank.reports.tables.table import BACKEND, OPERATION, SET, Column, Line, Table

DESIGN, ORIGIN = Column("design"), Column("origin")
RESOURCES = {
    "luts": Column("LUTs", count),
    "flip_flops": Column("FFs", count),
    "dsps": Column("DSPs", count),
    "block_rams": Column("BRAMs", "{:g}".format),
}
CYCLES = "Cycles run from start to done, and leave out the bus transfers of keys and ciphertexts."


def _estimate(areas: Mapping[str, Area]) -> list[str]:
    return [
        f"Our area is an {stage}, by {tool} for Xilinx's 7 series. No clock frequency was measured."
        for stage, tool in dict.fromkeys((area.stage, area.tool) for area in areas.values())
    ]


def _line(design: str, origin: str, entries: Sequence[Entry], size: Mapping[str, Any]) -> Line:
    cycles = {entry.operation: entry.figure.value for entry in entries}
    line: Line = {SET: entries[0].set, DESIGN: design, ORIGIN: origin}
    line |= {Column(op, count, "cycles"): cycles.get(op) for op in KEM_OPERATIONS}
    line[RESOURCES["luts"]] = luts = size.get("luts")
    for operation in KEM_OPERATIONS:
        product = luts * cycles[operation] / 1e6 if luts and operation in cycles else None
        line[Column(operation, figure, "LUTs × cycles / 10^6")] = product
    return line


def _papers() -> dict[str, Any]:
    return tomllib.loads((inputs.DATA / "areas.toml").read_text("utf-8"))


def _ours(standings: Standings) -> list[Entry]:
    return [entry for entry in standings.series.entries if entry.row and entry.row.activity]


def against_papers(standings: Standings) -> Iterator[Table]:
    series, lines = standings.series, []
    if not (ours := frames.rivals(frames.of_entries(_ours(standings)), "set", "backend")):
        return
    for (_, backend), entries in ours.items():
        size = series.area[backend].model_dump() if backend in series.area else {}
        lines.append(_line(backend, series.origin, entries, size))
    names = list(dict.fromkeys(name for name, _ in ours))
    notes = [CYCLES, *_estimate(series.area)]
    for key, paper in _papers().items():
        published = inputs.paper(key)
        for circuit in paper["circuits"]:
            entries = [
                entry
                for each in published
                for entry in each.entries
                if entry.set == circuit["set"]
                and circuit.get("operation") in (None, entry.operation)
            ]
            if circuit["set"] in names:
                lines.append(_line(paper["design"], "published", entries, circuit))
        if any(line[DESIGN] == paper["design"] for line in lines):
            notes.append(
                " ".join([f"{published[0].source}.", *published[0].remarks, paper["note"]])
            )
    lines.sort(key=lambda line: names.index(str(line[SET])))
    yield Table("The coprocessor beside published circuits", lines, None, notes, SET)


def area_table(areas: Mapping[str, Area]) -> Table:
    lines: list[Line] = []
    notes = [*_estimate(areas), "A BRAM has 36 Kbit. LUTs include inverters and shift registers."]
    for backend, area in areas.items():
        path = area.deepest_path
        lines.append(
            {
                DESIGN: backend,
                ORIGIN: "estimated",
                Column("butterflies", count): area.butterflies,
                **{column: getattr(area, name) for name, column in RESOURCES.items()},
                Column("deepest path", count): len(path.cells),
            }
        )
        kinds = Counter("LUT" if cell.startswith(("LUT", "INV")) else cell for cell in path.cells)
        cells = ", ".join(f"{number} {kind}" for kind, number in kinds.most_common())
        notes.append(f"The deepest path of {backend} is from {path.start} to {path.end}: {cells}.")
    return Table("Area of the coprocessor", lines, None, notes)


def area(standings: Standings) -> Iterator[Table]:
    if not standings.series.area:
        return
    table = area_table(standings.series.area)
    for paper in _papers().values():
        for circuit in paper["circuits"]:
            scope = " ".join(filter(None, (circuit["set"], circuit.get("operation"))))
            line: Line = {DESIGN: f"{paper['design']}, {scope}", ORIGIN: "published"}
            table.lines.append(line | {c: circuit.get(name) for name, c in RESOURCES.items()})
    table.notes.append(
        "Each of our circuits runs every set. Published areas are after place and route, and come "
        "from other tools."
    )
    table.divide_by = ORIGIN
    yield table


def activity(standings: Standings) -> Iterator[Table]:
    lines: list[Line] = [
        {
            SET: entry.set,
            BACKEND: entry.backend,
            OPERATION: entry.operation,
            Column("cycles", count): entry.figure.value,
            **{Column(unit, percent, "busy"): share for unit, share in found.busy.items()},
            Column("in", count, "bus words"): found.words_written,
            Column("out", count, "bus words"): found.words_read,
            Column("bus cycles", count): found.bus_cycles,
        }
        for entry in standings.series.entries
        if entry.row and (found := entry.row.activity)
    ]
    notes = [CYCLES, "The units work at the same time. A bus word has 32 bits."]
    yield Table("Busy units and bus transfers (simulated)", lines, standings.series, notes, SET)
