"""Parses the command line, and runs the command."""

import argparse
import gc
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import NoReturn

from kemrank import __version__
from kemrank.cli.commands import examples
from kemrank.cli.setup import program
from kemrank.errors import UsageError

COMMANDS = (
    *("run", "check", "list", "report", "compare", "history", "profile", "tune"),
    *("doctor", "calibrate", "synth", "assemble"),
)


class Parser(argparse.ArgumentParser):
    epilogue: Callable[[], str] | None = None
    """Ends the help. It is made only when that is asked for."""

    def format_help(self) -> str:
        return super().format_help() + (f"\n{self.epilogue()}\n" if self.epilogue else "")

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")

    def execute(self, argv: Sequence[str] | None) -> int:
        """Runs the `execute` that the arguments choose, and gives the exit status."""

        def work() -> int:
            typed = _join_flags(sys.argv[1:] if argv is None else argv)
            args = self.parse_args(typed, argparse.Namespace(typed=typed))
            return int(args.execute(args) or 0)

        return program.status_of(work)


def _parser() -> Parser:
    parser = Parser(prog="kemrank", description="Checks, times and ranks Kyber, Saber and NTRU.")
    parser.add_argument("--version", action="version", version=f"kemrank {__version__}")
    parser.epilogue = partial(examples.epilogue, "")
    commands = parser.add_subparsers(metavar="{" + ",".join(COMMANDS) + "}", required=True)
    for name in COMMANDS:
        module = import_module(f"kemrank.cli.commands.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.epilogue = partial(examples.epilogue, name)
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser


def _join_flags(argv: Sequence[str]) -> list[str]:
    """argparse would take the value in `--cflags -O2` for an option."""
    words = iter(argv)
    return [f"{word}={next(words, '')}" if word == "--cflags" else word for word in words]


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(100_000)  # The default spends a tenth of a short command in the collector.
    return _parser().execute(argv)
