"""Chart many results files by commit or date, and mark the real steps."""

import argparse
import sys
from pathlib import Path

from kemrank.cli.jobs import options
from kemrank.errors import UsageError

FORMATS = {".txt": "text", ".md": "md", ".csv": "csv", ".html": "html"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="results.json, or its folder"
    )
    parser.add_argument(
        "--format", choices=list(FORMATS.values()), help="default: by --out's suffix, or text"
    )
    parser.add_argument(
        "--by",
        choices=("commit", "date"),
        default="commit",
        help="space a chart's runs evenly under their commits (the default), or by their dates",
    )
    parser.add_argument(
        "--keep-order",
        action="store_true",
        help="take the files in the order given, and not in that of their dates",
    )
    options.add_only(parser)
    options.add_threshold(parser, "the largest change that is no step")
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli import ui
    from kemrank.reports import files
    from kemrank.reports.rank import history
    from kemrank.reports.read import archive
    from kemrank.reports.render import history as render
    from kemrank.reports.render import one_line

    threshold = options.threshold(args)
    if args.keep_order and args.by == "date":
        raise UsageError("--by date puts the runs in the order of their dates; drop --keep-order")
    if args.out:
        files.protect_results(args.out, args.files)
    form = args.format or FORMATS.get(args.out.suffix.lower() if args.out else "", "text")
    found = archive.Archive(args.files, args.only, keep_order=args.keep_order)
    for warning in found.warnings:
        ui.warn(one_line(warning))
    text = render.render(history.follow(found, threshold), form, by_date=args.by == "date")
    if args.out:
        files.write(args.out, text)
    else:
        sys.stdout.buffer.write(text.encode(errors="replace"))  # UTF-8 in any locale.
    return 0
