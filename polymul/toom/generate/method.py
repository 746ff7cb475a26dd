"""Describes and vets a recipe, and proposes others. It builds nothing."""

from collections.abc import Mapping

from codegen import search
from manifest import library

from .chains import BASE, BASES, Ring, chain_of
from .steps import SPLITS


def _shape(ring: library.Ring) -> Ring:
    return Ring(ring.name, ring.n, ring.padded, ring.q, ring.wrap, ring.max_terms, ring.max_small)


def _target(backend: library.Backend) -> str:
    core = "m1" if "sha3" in backend.needs else "a72"
    return {"ref": "ref", "neon": core}.get(backend.isa, "x86_wasm")


def describe(
    ring: library.Ring, backend: library.Backend, options: Mapping[str, str], recipe: str
) -> str:
    chain = chain_of(_shape(ring), _target(backend), recipe)
    return f"{chain.method}, transposed after split {len(chain.outer)}"


def candidates(ring: library.Ring, backend: library.Backend) -> list[str]:
    """They all end in the batched product that suits the core."""
    shape, bases = _shape(ring), BASES.get(_target(backend))
    tail = bases[shape.arithmetic] if bases else f"S{BASE}"
    # Modulo an odd q no bit is lost, and the generator checks the bounds.
    return search.cheapest(shape.padded, 16 - ring.log_q, SPLITS.values(), [tail])
