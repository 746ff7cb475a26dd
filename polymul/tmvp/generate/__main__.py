"""Writes the header that specialises one C source to one ring."""

import argparse
import gc
import sys
from collections.abc import Callable
from pathlib import Path

from codegen.recipe import RecipeError

from . import neon, ref, x86_wasm


def main() -> None:
    gc.disable()  # it would only walk the growing graphs, again and again
    parser = argparse.ArgumentParser(prog="polymul.tmvp.generate", description=__doc__)
    parser.add_argument("output", type=Path, help="a file named RING-KIND[-CORE].h")
    for field in ("n", "log_q", "wrap", "max_terms"):
        parser.add_argument(field, type=int)
    parser.add_argument("recipe", nargs="?", default="", help="of a multiplier modulo q")
    args = parser.parse_args()
    n, log_q, recipe = args.n, args.log_q, args.recipe
    kind, _, core = args.output.stem.partition("-")[2].partition("-")

    writers: dict[str, Callable[[], list[str]]] = {
        "ref": lambda: ref.multiplier(n, log_q, recipe),
        "neon": lambda: neon.multiplier(core, n, log_q, args.wrap, args.max_terms, recipe),
        "leaves": lambda: neon.leaves(core),
        "bytes": lambda: neon.byte_products(core, n),
        "trits": lambda: neon.trit_product(core, n),
        "x86_wasm": lambda: x86_wasm.multiplier(n, log_q, args.max_terms, recipe),
        "avx512": lambda: x86_wasm.multiplier(n, log_q, args.max_terms, recipe, width=512),
        "pairs_bytes": lambda: x86_wasm.byte_product(n),
        "pairs_trits": lambda: x86_wasm.trit_product(n, args.wrap),
    }
    if kind not in writers:
        parser.error(f"KIND must be one of {', '.join(writers)}")
    try:
        parts = writers[kind]()
    except RecipeError as error:
        sys.exit(f"tmvp, {args.output.stem}: {error}")
    banner = "/* Written by polymul/tmvp/generate. */"
    args.output.write_text("\n".join([banner, *parts, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
