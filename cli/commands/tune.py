"""Search for the fastest multipliers on a platform, and write them to tuning.toml."""

import argparse
from pathlib import Path

from kemrank.cli.jobs import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_one_platform(parser, options.TUNING_PLATFORMS)
    options.add_only(parser)
    options.add_ring(parser)
    options.add_compiler(parser, "the C compiler, GCC or Clang")
    parser.add_argument(
        "--seconds",
        type=float,
        default=180,
        metavar="N",
        help="start no more recipes after this long (default: %(default)s)",
    )
    parser.add_argument(
        "--emit", type=Path, metavar="DIR", help="also write each winner there as standalone C"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where results go (default: new, under results/)"
    )


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli.jobs.tuner import tune

    return tune(args)
