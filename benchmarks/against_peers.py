"""Prints our time over the fastest peer's, as a geometric mean over each family's operations.

Without RESULTS, it first races the peers on every model. We enter each set and operation with our
fastest multiplier. On a model we also meet the figures of stored_peers.csv, for code that no
registry has.
"""

import argparse
import csv
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kemrank import cores
from kemrank.errors import UsageError
from kemrank.reports.rank import notes
from kemrank.reports.rank.ranking import by_speed, tier_of
from kemrank.reports.read import store
from kemrank.reports.results import KEM_OPERATIONS, PEER_PREFIX
from kemrank.reports.series import Entry, Series, from_run, group

FAMILIES = ("ML-KEM", "Kyber", "Kyber-90s", "Saber", "NTRU", "NTRU Prime")
TOOM = "Saber on Toom-Cook"
ARM_FAMILIES = ("ML-KEM", "Kyber", "Saber", TOOM, "NTRU")
RIVALS = {"ML-KEM": ("aws-lc", "liboqs"), "Kyber": ("pqclean",), "Saber": ("pqclean",)}
"""Those that the models race. libcrux takes twice their time, and NTRU's peer has no NEON code."""


class Race(NamedTuple):
    family: str
    ours: Entry
    peer: str
    ratio: float
    made_by: str = ""
    """The model that made a stored figure; empty for a peer in the same run."""


def family(name: str) -> str:
    if name.endswith("-90s"):
        return "Kyber-90s"
    if name.startswith("sntrup"):
        return "NTRU Prime"
    return next((each for each in FAMILIES if each.lower() in name), name)


def stored() -> list[dict[str, str]]:
    with Path(__file__).with_name("stored_peers.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def is_portable(entry: Entry) -> bool:
    return bool(entry.row and entry.row.peer and entry.row.peer.version.endswith("portable code"))


def mean(some: Iterable[Race]) -> float:
    return geometric_mean(race.ratio for race in some)


def races(series: Series, portable: bool) -> Iterator[Race]:
    """One per set, operation and back end of ours. A model has only its fastest back end."""
    for entries in group(series.of_kind("kem"), lambda e: (e.set, e.operation)).values():
        peers = [e for e in entries if not tier_of(e) and (portable or not is_portable(e))]
        if not peers:
            continue
        peer = by_speed(peers)[0]
        tuned = (entry for entry in entries if tier_of(entry) == "tuned")
        for rivals in group(tuned, lambda e: series.origin == "modelled" or e.backend).values():
            ours = by_speed(rivals)[0]
            yield Race(family(ours.set), ours, peer.backend, series.ratio(ours, peer).value)


def stored_races(series: Series) -> Iterator[Race]:
    """The stored figures leave out the time to expand coins, so they meet no run that has it."""
    tuned = [entry for entry in series.of_kind("kem") if tier_of(entry) == "tuned"]
    for row in stored():
        if (row["platform"], "free") != (series.platform, series.coins):
            continue
        for operation in KEM_OPERATIONS:
            rivals = [e for e in tuned if (e.set, e.operation) == (row["set"], operation)]
            if rivals := [e for e in rivals if row["family"] != TOOM or e.multiplier == "toom"]:
                ours = by_speed(rivals)[0]
                ratio = ours.figure.value / int(row[operation])
                yield Race(row["family"], ours, row["peer"], ratio, row["made_by"])


def show(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(*(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows)), "", sep="\n")


def worst(some: Sequence[Race]) -> str:
    race = max(some, key=lambda race: race.ratio)
    return f"{race.ratio:.2f}: {race.ours.id} {race.ours.operation}, against {race.peer}"


def show_remarks(series: Series, found: Sequence[Race]) -> None:
    names = {race.ours.set for race in found}
    remarks = [*notes.peers(series, names), *notes.alerts(series)]
    if left := dict.fromkeys(e.set for e in series.of_kind("kem") if e.set not in names):
        remarks.append(f"Not counted: {', '.join(left)}.")
    print(*(f"- {remark}" for remark in remarks), "", sep="\n")


def show_measured(series: Series, found: Sequence[Race]) -> None:
    families = group(found, lambda race: race.family)
    rows = [["Fastest peers", *(peers_of(families.get(name, ())) for name in FAMILIES), ""]]
    for backend, own in sorted(group(found, lambda race: race.ours.backend).items()):
        cells = group(own, lambda race: race.family)
        means = (f"{mean(cells[name]):.2f}" if name in cells else "" for name in FAMILIES)
        rows.append([f"`{backend}`", *means, worst(own)])
    cpu = series.state.get("cpu", series.machine)  # A label may have taken its place in the name.
    print(f"{series.name}{f' ({cpu})' * (cpu != series.machine)}: {series.conditions}\n")
    show(["Back end", *FAMILIES, "Worst operation"], rows)
    show_remarks(series, found)


def peers_of(cell: Sequence[Race]) -> str:
    return ", ".join(dict.fromkeys(race.peer.removeprefix(PEER_PREFIX) for race in cell))


def headline(found: Sequence[Race], name: str) -> str:
    """Of the run's peers and the stored ones, those over which we lead less."""
    cells = group((race for race in found if race.family == name), lambda race: race.made_by)
    if not cells:
        return "no peer"
    cell = max(cells.values(), key=mean)
    return f"{mean(cell):.2f} {peers_of(cell)}{'†' if cell[0].made_by else ''}"


def show_modelled(raced: dict[Series, list[Race]]) -> None:
    rows = [
        [series.machine, *(headline(found, name) for name in ARM_FAMILIES)]
        for series, found in raced.items()
    ]
    show(["Ours over the fastest peer", *ARM_FAMILIES], rows)
    makers = dict.fromkeys(race.made_by for found in raced.values() for race in found)
    if named := ", ".join(filter(None, makers)):
        print(f"† Stored figures, made by another cycle model ({named}) and not in this run.")
    print("A ratio without † is against peers that were checked and modelled in the same run.\n")
    for series, found in raced.items():
        print(f"{series.name}: {series.conditions}\n")
        cells = group(found, lambda race: (race.family, race.made_by))
        rows = [
            [
                *(name, peers_of(cell), f"stored, from {made_by}" if made_by else "this run"),
                *(str(len(cell)), f"{mean(cell):.2f}", worst(cell)),
            ]
            for (name, made_by), cell in sorted(cells.items())
        ]
        show(["Family", "Peer", "Its figures", "Operations", "Mean", "Worst operation"], rows)
        show_remarks(series, found)


def report(file: Path, portable: bool) -> None:
    results = store.load(file)
    raced = {
        series: found
        for series in (from_run(results, run) for run in results.runs)
        if (found := [*races(series, portable), *stored_races(series)])
    }
    if not raced:
        raise UsageError(f"{file} has no tuned row of ours beside a peer's")
    if modelled := {series: raced[series] for series in raced if series.origin == "modelled"}:
        show_modelled(modelled)
    for series, found in raced.items():
        if series not in modelled:
            show_measured(series, found)


def race_on_models(out: Path, names: Sequence[str]) -> int:
    """Runs just the rows that the table needs, and gives the exit status."""
    patterns = [
        f"{name}/{code}"
        for name in dict.fromkeys(row["set"] for row in stored())
        for code in ("neon*", *(PEER_PREFIX + peer for peer in RIVALS.get(family(name), ())))
    ]
    command = [sys.executable, "-P", "-m", "kemrank", "run", "--peers", "--multiplier=kyber=ntt"]
    command += [*(f"--platform=model:{name}" for name in names), f"--out={out}"]
    command += [f"--only={pattern}" for pattern in patterns]
    return subprocess.run(command, stdout=subprocess.DEVNULL).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "results", type=Path, nargs="?", metavar="RESULTS", help="an earlier run's results.json"
    )
    source.add_argument(
        "--core", action="append", choices=cores.names(), help="race on this one; repeatable"
    )
    parser.add_argument(
        "--portable",
        action="store_true",
        help="also count sets whose peer has no vector code, which flatters our means",
    )
    args = parser.parse_args()
    if args.results:
        report(args.results, args.portable)
        return 0
    with TemporaryDirectory() as folder:
        status = race_on_models(Path(folder), args.core or cores.names())
        if status in (0, 1):
            report(Path(folder, "results.json"), args.portable)
        return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UsageError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
