"""Says how many times faster our npm package is than each peer, from the results of

    kemrank run benchmarks/against_npm.toml --platform wasm:node --peers

It exits 1 if, in Node, a ratio for Kyber or ML-KEM is below its target or was not measured.
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from kemrank.errors import UsageError
from kemrank.reports.rank import notes
from kemrank.reports.rank.ranking import by_speed, tier_of
from kemrank.reports.read import store
from kemrank.reports.results import KEM_OPERATIONS, PEER_PREFIX
from kemrank.reports.series import Entry, Series, from_run, group

ML_KEM = ("ml-kem-512", "ml-kem-768", "ml-kem-1024")
KYBER = ("kyber512", "kyber768", "kyber1024")
TARGETS = {
    (peer, name): target
    for peer, names, target in (
        ("liboqs-js", ML_KEM + KYBER, 2.5),
        ("noble", ML_KEM, 2.5),
        ("mlkem", ML_KEM, 2.5),
        ("crystals-kyber", KYBER, 40.0),
    )
    for name in names
}

Ratios = dict[tuple[str, str], dict[str, float]]
"""By peer and set, then by operation: the peer's time over that of our fastest code."""


def cautious_ratio(series: Series, peer: Entry, ours: Entry) -> float:
    """The ratio of the figures, or that of the fastest samples if it is lower.

    A busy machine interrupts long calls more often than short ones, which would flatter us.
    """
    fastest = float(np.nanmin(peer.samples) / np.nanmin(ours.samples))
    return min(series.ratio(peer, ours).value, fastest)


def ratios(series: Series) -> Ratios:
    found: Ratios = {}
    for entries in group(series.of_kind("kem"), lambda e: (e.set, e.operation)).values():
        if tuned := [entry for entry in entries if tier_of(entry) == "tuned"]:
            ours = by_speed(tuned)[0]
            for peer in (entry for entry in entries if not tier_of(entry)):
                key = peer.backend.removeprefix(PEER_PREFIX), peer.set
                found.setdefault(key, {})[peer.operation] = cautious_ratio(series, peer, ours)
    return found


def table(found: Ratios) -> list[str]:
    rows = [["Peer", "Set", *KEM_OPERATIONS], ["---"] * (2 + len(KEM_OPERATIONS))]
    for key in sorted(found, key=lambda key: key[0]):
        cells = (f"{found[key][op]:.1f}" if op in found[key] else "" for op in KEM_OPERATIONS)
        rows.append([*key, *cells])
    return [f"| {' | '.join(row)} |" for row in rows]


def shortfalls(found: Ratios) -> list[str]:
    lines = []
    for (peer, name), target in TARGETS.items():
        for operation in KEM_OPERATIONS:
            ratio = found.get((peer, name), {}).get(operation)
            if ratio is None or ratio < target:
                outcome = "not measured" if ratio is None else f"{ratio:.2f}"
                lines.append(f"{name} {operation} against {peer}: {outcome}; target {target:g}")
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("results", type=Path, help="a results.json")
    path = parser.parse_args().results
    results = store.load(path)
    engines = [from_run(results, run) for run in results.runs if run.platform.startswith("wasm:")]
    raced = [(series, found) for series in engines if (found := ratios(series))]
    if not raced:
        raise UsageError(f"{path} has no wasm-simd row beside a peer's")
    missed = False
    for series, found in raced:
        print(f"{series.name}: {series.conditions}", "", *table(found), "", sep="\n")
        remarks = [*notes.peers(series), *notes.alerts(series)]
        if series.platform == "wasm:node":
            short = shortfalls(found)
            remarks += [f"MISSED {line}" for line in short] or ["Every target is met."]
            missed |= bool(short)
        print(*(f"- {remark}" for remark in remarks), "", sep="\n")
    return int(missed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UsageError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
