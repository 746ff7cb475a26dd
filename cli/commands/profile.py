"""Show where one operation spends its time, and why."""

import argparse

from kemrank.cli.jobs import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id",
        metavar="ID",
        help="such as saber/neon/toom; parts that are left out take their defaults",
    )
    parser.add_argument(
        "--operation", metavar="NAME", help="such as keygen, product or a kernel (default: encaps)"
    )
    options.add_one_platform(parser, options.TUNING_PLATFORMS)
    options.add_compiler(parser, "the C compiler, GCC or Clang")
    options.add_without(parser)
    parser.add_argument("--format", choices=("text", "md", "csv", "html"), default="text")
    parser.add_argument(
        "--suite", metavar="FILE", help="the suite file that names ID, if the code is your own"
    )
    parser.set_defaults(ring=None, small=None)  # An id names its ring in full.


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli.jobs.profiler import profile

    return profile(args)
