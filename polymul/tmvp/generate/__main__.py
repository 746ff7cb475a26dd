"""Writes the header that specialises one C source to one ring."""

import argparse
import gc
import sys
from collections.abc import Callable
from pathlib import Path

from codegen.recipe import RecipeError

from . import neon, ref, x86_wasm


def for_both_cores(write: Callable[..., list[str]], *shape: int) -> list[str]:
    m1, a72 = write("m1", *shape), write("a72", *shape)
    return ["#ifdef __ARM_FEATURE_SHA3", *m1, "#else", *a72, "#endif\n"]


def main() -> None:
    gc.disable()  # it would only walk the growing graphs, again and again
    parser = argparse.ArgumentParser(prog="polymul.tmvp.generate", description=__doc__)
    parser.add_argument("output", type=Path, help="a file named RING-KIND.h")
    for field in ("n", "log_q", "wrap", "max_terms"):
        parser.add_argument(field, type=int)
    args = parser.parse_args()
    n, log_q = args.n, args.log_q

    writers: dict[str, Callable[[], list[str]]] = {
        "ref": lambda: ref.multiplier(n, log_q),
        "neon": lambda: for_both_cores(neon.multiplier, n, log_q, args.wrap, args.max_terms),
        "leaves": lambda: for_both_cores(neon.leaves),
        "bytes": lambda: for_both_cores(neon.byte_products, n),
        "trits": lambda: for_both_cores(neon.trit_product, n),
        "x86_wasm": lambda: x86_wasm.multiplier(n, log_q),
        "pairs_bytes": lambda: x86_wasm.byte_product(n),
        "pairs_trits": lambda: x86_wasm.trit_product(n),
    }
    kind = args.output.stem.rpartition("-")[2]
    if kind not in writers:
        parser.error(f"KIND must be one of {', '.join(writers)}")
    try:
        parts = writers[kind]()
    except RecipeError as error:
        sys.exit(f"tmvp, {args.output.stem}: {error}")
    banner = "/* Written by polymul/tmvp/generate. */"
    args.output.write_text("\n".join([banner, *parts]), encoding="utf-8")


if __name__ == "__main__":
    main()
