"""Compare two results files: exit 1 on a regression, 3 if a run is unfinished or disturbed."""

import argparse
import sys
from pathlib import Path

from kemrank.cli.jobs import options
from kemrank.errors import UsageError

STATUSES = {"pass": 0, "regression": 1, "no verdict": 3}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD", help="results.json, or its folder")
    parser.add_argument("new", type=Path, metavar="NEW", help="likewise")
    options.add_threshold(parser, "the largest slowdown that passes")
    parser.add_argument(
        "--format", choices=("text", "md"), default="text", help="md suits a pull request"
    )


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli import ui
    from kemrank.reports.rank import comparison, verdicts
    from kemrank.reports.read import inputs
    from kemrank.reports.render import changes, one_line

    threshold = options.threshold(args)
    result = comparison.compare(inputs.read(args.old), inputs.read(args.new), threshold)
    for warning in result.warnings:
        ui.warn(one_line(warning))
    if args.format == "md":
        sys.stdout.buffer.write(changes.as_markdown(result).encode(errors="replace"))
    else:
        print(changes.describe(result))
    if result.outcome == "nothing compared":
        few = f" with {verdicts.FEWEST_PROCESSES} processes or more" if result.verdicts else ""
        raise UsageError(f"nothing was compared: no row is in both files{few}")
    return STATUSES[result.outcome]
