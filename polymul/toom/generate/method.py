"""Names a ring's recipe for `kemrank list`, which builds nothing."""

from collections.abc import Mapping
from math import ceil

from manifest import library

from .chains import Ring, chain_of


def describe(
    ring: library.Ring, backend: library.Backend, options: Mapping[str, str], recipe: str
) -> str:
    core = "m1" if "sha3" in backend.needs else "a72"
    target = {"ref": "ref", "neon": core}.get(backend.isa, "x86_wasm")
    padded = ceil(ring.n / 32) * 32
    shape = Ring(ring.name, ring.n, padded, ring.q, ring.wrap, ring.max_terms, ring.max_small)
    chain = chain_of(shape, target, options.get("toom_base", "karatsuba"), recipe)
    return f"{chain.method}, transposed after split {len(chain.outer)}" if recipe else chain.method
