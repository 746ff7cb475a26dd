"""The Toeplitz generator refuses chains that would give wrong products."""

import pytest

from codegen.recipe import RecipeError
from manifest import library
from polymul.tmvp.generate import chains, method, neon, ref, x86_wasm


@pytest.mark.parametrize(
    ("recipe", "complaint"),
    [
        ("T5.T4.K2.K2.K2.S8", "loses 6 bits of 5 spare"),
        ("T5.T3.T3.K3.S8", "whole block"),
        ("T5.T3.T3.S8", "covers 360 of 677"),
        ("T5.T3.K2.K2.S12", "needs a leaf that 8 divides"),
    ],
)
def test_bad_chains_modulo_q(recipe, complaint):
    with pytest.raises(RecipeError, match=complaint):
        neon.multiplier("a72", n=677, log_q=11, wrap=1, max_terms=1, given=recipe)


def test_bytes_lose_no_bit_of_the_result(monkeypatch):
    monkeypatch.setitem(chains.BYTES, 677, {6: ("T5.K3.K3.S16", 1)})
    with pytest.raises(RecipeError, match="loses 3 bits of 2 spare"):
        neon.byte_products("a72", 677)


@pytest.mark.parametrize(
    ("chain", "complaint"),
    [
        (("T3.K2.K2.K2.K2.S16", 3), "loses 1 bits"),
        (("K2.K2.K2.S96", 2), "side of 176"),
        (("K5.K3.K3.S16", 3), "45 summands"),
    ],
)
def test_bad_chains_modulo_3(monkeypatch, chain, complaint):
    monkeypatch.setitem(chains.TRITS, 677, chain)
    with pytest.raises(RecipeError, match=complaint):
        neon.trit_product("m1", 677)


@pytest.mark.parametrize(
    ("recipe", "complaint"),
    [
        ("T5.T4.T3.S16", "loses 7 bits of 5 spare"),
        ("T5.K2.K2.K2.S16", "covers 640 of 677"),
        ("T5.K2.K2.K2.S32", "needs a leaf of 16"),
    ],
)
def test_bad_chains_on_x86_and_wasm(recipe, complaint):
    with pytest.raises(RecipeError, match=complaint):
        x86_wasm.product((recipe, 1), n=677, bits=11, width=256)


def test_bundles_need_children_that_fill_a_vector():
    with pytest.raises(RecipeError, match="needs a side of 32 or more after its first split"):
        x86_wasm.product(("T5.T3.S8", 1), n=120, bits=11, width=512)


def test_only_avx512_has_bundles():
    with pytest.raises(RecipeError, match=r"needs a leaf of 16, to fill a vector$"):
        x86_wasm.product(("T5.K2.T3.T3.S8", 1), n=677, bits=11, width=256)


def test_bundles_are_proposed_for_ntru_and_refused_for_dot_products():
    rings, avx512 = library.load().rings, library.load().backends["avx512"]
    first = method.candidates(rings["ntru509"], avx512)[0]
    assert "four children to a vector" in method.describe(rings["ntru509"], avx512, {}, first)
    with pytest.raises(RecipeError, match="this ring has dot products"):
        method.describe(rings["saber"], avx512, {}, "T4.K2.K2.K2.S8")


def test_a_bad_chain_in_portable_c():
    with pytest.raises(RecipeError, match="loses 6 bits of 5 spare"):
        ref.multiplier(n=677, log_q=11, given="T5.T4.S36")
