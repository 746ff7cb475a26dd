"""What a run was asked to do, as its results record it. It follows the parser, and so has every
option that `run` has."""

import argparse
import os
from pathlib import Path

from kemrank.cli.builds.builder import VARIABLE
from kemrank.cli.jobs import run_options
from kemrank.cli.selection import toml_file
from kemrank.errors import UsageError
from kemrank.reports.results import Request

SUITE = "suite"
UNRECORDED = ("out", "like", "trust")
"""These say nothing of what is measured."""


def defaults() -> dict[str, object]:
    """The arguments of a bare `run`."""
    return vars(run_options.Parser().parse_args([]))


def actions() -> dict[str, argparse.Action]:
    """The arguments of `run`, by their names without dashes."""
    found = run_options.Parser()._actions
    return {(each.option_strings or [each.dest])[-1].lstrip("-"): each for each in found}


def _printable(value: object) -> str:
    return os.fsencode(str(value)).decode(errors="replace")


def _text(path: Path) -> str:
    try:
        return toml_file.text_of(path)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def read_files(args: argparse.Namespace) -> None:
    """Reads the suite and the tuning once, so that the run follows the text that it records."""
    if args.suite_text is None and run_options.is_suite_file(args.suite):
        args.suite_text = _text(Path(args.suite))
    if args.tuning_text is None and args.tuning:
        args.tuning_text = _text(args.tuning)


def of(args: argparse.Namespace) -> Request:
    options: dict[str, list[str]] = {}
    for name, action in actions().items():
        value = getattr(args, action.dest)
        if name not in UNRECORDED and (value != action.default or name == SUITE):
            values = [] if action.nargs == 0 else value if isinstance(value, list) else [value]
            options[name] = list(map(_printable, values))
    return Request(
        command=["kemrank", *map(_printable, args.typed)],
        options=options,
        suite_text=args.suite_text,
        tuning_text=args.tuning_text,
        meson_options=_printable(os.environ.get(VARIABLE, "")),
    )
