"""Rank and tabulate results files, typed CSV or other tools' results."""

import argparse
import sys
from pathlib import Path

from kemrank.errors import UsageError

FORMATS = {".txt": "text", ".md": "md", ".html": "html", ".csv": "csv", ".tex": "latex"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="results.json or its folder; CSV; or the output of Google Benchmark, speed_kem, "
        "openssl speed, mlkem-native or pqm4",
    )
    parser.add_argument(
        "--format", choices=list(FORMATS.values()), help="default: by --out's suffix, or text"
    )
    parser.add_argument(
        "--table",
        action="append",
        default=[],
        metavar="NAME",
        help="only this table, such as ranking, exchange, speedup or ntt-vs-toom; or all",
    )
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="PATTERN",
        help="only the rows that match SET/BACKEND/MULTIPLIER or family:NAME",
    )
    parser.add_argument(
        "--run",
        action="append",
        default=[],
        metavar="PATTERN",
        help="only the runs or papers with this number or these words, such as 2, model:a72 or "
        "'nguyen-gaj m1'; repeatable",
    )
    parser.add_argument("--published", action="store_true", help="add five papers' figures")
    parser.add_argument(
        "--ntru-levels",
        choices=["non-local", "local"],
        default="non-local",
        help="the cost model that gives NTRU's levels (default: %(default)s)",
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli import ui
    from kemrank.reports import files, output
    from kemrank.reports.rank import notes, ranking
    from kemrank.reports.read import inputs
    from kemrank.reports.render import latex_letters, one_line

    if not (args.files or args.published or args.run):
        raise UsageError("give a results file or CSV, or --published")
    output.check_table_names(args.table)
    if args.out:
        files.protect_results(args.out, args.files)
    form = args.format or FORMATS.get(args.out.suffix.lower() if args.out else "", "text")
    runs = inputs.gather(args.files, args.only, args.ntru_levels, args.published, args.run)
    if not runs:
        raise UsageError("the results hold no run, so there is nothing to report")
    report = output.render(ranking.rank_all(runs), form, args.table)
    if form == "csv":  # The other formats hold their warnings.
        for series in runs:
            for alert in notes.alerts(series):
                ui.warn(one_line(f"{series.name}: {alert}"))
    if form == "latex" and (lost := latex_letters.missing(report)):
        letters = one_line(" ".join(lost[:20])) + (" ..." if lost[20:] else "")
        ui.warn(f"LaTeX's standard fonts lack {letters}; each is written as its (U+XXXX) code")
    if args.out:
        files.write(args.out, report)
    else:
        sys.stdout.buffer.write(report.encode(errors="replace"))  # UTF-8 in any locale.
    return 0
