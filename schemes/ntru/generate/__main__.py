"""Writes the header that specialises NTRU's inversion modulo 2 to one ring."""

import argparse
from pathlib import Path

from . import conjugates


def main() -> None:
    parser = argparse.ArgumentParser(prog="schemes.ntru.generate", description=__doc__)
    parser.add_argument("output", type=Path, help="a file named RING-conjugates.h")
    parser.add_argument("n", type=int)
    args = parser.parse_args()
    lines = ["/* Written by schemes/ntru/generate. */", *conjugates.header(args.n), ""]
    args.output.write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
