"""Hold every implementation to the known answers and corner cases."""

import argparse
from pathlib import Path

from kemrank.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser, "native")
    parser.add_argument(
        "--acvp", type=Path, metavar="DIR", help="also run NIST's ML-KEM tests from this folder"
    )
    parser.add_argument("--junit", type=Path, metavar="FILE", help="also write JUnit XML")


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli.checker import check

    return check(args)
