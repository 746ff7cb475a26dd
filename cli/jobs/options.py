"""Options that several commands share."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kemrank.cli.platforms.base import BuildOptions

PLATFORM_HELP = "native, model:a72|a76|m1, qemu, ssh:HOST, wasm:node|chromium|firefox, or rtl"


def add_selection(parser: argparse.ArgumentParser, default_platform: str) -> None:
    parser.add_argument(
        "--platform",
        action="append",
        default=[],
        metavar="P",
        help=f"{PLATFORM_HELP}; repeatable (default: {default_platform})",
    )
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="PATTERN",
        help="keep ids that match, such as 'kyber*/neon' or family:saber; repeatable",
    )
    parser.add_argument("--cc", help="the C compiler, GCC or Clang")
    parser.add_argument("--cflags", default="", metavar="FLAGS", help="flags that follow -O3")
    add_ssh_build(parser)


def add_ssh_build(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ssh-build",
        choices=("auto", "board", "here"),
        default="auto",
        help="where to build for ssh:HOST (default: here if there is a cross compiler for it)",
    )


def add_one_platform(parser: argparse.ArgumentParser, choices: str) -> None:
    parser.add_argument(
        "--platform", default="native", metavar="P", help=f"{choices} (default: native)"
    )
    add_ssh_build(parser)
    parser.set_defaults(cc=None, cflags="")


def build_options(args: argparse.Namespace) -> "BuildOptions":
    from kemrank.cli.platforms.base import BuildOptions

    return BuildOptions(args.cc, args.cflags, args.ssh_build)
