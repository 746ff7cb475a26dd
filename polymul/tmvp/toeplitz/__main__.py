"""Writes the header that specialises one C source to one ring."""

import argparse
from collections.abc import Callable
from pathlib import Path

from toeplitz import headers, pairs
from toeplitz.tables import ref_header


def for_both_cores(write: Callable[..., list[str]], *shape: int) -> list[str]:
    m1, a72 = write("m1", *shape), write("a72", *shape)
    return ["#ifdef __ARM_FEATURE_SHA3", *m1, "#else", *a72, "#endif\n"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="toeplitz", description=__doc__)
    parser.add_argument("output", type=Path, help="a file named RING-KIND.h")
    for field in ("n", "log_q", "wrap", "max_terms"):
        parser.add_argument(field, type=int)
    args = parser.parse_args()

    match args.output.stem.rpartition("-")[2]:
        case "ref":
            parts = [ref_header(headers.multiplier_plan("a72", args.n, args.log_q))]
        case "neon":
            parts = for_both_cores(
                headers.multiplier, args.n, args.log_q, args.wrap, args.max_terms
            )
        case "leaves":
            parts = for_both_cores(headers.leaves)
        case "bytes":
            parts = for_both_cores(headers.byte_products, args.n)
        case "trits":
            parts = for_both_cores(headers.trit_product, args.n)
        case "pairs":
            parts = pairs.multiplier(args.n, args.log_q)
        case "pairs_bytes":
            parts = pairs.byte_product(args.n)
        case "pairs_trits":
            parts = pairs.trit_product(args.n)
        case _:
            parser.error(
                "KIND must be ref, neon, leaves, bytes, trits, pairs, pairs_bytes or pairs_trits"
            )
    banner = "/* Written by polymul/tmvp/toeplitz. */"
    args.output.write_text("\n".join([banner, *parts]), encoding="utf-8")


if __name__ == "__main__":
    main()
