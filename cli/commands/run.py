"""Build, check, time and rank."""

import argparse

from kemrank.cli.jobs import run_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    run_options.add(parser)


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli.jobs.runner import run

    return run(args)
