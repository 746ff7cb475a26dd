"""Estimate the coprocessor's area with Yosys, for `run --platform rtl` to report."""

import argparse

from kemrank.errors import unknown


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--butterflies",
        action="append",
        type=int,
        default=[],
        metavar="N",
        help="8 or 4; repeatable (default: both)",
    )


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli.platforms.coprocessor import YOSYS, workshop
    from kemrank.cli.setup import packages
    from kemrank.hardware import synthesis
    from kemrank.hardware.interface import BUTTERFLIES, backend
    from kemrank.reports.render import text
    from kemrank.reports.tables.coprocessor import area_table

    for count in set(args.butterflies).difference(BUTTERFLIES):
        raise unknown("number of butterflies", str(count), map(str, BUTTERFLIES))
    packages.ensure([YOSYS])
    table = area_table(
        {backend(n): synthesis.synthesise(workshop(), n) for n in args.butterflies or BUTTERFLIES}
    )
    print(table.title, *text.grid(table), *text.paragraphs(table.notes), sep="\n")
    return 0
