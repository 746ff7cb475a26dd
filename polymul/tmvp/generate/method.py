"""Names a ring's recipe for `kemrank list`, which builds nothing."""

from collections.abc import Mapping

from manifest.library import Backend, Ring

from . import chains

_WIDTHS = ("avx2", "avx512", "wasm-simd")


def describe(ring: Ring, backend: Backend, options: Mapping[str, str]) -> str:
    if backend.isa == "ref":
        return chains.REF[ring.n]
    if backend.isa == "neon":
        return chains.MODULO_Q[ring.n]["m1" if "sha3" in backend.needs else "a72"][0]
    return chains.PAIRS_MODULO_Q[ring.n][_WIDTHS.index(backend.name)][0]
