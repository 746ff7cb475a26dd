"""Compare two results files: exit 1 on a regression, 3 if a run is unfinished or disturbed."""

import argparse
import math
from pathlib import Path

from kemrank.errors import UsageError

STATUSES = {"pass": 0, "regression": 1, "no verdict": 3}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD", help="results.json, or its folder")
    parser.add_argument("new", type=Path, metavar="NEW", help="likewise")
    parser.add_argument(
        "--threshold",
        default="5",
        metavar="PERCENT",
        help="the largest slowdown that passes (default: %(default)s)",
    )


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli import ui
    from kemrank.reports.rank import comparison, verdicts
    from kemrank.reports.read import inputs
    from kemrank.reports.render import changes, one_line

    threshold = _fraction(args.threshold)
    result = comparison.compare(inputs.read(args.old), inputs.read(args.new), threshold)
    for warning in result.warnings:
        ui.warn(one_line(warning))
    print(changes.describe(result))
    if result.outcome == "nothing compared":
        few = f" with {verdicts.FEWEST_PROCESSES} processes or more" if result.verdicts else ""
        raise UsageError(f"nothing was compared: no row is in both files{few}")
    return STATUSES[result.outcome]


def _fraction(percent: str) -> float:
    try:
        value = float(percent.removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise UsageError(f"--threshold takes a percentage of 0 or more, not {percent!r}")
    return value / 100
