"""Estimates the cycles of x86-64 code on Intel's cores, from the instructions that run here.

Nothing is timed. For Skylake, the optional features are hidden from our code.
"""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import get_args

import x86_estimate
from against_peers import family, show
from x86_estimate import CORES, Share, Trace

from kemrank.cli.catalogue import Task
from kemrank.cli.checks.probe import Probe
from kemrank.cli.peers import names, native
from kemrank.cli.peers.linking import peer_id
from kemrank.cli.peers.offers import Offer
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.platforms.native import Native
from kemrank.cli.selection.suites import families_of
from kemrank.cli.setup import packages, paths
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.reports import files, patterns
from kemrank.reports.results import (
    KEM_OPERATIONS,
    PREPARED_OPERATIONS,
    Feature,
    Features,
    SetInfo,
    listed,
)
from kemrank.reports.series import group

RECORDER = "harness/steps/kemrank-record"
COLUMNS = (
    *("Estimated cycles", "Beside a busy thread", "By llvm-mca alone"),
    *("Instructions", "Decoded anew", "Code bytes"),
)
AS_ON_SKYLAKE = {
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=Prefer_No_AVX512,-FSRM",
    # AWS-LC and OpenSSL: no IFMA or SHA in leaf 7's EBX, and nothing in its ECX.
    "OPENSSL_ia32cap": "~0:~0xffffffff20200000",
}
Cell = tuple[str, str]
"""A back end and a family."""


def find_mca() -> str:
    return shutil.which("llvm-mca-19") or shutil.which("llvm-mca") or ""


MCA = packages.Need("llvm-mca", lambda: bool(find_mca()), {"apt-get": ["llvm-19"], "dnf": ["llvm"]})


def heading(core: str, features: Features) -> str:
    """Every core but Skylake has all of the optional features, and this CPU may not."""
    title = f"Estimates for {core}, which were not measured"
    if core == "skylake" or not (absent := listed(features, "absent")):
        return title
    return f"{title}. This CPU lacks {absent}, so they are of base paths that {core} would not take"


def shares_of(program: Path, task: Task, peer: Path | None, core: str) -> dict[str, Share]:
    """They are kept until the code or the estimate changes."""
    mca = find_mca()
    inputs = [Path(file).read_bytes() for file in (peer or program, x86_estimate.__file__)]
    key = hashlib.sha256(b"".join([*inputs, f"{task} {core} {mca}".encode()])).hexdigest()
    kept = paths.cache() / "estimates" / f"{key}.json"
    if not kept.exists():
        hidden, variables = (get_args(Feature), AS_ON_SKYLAKE) if core == "skylake" else ((), {})
        command = [str(program), *(word for name in hidden for word in ("--without", name))]
        command += [*(["--peer", task.id, str(peer)] if peer else []), str(task)]
        done = subprocess.run(command, capture_output=True, env=os.environ | variables)
        if done.returncode:
            raise UsageError(f"{task} failed: {done.stderr.decode(errors='replace').strip()}")
        kept.parent.mkdir(exist_ok=True)
        files.write(kept, json.dumps(x86_estimate.estimate(Trace(done.stdout), core, mca)))
    return {name: Share(*values) for name, values in json.loads(kept.read_text()).items()}


def total(shares: Mapping[str, Share]) -> Share:
    return Share(*map(sum, zip(*shares.values(), strict=True)))


def cells(share: Share) -> list[str]:
    return [f"{value:,.0f}".replace("nan", "") for value in share[: len(COLUMNS)]]


def ratios(costs: Mapping[Task, float], peers: Container[Id]) -> dict[Cell, dict[str, float]]:
    """Our cheapest over the cheapest peer's, for each set and operation."""
    found: dict[Cell, dict[str, float]] = {}
    for (name, operation), tasks in group(costs, lambda t: (t.id.set, t.operation)).items():
        if rivals := [task for task in tasks if task.id in peers]:
            peer = min(rivals, key=costs.__getitem__)
            ours = group((t for t in tasks if t not in rivals), lambda t: t.id.backend)
            for backend, own in ours.items():
                cell = found.setdefault((backend, family(name)), {})
                cell[f"{operation} against {peer.id}"] = min(costs[t] for t in own) / costs[peer]
    return found


def show_ratios(totals: Mapping[Task, Share], peers: Container[Id], has_front_end: bool) -> None:
    chosen = [0, 1, 3] if has_front_end else [0, 3]
    columns = [ratios({task: totals[task][i] for task in totals}, peers) for i in chosen]
    rows = []
    for cell, own in sorted(columns[0].items()):
        means = (f"{geometric_mean(column[cell].values()):.2f}" for column in columns)
        worst = max(own, key=own.__getitem__)
        rows.append([*cell, str(len(own)), *means, f"{own[worst]:.2f}: {worst}"])
    head = ["Ours over the fastest peer", "Family", "Operations", *(COLUMNS[i] for i in chosen)]
    show([*head, "Worst estimate"], rows)


def report(
    program: Path, tasks: Sequence[Task], peers: Mapping[Id, Path], core: str, functions: int
) -> None:
    print(heading(core, Probe((str(program),)).features()), end="\n\n", flush=True)
    found = {task: shares_of(program, task, peers.get(task.id), core) for task in tasks}
    for task, shares in found.items() if functions else ():
        ranked = sorted(shares, key=shares.__getitem__, reverse=True)[:functions]
        show([f"{task.id} {task.operation}", *COLUMNS], ([n, *cells(shares[n])] for n in ranked))
    totals = {task: total(shares) for task, shares in found.items()}
    rows = ([task.id, task.operation, *cells(share)] for task, share in totals.items())
    show(["Implementation", "Operation", *COLUMNS], rows)
    if peers:
        show_ratios(totals, peers, bool(CORES[core][1]))
    for name, own in group(tasks, lambda task: task.id).items():
        if lacked := max(totals[task].lacked for task in own):
            print(f"- {name} ran up to {lacked:,} instructions a call that {core} lacks.")


def gather(
    args: argparse.Namespace, platform: Native, sets: Mapping[str, SetInfo], core: str, out: Path
) -> list[tuple[Offer, str, Path]]:
    """The peers, each with its set and its file. They are compiled for the core."""
    if not (args.peer or args.built_peers):
        return []
    cpu = "native" if core == "zen4" else CORES[core][0]
    target = native.target_of(platform.builder.toolchain, cpu)
    offers = native.offered(target, sets, args.peer or names.CRATES)
    if args.built_peers:
        built = [args.built_peers.resolve() / f"{offer.name}-{name}.so" for name, offer in offers]
    else:
        native.fetch(args.peer)
        built = [guest.file for guest in native.build(target, offers, sets, out)]
    pairs = zip(offers, built, strict=True)
    if not (found := [(offer, name, file) for (name, offer), file in pairs if file.exists()]):
        raise UsageError("no such peer has any of these sets")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="+", metavar="PATTERN", help="ids of ours, as for --only")
    parser.add_argument("--core", action="append", choices=CORES, help="default: skylake")
    parser.add_argument(
        "--operation", action="append", choices=[*KEM_OPERATIONS, *PREPARED_OPERATIONS]
    )
    parser.add_argument(
        "--functions", type=int, default=0, metavar="N", help="also list the N dearest functions"
    )
    parser.add_argument("--peer", action="append", choices=names.CRATES, help="repeatable")
    parser.add_argument(
        "--built-peers", type=Path, metavar="FOLDER", help="take each from there, as NAME-SET.so"
    )
    parser.add_argument("--cc")
    parser.add_argument("--cflags", default="")
    args = parser.parse_args()

    platform = Native("native", BuildOptions(cc=args.cc, cflags=args.cflags))
    packages.ensure([*platform.needs(), MCA])
    catalogue = platform.catalogue
    runnable = (entry.id for entry in catalogue.implementations if entry.runnable)
    ids = patterns.select(args.only, runnable, families_of([catalogue]))
    program = platform.builder.program(RECORDER, ids)
    sets = {each.set: catalogue.sets[each.set] for each in ids}
    operations = args.operation or KEM_OPERATIONS
    for core in args.core or ["skylake"]:
        tasks = [Task("kem", each, name) for each in ids for name in operations]
        peers: dict[Id, Path] = {}
        with TemporaryDirectory() as folder:
            for offer, name, file in gather(args, platform, sets, core, Path(folder)):
                peers[Id(peer_id(name, offer.name))] = file
                tasks += (
                    t for t in offer.tasks(peer_id(name, offer.name)) if t.operation in operations
                )
            report(program, tasks, peers, core, args.functions)


if __name__ == "__main__":
    try:
        main()
    except UsageError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
