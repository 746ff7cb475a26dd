"""Writes a header that specialises the sort or the division steps to one ring."""

import argparse
from pathlib import Path

from manifest import library

from . import divsteps, modulus, sort


def main() -> None:
    parser = argparse.ArgumentParser(prog="schemes.ternary.generate", description=__doc__)
    parser.add_argument("output", type=Path, help="a file named RING-KIND.h")
    output = parser.parse_args().output
    name, _, kind = output.stem.partition("-")
    ring = library.load().rings[name]
    terms = modulus.of(ring)
    writers = {
        "divsteps": lambda: divsteps.header(len(terms) - 1),
        "modulus": lambda: modulus.header(terms),
        "sort": lambda: sort.header(ring.n),
    }
    if kind not in writers:
        parser.error(f"KIND must be one of {', '.join(writers)}")
    lines = ["/* Written by schemes/ternary/generate. */", *writers[kind](), ""]
    output.write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
