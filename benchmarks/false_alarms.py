"""How often `compare` blames unchanged code, and how often it catches a 10% slowdown.

Times this machine once more than there are comparisons, and compares each run with the next.
The slowdown is planted by scaling the samples of one row, a different one each time.
"""

import argparse
import random
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

from kemrank.reports.rank import comparison
from kemrank.reports.read import store
from kemrank.reports.results import Results
from kemrank.reports.series import from_run

THRESHOLD = 0.05
SLOWDOWN = 1.10


def measure(folder: Path, options: list[str]) -> Results:
    if not (folder / "results.json").exists():
        command = [sys.executable, "-m", "kemrank", "run", "--platform", "native", *options]
        subprocess.run([*command, "--out", str(folder)], check=True, stdout=subprocess.DEVNULL)
    return store.load(folder / "results.json")


def blamed(old: Results, new: Results) -> set[tuple[str, str]]:
    before, after = ([from_run(each, run) for run in each.runs] for each in (old, new))
    (match,) = comparison.compare(before, after, THRESHOLD).matches
    return {(c.entry.id, c.entry.operation) for c in match.changes if c.verdict == "SLOWER"}


def slowed(results: Results, index: int) -> Results:
    copy = results.model_copy(deep=True)
    row = copy.runs[0].rows[index]
    row.samples = [[each and each * SLOWDOWN for each in process] for process in row.samples]
    return copy


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `run`.")
    parser.add_argument("folder", type=Path, help="for the runs; those already there are reused")
    parser.add_argument("--comparisons", type=int, default=10)
    args, options = parser.parse_known_args()
    runs = [measure(args.folder / str(index), options) for index in range(args.comparisons + 1)]

    alarms = caught = 0
    for seed, (old, new) in enumerate(pairwise(runs)):
        rows = new.runs[0].rows
        index = random.Random(seed).randrange(len(rows))
        wrongly = blamed(old, new)
        found = (rows[index].id, rows[index].operation) in blamed(old, slowed(new, index))
        alarms += bool(wrongly)
        caught += found
        outcome = "caught" if found else "MISSED"
        print(f"{len(wrongly)} of {len(rows)} unchanged rows blamed; the slowdown was {outcome}")
    run = runs[0].runs[0]
    print(
        f"{run.machine}, counter {run.counter.name}, {args.comparisons} comparisons: "
        f"{alarms} false alarms, {caught} slowdowns caught"
    )
    return int(10 * alarms > args.comparisons or 10 * caught < 9 * args.comparisons)


if __name__ == "__main__":
    sys.exit(main())
