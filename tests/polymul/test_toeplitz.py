"""The Toeplitz generator refuses chains that would give wrong products."""

import importlib
from pathlib import Path

import pytest


@pytest.fixture
def headers(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "polymul/tmvp")
    return importlib.import_module("toeplitz.headers")


@pytest.mark.parametrize(
    ("chain", "complaint"),
    [("T5 | T4 K2 K2 K2", "loses 6 bits, but n = 677 has 5"), ("T5 K2 K2 | T3 K2", "whole block")],
)
def test_bad_chains_modulo_q(headers, monkeypatch, chain, complaint):
    monkeypatch.setitem(headers.chains.MODULO_Q, 677, headers.chains.Chains(chain, chain))
    with pytest.raises(ValueError, match=complaint):
        headers.multiplier("a72", n=677, log_q=11, wrap=1, max_terms=1)


def test_bytes_lose_no_bit_of_the_result(headers, monkeypatch):
    monkeypatch.setitem(headers.chains.BYTES, 677, {6: "T5 | K3 K3"})
    with pytest.raises(ValueError, match="loses 3 bits, but n = 677 has 2"):
        headers.byte_products("a72", 677)


@pytest.mark.parametrize(
    ("chain", "complaint"),
    [("T3 K2 K2 | K2 K2", "loses 1 bits"), ("K2 K2 | K2", "side of 192"), ("K5 K3 K3 |", "45 sum")],
)
def test_bad_chains_modulo_3(headers, monkeypatch, chain, complaint):
    monkeypatch.setitem(headers.chains.TRITS, 677, chain)
    with pytest.raises(ValueError, match=complaint):
        headers.trit_product("m1", 677)


@pytest.mark.parametrize(
    ("chain", "complaint"),
    [("T5 | T4 T3", "loses 7 bits, but n = 677 has 5"), ("T5 | K2 K2 K2", "too small")],
)
def test_bad_chains_on_x86_and_wasm(headers, monkeypatch, chain, complaint):
    pairs = importlib.import_module("toeplitz.pairs")
    monkeypatch.setitem(pairs.pairs_chains.MODULO_Q, 677, (chain,) * 3)
    with pytest.raises(ValueError, match=complaint):
        pairs.multiplier(n=677, log_q=11)
