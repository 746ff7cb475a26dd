"""The arguments of `run`. Results record each of them, and `--like` repeats it: see request.py."""

import argparse
from pathlib import Path
from typing import NoReturn

from kemrank.cli.jobs import options
from kemrank.errors import UsageError


def add(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "suite",
        nargs="?",
        default="quick",
        metavar="SUITE",
        help="quick (the default), schemes, multipliers, kernels, keccak, full, deploy, "
        "nguyen-gaj, or a TOML file",
    )
    default = "native, with model:a72 and model:m1 unless this is Arm"
    options.add_selection(parser, default, options.MEASURING_PLATFORMS)
    options.add_ring(parser)
    parser.add_argument(
        "--multiplier",
        action="append",
        default=[],
        metavar="FAMILY_OR_SET=NAME",
        help="limit the tuned rows to a strategy or a recipe, such as saber=toom or "
        "ntru-hps2048677=toom:T3.T4.K2.K2.S16; repeat it for several side by side",
    )
    parser.add_argument(
        "--tuning", type=Path, metavar="FILE", help="build with the defaults that `tune` wrote"
    )
    parser.add_argument(
        "--counter", metavar="NAME", help="use this counter or fail (default: the best that works)"
    )
    parser.add_argument("--sudo", action="store_true", help="run the harness alone as root")
    parser.add_argument(
        "--coins",
        choices=("free", "shake"),
        default="free",
        help="shake also times expanding the coins from a 32-byte seed",
    )
    parser.add_argument(
        "--peers", action="store_true", help="also race other people's code; needs cargo"
    )
    parser.add_argument(
        "--label", type=options.text, metavar="MACHINE", help="name the machine (default: its CPU)"
    )
    parser.add_argument(
        "--like",
        type=Path,
        metavar="RESULTS",
        help="repeat that run and say what differs; other options here overrule its own",
    )
    parser.add_argument(
        "--trust",
        action="store_true",
        help="let --like also use the compilers, flags, hosts, sudo and sources that RESULTS names",
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where results go (default: new, under results/)"
    )
    parser.set_defaults(suite_text=None, tuning_text=None)  # of the files, once they are read


class Parser(argparse.ArgumentParser):
    """For those arguments alone."""

    def __init__(self) -> None:
        super().__init__(add_help=False)
        add(self)

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)
