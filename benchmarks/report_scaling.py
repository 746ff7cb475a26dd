"""How a report's time and memory grow with ten times the rows.

The rows are multiplied in both ways that they can be: as more runs, and as more sets in each run.
"""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from kemrank.reports.read import store
from kemrank.reports.results import Results

FACTOR = 10
MOST_GROWTH = 12
MOST_BYTES = 10**9


def more_runs(results: Results) -> Results:
    runs = [
        run.model_copy(update={"machine": f"{run.machine} {copy}"})
        for copy in range(FACTOR)
        for run in results.runs
    ]
    return results.model_copy(update={"runs": runs})


def more_sets(results: Results) -> Results:
    suffixes = ["", *(f"-copy{copy}" for copy in range(1, FACTOR))]
    sets = {name + suffix: info for suffix in suffixes for name, info in results.sets.items()}
    runs = []
    for run in results.runs:
        rows = [
            row.model_copy(update={"id": row.id.replace("/", f"{suffix}/", 1)})
            for suffix in suffixes
            for row in run.rows
        ]
        runs.append(run.model_copy(update={"rows": rows}))
    return results.model_copy(update={"sets": sets, "runs": runs})


def cost(*arguments: str) -> tuple[float, int]:
    """The CPU seconds and peak bytes of one command that takes --out."""
    command = [sys.executable, "-m", "kemrank", *arguments]
    child = os.posix_spawn(sys.executable, [*command, "--out", os.devnull], os.environ)
    _, status, usage = os.wait4(child, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return usage.ru_utime + usage.ru_stime, peak


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the results.json of `kemrank run full`")
    parser.add_argument("--format", default="html", help="default: html, which has every table")
    args = parser.parse_args()
    results = store.load(args.results)
    print(f"{sum(len(run.rows) for run in results.runs)} rows in {len(results.runs)} runs")
    base, peak = cost("report", str(args.results), "--format", args.format)
    print(f"as given: {base:.1f} s, {peak / 1e6:.0f} MB")
    good = True
    for what, grow in (("runs", more_runs), ("sets", more_sets)):
        with TemporaryDirectory() as folder:
            store.save(grow(results), larger := Path(folder, "results.json"))
            time, peak = cost("report", str(larger), "--format", args.format)
        print(f"{FACTOR}x the {what}: {time:.1f} s ({time / base:.1f}x), {peak / 1e6:.0f} MB")
        good &= time <= MOST_GROWTH * base and peak < MOST_BYTES
    return int(not good)


if __name__ == "__main__":
    sys.exit(main())
