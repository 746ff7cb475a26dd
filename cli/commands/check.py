"""Hold every implementation to the known answers and corner cases, or to constant time."""

import argparse
from pathlib import Path

from kemrank.cli.jobs import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_selection(parser, "native")
    options.add_ring(parser)
    parser.add_argument(
        "--acvp", type=Path, metavar="DIR", help="also run NIST's ML-KEM tests from this folder"
    )
    parser.add_argument(
        "--constant-time",
        action="store_true",
        help="look instead for branches, addresses and divisions that could leak a secret, "
        "and for secrets left on the stack; --acvp brings the known answers back",
    )
    parser.add_argument("--junit", type=Path, metavar="FILE", help="also write JUnit XML")


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli.jobs.checker import check

    return check(args)
