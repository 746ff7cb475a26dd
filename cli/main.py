"""Parses the command line, and turns errors into exit statuses."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from kemrank import __version__
from kemrank.errors import UsageError

COMMANDS = ("run", "check", "list", "report", "compare", "doctor", "calibrate", "synth", "assemble")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def _parser() -> Parser:
    parser = Parser(prog="kemrank", description="Checks, times and ranks Kyber, Saber and NTRU.")
    parser.add_argument("--version", action="version", version=f"kemrank {__version__}")
    commands = parser.add_subparsers(metavar="{" + ",".join(COMMANDS) + "}", required=True)
    for name in COMMANDS:
        module = import_module(f"kemrank.cli.commands.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser


def _join_flags(argv: Sequence[str]) -> list[str]:
    """argparse would take the value in `--cflags -O2` for an option."""
    words = iter(argv)
    return [f"{word}={next(words, '')}" if word == "--cflags" else word for word in words]


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(100_000)  # The default spends a tenth of a short command in the collector.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        args = _parser().parse_args(_join_flags(sys.argv[1:] if argv is None else argv))
        status = int(args.execute(args))
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (UsageError, OSError, UnicodeError) as error:
        print(f"kemrank: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("kemrank: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
