"""Names a ring's recipe for `kemrank list`, and vets a user's. It builds nothing."""

from collections.abc import Mapping

from manifest.library import Backend, Ring

from . import chains, neon, ref, x86_wasm

_WIDTHS = ("avx2", "avx512", "wasm-simd")


def describe(ring: Ring, backend: Backend, options: Mapping[str, str], recipe: str) -> str:
    if backend.isa == "ref":
        return str(ref.recipe_of(ring.n, ring.log_q, recipe))
    if backend.isa == "neon":
        core = "m1" if "sha3" in backend.needs else "a72"
        plan = neon.multiplier_plan(core, ring.n, ring.log_q, recipe)
        text, depth = str(plan.recipe), plan.depth
    else:
        index = _WIDTHS.index(backend.name)
        text, depth = chains.PAIRS_MODULO_Q[ring.n][index]
        if recipe:
            text, depth = x86_wasm.chain_of(recipe, ring.n, ring.max_terms)
        x86_wasm.recipe_of(text, ring.n, ring.log_q, x86_wasm.WIDTHS[index])
    return f"{text}, in one kernel after split {depth}" if recipe else text
