"""Writes one multiplier's C source."""

import argparse
import sys
from pathlib import Path

from manifest import library, ring

from . import method


def main() -> None:
    parser = argparse.ArgumentParser(prog="polymul.general.generate", description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("strategy", choices=("ntt", "toom", "tmvp", "schoolbook"))
    parser.add_argument("ring", help="a scheme's, by its name, or any other")
    parser.add_argument("backend", choices=library.load().backends)
    parser.add_argument("recipe", nargs="?", default="")
    args = parser.parse_args()
    try:
        wanted = library.load().rings.get(args.ring) or ring.parse(args.ring)
        backend = library.load().backends[args.backend]
        text = method.text(args.strategy, wanted, backend, args.recipe)
    except ValueError as error:
        sys.exit(f"{args.strategy}, ring {args.ring}: {error}")
    args.output.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
