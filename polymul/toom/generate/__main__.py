"""The command that Meson runs for each ring and target."""

import argparse
import gc
import sys
from dataclasses import fields
from pathlib import Path

from codegen.recipe import RecipeError, points

from . import neon, ref, x86_wasm
from .chains import TARGETS, Ring, chain_of


def header(ring: Ring, target: str, recipe: str) -> str:
    banner = f"/* Written by polymul/toom/generate for the ring {ring.name} and {target}. */"
    if target == "blocks":
        m1, a72 = (neon.blocks(ring, core) for core in ("m1", "a72"))
        return "\n".join([banner, "#if KR_FOR_M1", *m1, "#else", *a72, "#endif\n"])
    chain = chain_of(ring, target, recipe)
    defines = {
        "METHOD": f'"{chain.method}"',
        "LENGTH": chain.length,
        "OUTER_SPLITS": len(chain.outer),
        "BASE_SPLITS": len(chain.base),
        "PRODUCTS": points(chain.outer),
        "PART": chain.part,
        "STRIDED": int(chain.strided),
    }
    lines = [banner, *(f"#define TOOM_{name} {value}" for name, value in defines.items())]
    if target == "ref":
        body = ref.header(ring, chain)
    elif target == "x86_wasm":
        body = x86_wasm.header(ring, chain)
    else:
        body = neon.header(ring, chain, target)
    return "\n".join([*lines, "", *body, ""])


def main() -> None:
    gc.disable()  # it would only walk the growing graphs, again and again
    parser = argparse.ArgumentParser(prog="polymul.toom.generate", description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("target", choices=(*TARGETS, "blocks"))
    parser.add_argument("name", help="the ring's name")
    numbers = [field.name for field in fields(Ring)[1:]]
    for name in numbers:
        parser.add_argument(name, type=int)
    parser.add_argument("recipe", nargs="?", default="", help="for every target but `blocks`")
    args = parser.parse_args()
    try:
        ring = Ring(args.name, *(getattr(args, name) for name in numbers))
        text = header(ring, args.target, args.recipe)
    except RecipeError as error:
        sys.exit(f"toom, ring {args.name}: {error}")
    args.output.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
