"""Build, check, time and rank."""

import argparse

from kemrank.cli.jobs import run_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    run_options.add(parser)


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli.jobs import like, runner
    from kemrank.errors import UsageError

    if args.trust and not args.like:
        raise UsageError("--trust has no effect without --like")
    return like.repeat(args) if args.like else runner.run(args)
