"""How the time and memory of `kemrank history` grow from 20 results files to 200.

Each file is a copy of the given one with fresh noise, and one row slows by a fifth half way.
"""

import argparse
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from report_scaling import MOST_BYTES, MOST_GROWTH, cost

from kemrank.reports.read import store
from kemrank.reports.results import Results, Row

FEW, MANY = 20, 200
NOISE, STEP = 0.004, 1.2


def copy(results: Results, number: int, stepped: bool) -> Results:
    random, runs = np.random.default_rng(number), []
    for run in results.runs:
        rows: list[Row] = []
        for row in run.rows:
            factor = random.normal(1, NOISE) if run.origin == "measured" else 1
            factor *= STEP if stepped and not rows else 1
            samples = [[s and round(s * factor, 1) for s in process] for process in row.samples]
            rows.append(row.model_copy(update={"samples": samples}))
        runs.append(run.model_copy(update={"rows": rows}))
    created = (datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=number)).isoformat()
    return results.model_copy(update={"runs": runs, "created": created, "commit": f"{number:012x}"})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the results.json of `kemrank run`")
    parser.add_argument("--format", default="html", help="default: html")
    args = parser.parse_args()
    results, times = store.load(args.results), []
    print(f"{sum(len(run.rows) for run in results.runs)} rows in {len(results.runs)} runs")
    for count in (FEW, MANY):
        with TemporaryDirectory() as folder:
            names = [f"{folder}/{number}.json" for number in range(count)]
            for number, name in enumerate(names):
                store.save(copy(results, number, number >= count // 2), name)
            time, peak = cost("history", *names, "--format", args.format)
        times.append(time)
        print(f"{count} files: {time:.1f} s ({time / times[0]:.1f}x), {peak / 1e6:.0f} MB")
    return int(times[1] > MOST_GROWTH * times[0] or peak >= MOST_BYTES)


if __name__ == "__main__":
    sys.exit(main())
