"""Where the time and the memory go: kernels, Keccak, shares and sizes."""

import re
from collections.abc import Iterator

import pandas as pd

from kemrank.reports.rank import frames, phases
from kemrank.reports.rank.ranking import REF, Standings
from kemrank.reports.results import KEM_OPERATIONS, Kind
from kemrank.reports.series import Entry, Series
from kemrank.reports.sets import ONE_RING_FAMILIES
from kemrank.reports.tables import pivot, times
from kemrank.reports.tables.styles import count, figure, percent, ratio
from kemrank.reports.tables.table import BACKEND, OPERATION, SET, Column, Line, Table

IMPLEMENTATION = Column("implementation")
MULTIPLIER = Column("multiplier")
BATCHED = re.compile(r"(schoolbook|karatsuba|toeplitz)-\d")
BATCH_NOTE = (
    "schoolbook, karatsuba and toeplitz time a batch: 8 products on Arm, 16 on x86-64. "
    "ref has no karatsuba, so its schoolbook stands in."
)


def products(standings: Standings) -> Iterator[Table]:
    lines = _over_ref(standings, "multiplier", OPERATION)
    note = "Speed-up is over ref with the same multiplier."
    yield Table("Products: speed-up over ref", lines, standings.series, [note], SET)


def kernels(standings: Standings) -> Iterator[Table]:
    lines = _over_ref(standings, "kernel", Column("kernel"))
    notes = ["Speed-up is over ref's kernel of that name."]
    if any(BATCHED.match(entry.operation) for entry in standings.series.of_kind("kernel")):
        notes.append(BATCH_NOTE)
    yield Table("Kernels: speed-up over ref", lines, standings.series, notes, SET)


def _over_ref(standings: Standings, kind: Kind, function: Column) -> list[Line]:
    """A line for each function, with the back ends side by side."""
    if (frame := standings.of_kind(kind)).empty:
        return []
    series, index = standings.series, {"set": SET, "multiplier": MULTIPLIER, "operation": function}
    frame = frames.with_columns(frame, ring=[_in_ring(series, entry) for entry in frame["entry"]])
    # A function's own ref is its base. Only a multiplier's kernel that has none takes its ring's.
    has_ref = (frame["backend"] == REF).groupby(frames.numbers(frame, *index)).transform("any")
    borrows = ~has_ref & (frame["multiplier"] != "") & (kind == "kernel")
    refs = frame[frame["backend"] == REF]
    own = frames.against(series, frame[~borrows], refs, list(index))
    borrowed = frames.against(series, frame[borrows], refs, ["ring"])
    joined = pd.concat(
        [own.set_axis(frame.index[~borrows]), borrowed.set_axis(frame.index[borrows])]
    )
    joined = frames.gathered(joined.sort_index(), *index)
    backends = [name for name in joined["backend"].unique() if name != REF]
    fields = times.FIELDS | {"ratio": Column("speed-up", ratio)}
    index |= {f"{name}_base": each._replace(group=REF) for name, each in times.FIELDS.items()}
    return pivot.wide(joined, index, "backend", pivot.under(backends, fields))


def _in_ring(series: Series, entry: Entry) -> tuple[str, str, str]:
    """A multiplier's kernel is listed under one set of its ring, which may differ by back end."""
    scheme = series.schemes.get(entry.set)
    ring = scheme.family if scheme and scheme.family in ONE_RING_FAMILIES else entry.set
    return ring, entry.multiplier, entry.operation.replace("karatsuba", "schoolbook")


def keccak(standings: Standings) -> Iterator[Table]:
    if (frame := standings.of_kind("keccak")).empty:
        return
    series, function = standings.series, Column("function")
    frame = frames.gathered(with_lanes(frame), "function").reset_index(drop=True)
    single = frame[frame["lanes"] == 1]
    own = frames.against(series, frame, single, ["function", "backend"])
    ref = frames.against(series, frame, single[single["backend"] == REF], ["function"])
    frame = frame.assign(
        per_lane=frame["figure"] / frame["lanes"],
        over_own=own["ratio"].astype(float) * frame["lanes"],
        over_ref=ref["ratio"].astype(float) * frame["lanes"],
    )
    fields = {
        "function": function,
        "implementation": BACKEND,
        "lanes": Column("lanes", count),
        **times.FIELDS,
        "per_lane": Column("per lane", figure),
        "over_own": Column("one lane", ratio, "speed-up over"),
        "over_ref": Column(REF, ratio, "speed-up over"),
    }
    note = "Speed-ups are per lane: over the same back end's single lane, and over ref's."
    yield Table("Keccak by lane count", pivot.flat(frame, fields), series, [note], function)


def with_lanes(frame: pd.DataFrame) -> pd.DataFrame:
    lanes = list(map(lanes_of, frame["entry"]))
    return frame.join(pd.DataFrame(lanes, frame.index, ["function", "lanes"]))


def lanes_of(entry: Entry) -> tuple[str, int]:
    """Splits a name like shake128-1664-x2."""
    match = re.fullmatch(r"(.+)-x([1-9]\d?)", entry.operation)
    return (match[1], int(match[2])) if match else (entry.operation, 1)


def time_shares(standings: Standings) -> Iterator[Table]:
    known = {
        e: phases.split(e.row.shares) for e in standings.series.entries if e.row and e.row.shares
    }
    shown = [part for part in phases.TITLES if any(part in each for each in known.values())]
    lines: list[Line] = [
        {
            SET: entry.set,
            IMPLEMENTATION: entry.implementation,
            OPERATION: entry.operation,
            **times.of(entry),
            **{Column(part, percent): shares.get(part) for part in shown},
        }
        for entry, shares in known.items()
    ]
    notes = [phases.NOTE] if "sampling" in shown else []
    yield Table("Shares of time", lines, standings.series, notes, SET)


def sizes(standings: Standings) -> Iterator[Table]:
    series = standings.series
    lines: list[Line] = [
        {
            SET: name,
            Column("public key", count): info.pk_bytes,
            Column("secret key", count): info.sk_bytes,
            Column("ciphertext", count): info.ct_bytes,
            Column("keygen coins", count): info.keygen_coin_bytes,
            Column("encaps coins", count): info.encaps_coin_bytes,
        }
        for name in dict.fromkeys(entry.set for entry in series.of_kind("kem"))
        if (info := series.schemes[name].info)
    ]
    yield Table("Keys, ciphertexts and coins, in bytes", lines, series)


def memory(standings: Standings) -> Iterator[Table]:
    kems = frames.gathered(standings.of_kind("kem"), *frames.IMPLEMENTATION)
    headings = {"stack_bytes": "stack", "code_bytes": "code"}
    sizes = {name: [getattr(e.row, name, None) for e in kems["entry"]] for name in headings}
    spread: pivot.Spread = {
        (name, operation): Column(operation, count, heading)
        for name, heading in headings.items()
        for operation in KEM_OPERATIONS
    }
    known = frames.with_columns(kems, **sizes).dropna(subset=list(headings), how="all")
    lines = pivot.wide(known, {"set": SET, "implementation": IMPLEMENTATION}, "operation", spread)
    note = "Stack is an operation's peak; code is the size of the functions that it ran."
    yield Table("Stack and code, in bytes", lines, standings.series, [note], SET)
