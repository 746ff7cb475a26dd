"""Writes a header that specialises one of NTRU's sources to one ring."""

import argparse
from pathlib import Path

from . import conjugates, divsteps, phi, sort

WRITERS = {
    "conjugates": conjugates.header,
    "divsteps": divsteps.header,
    "phi": phi.header,
    "sort": sort.header,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="schemes.ntru.generate", description=__doc__)
    parser.add_argument("output", type=Path, help="a file named RING-KIND.h")
    parser.add_argument("n", type=int)
    args = parser.parse_args()
    kind = args.output.stem.rpartition("-")[2]
    if kind not in WRITERS:
        parser.error(f"KIND must be one of {', '.join(WRITERS)}")
    lines = ["/* Written by schemes/ntru/generate. */", *WRITERS[kind](args.n), ""]
    args.output.write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
