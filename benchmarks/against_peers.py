"""Turns the results of `kemrank run --peers` into a table of our time over the fastest peer's.

A back end enters each set and operation with its fastest multiplier. A cell is the geometric mean
of the paired ratios over a family's sets and operations.
"""

import argparse
import sys
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from kemrank.errors import UsageError
from kemrank.reports import notes, store
from kemrank.reports.ranking import by_speed, tier_of
from kemrank.reports.series import Entry, Series, from_run, group

FAMILIES = ("ML-KEM", "Kyber", "Kyber-90s", "Saber", "NTRU")


class Race(NamedTuple):
    ours: Entry
    peer: Entry
    ratio: float


def family(name: str) -> str:
    if name.endswith("-90s"):
        return "Kyber-90s"
    return next((each for each in FAMILIES if each.lower() in name), name)


def races(series: Series, portable: bool) -> list[Race]:
    found = []
    for entries in group(series.of_kind("kem"), lambda e: (e.set, e.operation)).values():
        peers = [e for e in entries if not tier_of(e) and (portable or not is_portable(e))]
        if not peers:
            continue
        peer = by_speed(series, peers)[0]
        tuned = (entry for entry in entries if tier_of(entry) == "tuned")
        for rivals in group(tuned, lambda entry: entry.backend).values():
            ours = by_speed(series, rivals)[0]
            found.append(Race(ours, peer, series.ratio(ours, peer).value))
    return found


def is_portable(entry: Entry) -> bool:
    return bool(entry.row and entry.row.peer and entry.row.peer.version.endswith("portable code"))


def table(all_races: list[Race]) -> list[str]:
    rows = [["Back end", *FAMILIES, "Worst operation"], ["---"] * (len(FAMILIES) + 2)]
    for backend, own in group(all_races, lambda race: race.ours.backend).items():
        by_family = group(own, lambda race: family(race.ours.set))
        means = {name: geometric_mean(r.ratio for r in each) for name, each in by_family.items()}
        cells = [f"{means[name]:.2f}" if name in means else "" for name in FAMILIES]
        ours, peer, ratio = max(own, key=lambda race: race.ratio)
        worst = f"{ratio:.2f}: {ours.id} {ours.operation}, against {peer.backend}"
        rows.append([f"`{backend}`", *cells, worst])
    return [f"| {' | '.join(row)} |" for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a results.json")
    parser.add_argument(
        "--portable",
        action="store_true",
        help="also count sets whose peer has no vector code, which flatters our means",
    )
    args = parser.parse_args()
    results = store.load(args.results)
    all_series = [from_run(results, run) for run in results.runs]
    raced = [(series, found) for series in all_series if (found := races(series, args.portable))]
    if not raced:
        raise UsageError(f"{args.results} has no tuned row of ours beside a peer's")
    for series, found in raced:
        print(f"{series.name}: {series.conditions}", "", *table(found), "", sep="\n")
        names = {race.ours.set for race in found}
        remarks = [*notes.peers(series, names), *notes.alerts(series)]
        if left := dict.fromkeys(e.set for e in series.of_kind("kem") if e.set not in names):
            remarks.append(f"Not counted: {', '.join(left)}.")
        print(*(f"- {remark}" for remark in remarks), sep="\n")


if __name__ == "__main__":
    try:
        main()
    except UsageError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
