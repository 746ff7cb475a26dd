"""How often `compare` blames unchanged code, and how often it catches a 10% slowdown.

Times this machine several times, and compares the runs. The slowdown is planted by scaling the
samples of one row, a different one each time.

On a calm machine each run meets the next. At most one comparison in ten may fail to pass, and nine
slowdowns in ten must be caught. With --load, every run meets every other, and none may be blamed.
Either way, each ratio in a ranking must be within 2% of the quotient of its printed times.
"""

import argparse
import multiprocessing
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise, permutations
from pathlib import Path

import numpy as np

from kemrank.reports.rank import comparison
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.read import store
from kemrank.reports.results import Results
from kemrank.reports.series import Series, from_run
from kemrank.reports.tables import styles

THRESHOLD = 0.05
SLOWDOWN = 1.10
RATIO_TOLERANCE = 0.02
LOAD_BYTES = 200_000_000
BURST_SECONDS = (0.05, 1.0)
PREFIXES = str.maketrans({"k": "e3", "M": "e6", "G": "e9", ",": ""})


def burst(seed: int) -> None:
    """Copies memory and rests by turns, for as long as its parent lives."""
    lengths, parent = random.Random(seed), multiprocessing.parent_process()
    source, target = np.ones((2, LOAD_BYTES // 16))
    while parent and parent.is_alive():
        end = time.monotonic() + lengths.uniform(*BURST_SECONDS)
        while time.monotonic() < end:
            np.add(source, 1, out=target)
        time.sleep(lengths.uniform(*BURST_SECONDS))


@contextmanager
def load(count: int) -> Iterator[None]:
    workers = [multiprocessing.Process(target=burst, args=(seed,)) for seed in range(count)]
    for worker in workers:
        worker.start()
    try:
        yield
    finally:
        for worker in workers:
            worker.terminate()
            worker.join()


def measure(folder: Path, options: list[str], workers: int) -> Results:
    if not (folder / "results.json").exists():
        command = [sys.executable, "-m", "kemrank", "run", "--platform", "native", *options]
        with load(workers):
            subprocess.run([*command, "--out", str(folder)], check=True, stdout=subprocess.DEVNULL)
    return store.load(folder / "results.json")


def series(results: Results) -> list[Series]:
    return [from_run(results, run) for run in results.runs]


def catches(old: Results, new: Results, seed: int) -> str:
    """What becomes of a slowdown in one row."""
    new = new.model_copy(deep=True)
    row = random.Random(seed).choice(new.runs[0].rows)
    row.samples = [[each and each * SLOWDOWN for each in process] for process in row.samples]
    found = comparison.compare(series(old), series(new), THRESHOLD)
    changes = {(c.entry.id, c.entry.operation): c.verdict for c in found.matches[0].changes}
    if changes[row.id, row.operation] == "SLOWER":
        return "caught"
    return "no verdict" if found.outcome == "no verdict" else "MISSED"


def ratio_error(run: Series) -> float:
    """The largest gap between a ratio and its times, in the terminal's rounding."""

    def time_of(value: float) -> float:
        return float(styles.short(value).translate(PREFIXES))

    errors = [0.0]
    for places in Standings(run).rankings.values():
        for entry, _, ratio in places:
            quotient = time_of(entry.figure.value) / time_of(places[0].entry.figure.value)
            if ratio:
                errors.append(abs(float(styles.three_digits(ratio.value)) / quotient - 1))
    return max(errors)


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{number} {name}" for name, number in counts.most_common())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `run`.")
    parser.add_argument("folder", type=Path, help="for the runs; those already there are reused")
    parser.add_argument("--comparisons", type=int, default=10, help="one less than the runs")
    parser.add_argument(
        "--load", type=int, default=0, metavar="N", help="bursty, memory-heavy processes to add"
    )
    args, options = parser.parse_known_args()
    folders = (args.folder / str(index) for index in range(args.comparisons + 1))
    runs = [measure(folder, options, args.load) for folder in folders]

    pairs = list(permutations(runs, 2) if args.load else pairwise(runs))
    unchanged: Counter[str] = Counter(
        comparison.compare(series(old), series(new), THRESHOLD).outcome for old, new in pairs
    )
    planted = Counter(catches(old, new, seed) for seed, (old, new) in enumerate(pairs))
    error = max(ratio_error(each) for results in runs for each in series(results))
    first = runs[0].runs[0]
    print(
        f"{first.machine}, counter {first.counter.name}: {len(runs)} runs, {len(first.rows)} rows"
    )
    print(f"Unchanged code: {listed(unchanged)}")
    print(f"A slowdown of {SLOWDOWN - 1:.0%}: {listed(planted)}")
    print(f"Printed ratios are within {error:.1%} of the quotients of their printed times")
    if args.load:
        good = not unchanged["regression"]
    else:
        good = 10 * min(unchanged["pass"], planted["caught"]) >= 9 * len(pairs)
    return int(not good or error > RATIO_TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
