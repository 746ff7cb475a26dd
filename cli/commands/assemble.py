"""List the coprocessor's programs, or write its ROM images for an FPGA project."""

import argparse
from pathlib import Path

from kemrank.errors import unknown


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--programs",
        type=Path,
        metavar="DIR",
        help="a folder with keygen.kasm, encaps.kasm and decaps.kasm (default: ours)",
    )
    parser.add_argument("--butterflies", type=int, default=8, metavar="N", help="8 (default) or 4")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write the images here, and print no listing"
    )


def execute(args: argparse.Namespace) -> int:
    from kemrank.hardware import images
    from kemrank.hardware.interface import BUTTERFLIES
    from kemrank.reports import files

    if args.butterflies not in BUTTERFLIES:
        raise unknown("number of butterflies", str(args.butterflies), map(str, BUTTERFLIES))
    programs = images.assemble_all(args.programs or images.SOURCES)
    rom = images.link(programs)
    if args.out is None:
        print(*images.listing(programs), sep="\n")
        return 0
    for name, text in images.images(args.butterflies, rom).items():
        files.write(args.out / name, text)
        print(args.out / name)
    return 0
