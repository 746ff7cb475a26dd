"""The arguments of `run`. Results record each of them, and `--like` repeats it: see request.py."""

import argparse
from pathlib import Path
from typing import Any, NoReturn

from kemrank.cli.jobs import options
from kemrank.cli.peers import names
from kemrank.cli.selection.suites import SUITES
from kemrank.errors import UsageError, unknown
from kemrank.reports.results import PEER_PREFIX


def is_suite_file(name: str) -> bool:
    return name not in SUITES and (name.lower().endswith(".toml") or Path(name).is_file())


def _take_suite(parser: argparse.ArgumentParser, args: argparse.Namespace, name: str) -> None:
    if args.suite is not parser.get_default("suite"):
        parser.error(f"give one suite, not both {args.suite} and {name}")
    args.suite = name


class _Suite(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, args: argparse.Namespace, value: Any, _: Any = None
    ) -> None:
        if value is self.default:  # It was left out, or --peers has taken it.
            return
        if args.peers and value in names.ALL and not is_suite_file(value):
            parser.error(f"join the peers with commas: --peers {','.join([*args.peers, value])}")
        _take_suite(parser, args, value)


class _Peers(argparse.Action):
    """Gathers the names; none means all. The word after a bare --peers may be the suite."""

    def __call__(
        self, parser: argparse.ArgumentParser, args: argparse.Namespace, value: Any, _: Any = None
    ) -> None:
        args.peers = args.peers or []
        if value is None:
            return
        words = value.replace(",", " ").split() or [value]
        given = [word.lower().removeprefix(PEER_PREFIX) for word in words]
        if not (strange := [name for name in given if name not in names.ALL]):
            args.peers = list(dict.fromkeys([*args.peers, *given]))
        elif value in SUITES or is_suite_file(value):
            _take_suite(parser, args, value)
        elif len(given) > 1:
            raise unknown("peer", strange[0], names.ALL)
        else:
            raise unknown("peer or suite", value, [*names.ALL, *SUITES, "or a TOML file"])


def add(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "suite",
        action=_Suite,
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
        "--peers",
        action=_Peers,
        nargs="?",
        metavar="NAME,...",
        help=f"also race other people's code: all of it, or some of {', '.join(names.CRATES)}, "
        f"which need cargo, and on Wasm {', '.join(names.NPM)}",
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
