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
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import geometric_mean

import x86_estimate
from against_peers import family, show
from x86_estimate import CORES, Share, Trace

from kemrank.cli.catalogue import Task
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.platforms.native import Native
from kemrank.cli.selection.suites import families_of
from kemrank.cli.setup import paths
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.reports import files, patterns
from kemrank.reports.results import KEM_OPERATIONS, PREPARED_OPERATIONS
from kemrank.reports.series import group

RECORDER = "harness/secrets/kemrank-record"
MCA = ("llvm-mca-19", "llvm-mca")
COLUMNS = ("Estimated cycles", "By llvm-mca alone", "Instructions", "Decoded anew", "Code bytes")
AS_ON_SKYLAKE = {
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=Prefer_No_AVX512,-FSRM",
    # AWS-LC and OpenSSL: no IFMA or SHA in leaf 7's EBX, and nothing in its ECX.
    "OPENSSL_ia32cap": "~0:~0xffffffff20200000",
}


def shares_of(program: Path, task: Task, peer: Path | None, core: str) -> dict[str, Share]:
    """They are kept until the code or the estimate changes."""
    mca = next(filter(None, map(shutil.which, MCA)), None)
    if not mca:
        raise UsageError("the estimate needs llvm-mca, from LLVM")
    inputs = [Path(file).read_bytes() for file in (peer or program, x86_estimate.__file__)]
    key = hashlib.sha256(b"".join([*inputs, f"{task} {core} {mca}".encode()])).hexdigest()
    kept = paths.cache() / "estimates" / f"{key}.json"
    if not kept.exists():
        command = [str(program), *(["--peer", task.id, str(peer)] if peer else []), str(task)]
        features, variables = ("base", AS_ON_SKYLAKE) if core == "skylake" else ("all", {})
        done = subprocess.run([*command, features], capture_output=True, env=os.environ | variables)
        if done.returncode:
            raise UsageError(f"{task} failed: {done.stderr.decode(errors='replace').strip()}")
        kept.parent.mkdir(exist_ok=True)
        files.write(kept, json.dumps(x86_estimate.estimate(Trace(done.stdout), core, mca)))
    return {name: Share(*values) for name, values in json.loads(kept.read_text()).items()}


def cells(shares: Iterable[Share]) -> list[str]:
    return [f"{sum(column):,.0f}" for column in zip(*shares, strict=True)]


def show_ratios(cycles: Mapping[Task, float], peers: Mapping[Id, Path]) -> None:
    ratios: dict[tuple[str, str], dict[str, float]] = {}
    for (name, operation), tasks in group(cycles, lambda t: (t.id.set, t.operation)).items():
        if rivals := [task for task in tasks if task.id in peers]:
            peer = min(rivals, key=cycles.__getitem__)
            ours = group((t for t in tasks if t not in rivals), lambda t: t.id.backend)
            for backend, own in ours.items():
                ratio = min(cycles[task] for task in own) / cycles[peer]
                cell = ratios.setdefault((backend, family(name)), {})
                cell[f"{operation} against {peer.id}"] = ratio
    rows = []
    for (backend, name), cell in sorted(ratios.items()):
        worst = max(cell, key=cell.__getitem__)
        mean = f"{geometric_mean(cell.values()):.2f}"
        rows.append([backend, name, str(len(cell)), mean, f"{cell[worst]:.2f}: {worst}"])
    show(["Back end", "Family", "Operations", "Estimate over the fastest peer", "Worst"], rows)


def report(
    program: Path, tasks: Sequence[Task], peers: Mapping[Id, Path], core: str, functions: int
) -> None:
    print(f"Estimates for {core}, which were not measured\n", flush=True)
    found = {task: shares_of(program, task, peers.get(task.id), core) for task in tasks}
    for task, shares in found.items() if functions else ():
        ranked = sorted(shares, key=shares.__getitem__, reverse=True)[:functions]
        rows = ([name, *cells([shares[name]])] for name in ranked)
        show([f"{task.id} {task.operation}", *COLUMNS], rows)
    rows = ([t.id, t.operation, *cells(shares.values())] for t, shares in found.items())
    show(["Implementation", "Operation", *COLUMNS], rows)
    if peers:
        show_ratios({t: sum(s.cycles for s in found[t].values()) for t in tasks}, peers)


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
    parser.add_argument("--cc")
    parser.add_argument("--cflags", default="")
    args = parser.parse_args()

    platform = Native("native", BuildOptions(cc=args.cc, cflags=args.cflags))
    catalogue = platform.catalogue
    runnable = (entry.id for entry in catalogue.implementations if entry.runnable)
    ids = patterns.select(args.only, runnable, families_of([catalogue]))
    peers: dict[Id, Path] = {}
    program = platform.builder.program(RECORDER, ids)
    operations = args.operation or KEM_OPERATIONS
    tasks = [Task("kem", each, name) for each in (*ids, *peers) for name in operations]
    for core in args.core or ["skylake"]:
        report(program, tasks, peers, core, args.functions)


if __name__ == "__main__":
    try:
        main()
    except UsageError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
