"""Where the time and the memory go: kernels, Keccak, shares and sizes."""

import re
from collections.abc import Iterator

from kemrank.reports.rank.ranking import REF, Standings
from kemrank.reports.results import KEM_OPERATIONS, Kind, Shares
from kemrank.reports.series import Entry, Series, group
from kemrank.reports.sets import ONE_RING_FAMILIES
from kemrank.reports.tables.table import (
    BACKEND,
    IMPLEMENTATION,
    OPERATION,
    SET,
    Column,
    Line,
    Table,
    count,
    figure,
    percent,
    ratio,
)

MULTIPLIER = Column("multiplier")
BATCHED = re.compile(r"(schoolbook|karatsuba|toeplitz)-\d")
BATCH_NOTE = (
    "schoolbook, karatsuba and toeplitz time a batch: 8 products on Arm, 16 on x86-64. "
    "ref has no karatsuba, so its schoolbook stands in."
)


def products(standings: Standings) -> Iterator[Table]:
    lines = _over_ref(standings.series, "multiplier", OPERATION)
    note = "Speed-up is over ref with the same multiplier."
    yield Table("Products: speed-up over ref", lines, standings.series, [note], SET)


def kernels(standings: Standings) -> Iterator[Table]:
    lines = _over_ref(standings.series, "kernel", Column("kernel"))
    notes = ["Speed-up is over ref's kernel of that name."]
    if any(BATCHED.match(entry.operation) for entry in standings.series.of_kind("kernel")):
        notes.append(BATCH_NOTE)
    yield Table("Kernels: speed-up over ref", lines, standings.series, notes, SET)


def _over_ref(series: Series, kind: Kind, function: Column) -> list[Line]:
    """A line for each function, with the back ends side by side."""
    entries = series.of_kind(kind)
    by_ring = {_in_ring(series, entry): entry for entry in entries if entry.backend == REF}
    lines = []
    for rivals in group(entries, lambda e: (e.set, e.multiplier, e.operation)).values():
        first = rivals[0]
        ref = next((entry for entry in rivals if entry.backend == REF), None)
        if not ref and kind == "kernel" and first.multiplier:
            ref = by_ring.get(_in_ring(series, first))
        line: Line = {SET: first.set, MULTIPLIER: first.multiplier, function: first.operation}
        line[Column("median", figure, REF)] = ref.figure.value if ref else None
        for entry in rivals:
            if entry is not ref:
                gain = series.ratio(ref, entry).value if ref else None
                line[Column("median", figure, entry.backend)] = entry.figure.value
                line[Column("speed-up", ratio, entry.backend)] = gain
        lines.append(line)
    return lines


def _in_ring(series: Series, entry: Entry) -> tuple[str, str, str]:
    """A multiplier's kernel is listed under one set of its ring, which may differ by back end."""
    scheme = series.schemes.get(entry.set)
    ring = scheme.family if scheme and scheme.family in ONE_RING_FAMILIES else entry.set
    return ring, entry.multiplier, entry.operation.replace("karatsuba", "schoolbook")


def keccak(standings: Standings) -> Iterator[Table]:
    series = standings.series
    function = Column("function")
    lines: list[Line] = []
    for name, entries in group(series.of_kind("keccak"), lambda entry: lanes_of(entry)[0]).items():
        single = {entry.backend: entry for entry in entries if lanes_of(entry)[1] == 1}
        for entry in entries:
            lanes = lanes_of(entry)[1]
            line: Line = {
                function: name,
                BACKEND: entry.implementation,
                Column("lanes", count): lanes,
                Column("median", figure): entry.figure.value,
                Column("per lane", figure): entry.figure.value / lanes,
            }
            for label, base in (("one lane", single.get(entry.backend)), (REF, single.get(REF))):
                gain = lanes * series.ratio(base, entry).value if base else None
                line[Column(label, ratio, "speed-up over")] = gain
            lines.append(line)
    note = "Speed-ups are per lane: over the same back end's single lane, and over ref's."
    yield Table("Keccak by lane count", lines, series, [note], function)


def lanes_of(entry: Entry) -> tuple[str, int]:
    """Splits a name like shake128-1664-x2."""
    match = re.fullmatch(r"(.+)-x([1-9]\d?)", entry.operation)
    return (match[1], int(match[2])) if match else (entry.operation, 1)


def split(shares: Shares) -> dict[str, float]:
    rest = max(0.0, 1 - shares.hashing - shares.multiplying)
    return {"hashing": shares.hashing, "multiplying": shares.multiplying, "rest": rest}


def time_shares(standings: Standings) -> Iterator[Table]:
    lines: list[Line] = [
        {
            SET: entry.set,
            IMPLEMENTATION: entry.implementation,
            OPERATION: entry.operation,
            Column("median", figure): entry.figure.value,
            **{Column(part, percent): share for part, share in split(entry.row.shares).items()},
        }
        for entry in standings.series.entries
        if entry.row and entry.row.shares
    ]
    yield Table("Shares of time", lines, standings.series, divide_by=SET)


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
    lines = []
    for entries in group(standings.series.of_kind("kem"), lambda entry: entry.id).values():
        rows = {entry.operation: entry.row for entry in entries}
        used: Line = {}
        for heading, name in (("stack", "stack_bytes"), ("code", "code_bytes")):
            for operation in KEM_OPERATIONS:
                used[Column(operation, count, heading)] = getattr(rows.get(operation), name, None)
        if any(size is not None for size in used.values()):
            lines.append({SET: entries[0].set, IMPLEMENTATION: entries[0].implementation} | used)
    note = "Stack is an operation's peak; code is the size of the functions that it ran."
    yield Table("Stack and code, in bytes", lines, standings.series, [note], SET)
