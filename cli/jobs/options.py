"""Options that several commands share."""

import argparse
import math
from dataclasses import replace
from typing import TYPE_CHECKING, get_args

from kemrank.errors import UsageError

if TYPE_CHECKING:
    from kemrank.cli.platforms.base import BuildOptions

TUNING_PLATFORMS = "native, model:a72|a76|m1, ssh:HOST"
MEASURING_PLATFORMS = f"{TUNING_PLATFORMS}, wasm:node|chromium|firefox, rtl"
PLATFORM_HELP = f"{MEASURING_PLATFORMS}, qemu"


def text(argument: str) -> str:
    """The type of an argument that goes into results. A path may hold any bytes, but this not."""
    typed = argument.encode(errors="surrogateescape")
    try:
        return typed.decode()
    except UnicodeDecodeError:
        shown = typed.decode(errors="backslashreplace")
        raise argparse.ArgumentTypeError(f"'{shown}' is not UTF-8") from None


def add_selection(
    parser: argparse.ArgumentParser, default_platform: str, platforms: str = PLATFORM_HELP
) -> None:
    parser.add_argument(
        "--platform",
        action="append",
        default=[],
        metavar="P",
        help=f"{platforms}; repeatable (default: {default_platform})",
    )
    add_only(parser)
    add_compiler(parser, "the C compiler, GCC or Clang")
    add_ssh_build(parser)
    add_without(parser)


def _features(argument: str) -> list[str]:
    from kemrank.reports.results import Feature

    known = get_args(Feature)
    groups = {"all": known, "none": ()} | {name: (name,) for name in known}
    words = argument.lower().replace("_", "-").replace(",", " ").split()
    if strange := [word for word in words if word not in groups]:
        choices = ", ".join([*known, "all", "none"])
        raise argparse.ArgumentTypeError(
            f"unknown feature {strange[0]!r:.60}; choose from {choices}"
        )
    return [name for word in words for name in groups[word]]


def add_without(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--without",
        action="extend",
        type=_features,
        default=[],
        metavar="FEATURES",
        help="on x86-64, run our code as if the CPU lacked these: any of sha-ni,vaes,vbmi, or all",
    )


def add_only(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="PATTERN",
        help="keep ids that match, such as 'kyber*/neon' or family:saber; repeatable",
    )


def add_ring(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ring", type=text, help="the multipliers of your own ring, such as 'x^761-x-1 mod 4591'"
    )
    parser.add_argument(
        "--small", type=int, metavar="BOUND", help="one operand in that ring is within ±BOUND"
    )


def add_compiler(parser: argparse.ArgumentParser, which: str) -> None:
    parser.add_argument("--cc", type=text, help=which)
    parser.add_argument(
        "--cflags", type=text, default="", metavar="FLAGS", help="flags that follow -O3"
    )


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
    parser.set_defaults(cc=None, cflags="", without=[])


def add_threshold(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "--threshold", default="5", metavar="PERCENT", help=f"{meaning} (default: %(default)s)"
    )


def threshold(args: argparse.Namespace) -> float:
    """As a fraction."""
    try:
        value = float(args.threshold.removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise UsageError(f"--threshold takes a percentage of 0 or more, not {args.threshold!r}")
    return value / 100


def build_options(args: argparse.Namespace) -> "BuildOptions":
    from kemrank.cli.platforms.base import BuildOptions

    return BuildOptions(args.cc, args.cflags, args.ssh_build, without=tuple(args.without))


def ring_and_build(args: argparse.Namespace, platforms: list[str]) -> tuple[str, "BuildOptions"]:
    """The name of the user's ring, or "", and the options that build its multipliers too."""
    from kemrank.cli.platforms import registry
    from kemrank.cli.selection import rings

    if ring := rings.name_of(args):
        registry.expect(platforms, lambda kind: kind.follows_recipes, "takes no ring")
    return ring, replace(build_options(args), recipes=rings.words(ring))
