"""Describes and vets a recipe, and proposes others. It builds nothing."""

from collections.abc import Mapping

from codegen import search
from codegen.recipe import RecipeError
from codegen.splits import SPLITS
from manifest.library import Backend, Ring

from . import bundles, neon, ref, x86_wasm

_WIDTHS = ("avx2", "avx512", "wasm-simd")
# Portable C stops at a larger leaf: below it, table-driven additions cost more than they save.
_LEAVES = {"ref": (32, 48, 64), "avx2": (16,), "avx512": (32,)}


def describe(ring: Ring, backend: Backend, options: Mapping[str, str], recipe: str) -> str:
    if not recipe:
        raise RecipeError("it needs a recipe")
    if backend.isa == "ref":
        return str(ref.recipe_of(ring.n, ring.log_q, recipe))
    if backend.isa == "neon":
        core = "m1" if "sha3" in backend.needs else "a72"
        plan = neon.multiplier_plan(core, ring.n, ring.log_q, recipe)
        text, depth = str(plan.recipe), plan.depth
    else:
        index = _WIDTHS.index(backend.name)
        text, depth = x86_wasm.chain_of(recipe, ring.n, ring.max_terms)
        parsed = x86_wasm.recipe_of(text, ring.n, ring.log_q, x86_wasm.WIDTHS[index])
        if x86_wasm.in_bundles(parsed, x86_wasm.WIDTHS[index]):
            if ring.max_terms > 1:
                raise RecipeError(f"{text} needs a leaf of 32, since this ring has dot products")
            depth = len(bundles.plan_of(parsed).outer)
            return f"{text}, with four children to a vector after split {depth}"
    return f"{text}, in one kernel after split {depth}"


def candidates(ring: Ring, backend: Backend) -> list[str]:
    if backend.name == "avx512" and ring.max_terms == 1:
        return bundles.cheapest(ring.n, 16 - ring.log_q)
    tails = [f"S{leaf}" for leaf in _LEAVES.get(backend.name, (8,))]
    return search.cheapest(ring.n, 16 - ring.log_q, SPLITS.values(), tails)
