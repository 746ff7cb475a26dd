"""The cycles are few, and tell nothing of the secrets. A simulation gives them exactly."""

import random

import pytest

from kemrank.hardware import driver
from kemrank.hardware.interface import SETS

LIMITS = {
    "kyber512": (3000, 4500, 6000),
    "kyber768": (5000, 6500, 8500),
    "kyber1024": (7500, 9000, 11500),
}


def timings(circuit, name, operation, calls):
    """The distinct cycle counts, with those of each unit, and the number of distinct outputs."""
    with circuit.power_on() as bus:
        outcomes = [driver.perform(bus, name, operation, *inputs) for inputs in calls]
    assert not any(outcome.refused for outcome in outcomes)
    assert len({str(outcome.outputs) for outcome in outcomes}) == len(calls)
    return {(outcome.cycles, *outcome.busy.values()) for outcome in outcomes}


def encaps_calls(case):
    return [(case["pk"], coins) for coins in (bytes(32), b"\xff" * 32, bytes(range(32)))]


@pytest.mark.parametrize("backend", ["rtl-x8", pytest.param("rtl-x4", marks=pytest.mark.long)])
@pytest.mark.parametrize("name", SETS)
def test_one_public_key_has_one_cycle_count(rtl, known, name, backend):
    case, rng, secret = known(name), random.Random(name), 384 * SETS[name].k
    ct, sk = case["ct"], case["sk"]
    decaps_calls = [
        (ct, sk),
        (bytes([ct[0] ^ 1]) + ct[1:], sk),
        (ct[:-1] + bytes([ct[-1] ^ 128]), sk),
        (rng.randbytes(len(ct)), sk),
        (ct, bytes(secret) + sk[secret:-32] + rng.randbytes(32)),
        (ct, rng.randbytes(secret) + sk[secret:-32] + rng.randbytes(32)),
    ]
    assert len(timings(rtl.circuits[backend], name, "encaps", encaps_calls(case))) == 1
    assert len(timings(rtl.circuits[backend], name, "decaps", decaps_calls)) == 1


def test_key_generation_depends_on_the_matrix_alone(edited, with_programs):
    """One seed gives both the matrix and the noise, so the noise is given a seed of its own."""
    circuit = with_programs(edited("keygen.kasm", "sigma = seeds[32:]", "sigma = coins[32:]"))
    calls = [(bytes(32) + bytes([seed]) * 32,) for seed in range(3)]
    for name in LIMITS:
        assert len(timings(circuit, name, "keygen", calls)) == 1


def test_a_planted_leak_shows(edited, with_programs, known):
    circuit = with_programs(edited("encrypt.kasm", "shake128, rho", "shake128, r"))
    assert len(timings(circuit, "kyber512", "encaps", encaps_calls(known("kyber512")))) > 1


@pytest.mark.parametrize("backend", ["rtl-x8", "rtl-x4"])
@pytest.mark.parametrize("name", LIMITS)
def test_the_cycles_are_within_their_limits(rtl, known, name, backend):
    case = known(name)
    calls = {
        "keygen": (case["keygen_coins"],),
        "encaps": (case["pk"], case["encaps_coins"]),
        "decaps": (case["ct"], case["sk"]),
    }
    for (operation, inputs), limit in zip(calls.items(), LIMITS[name], strict=True):
        ((cycles, *_),) = timings(rtl.circuits[backend], name, operation, [inputs])
        assert cycles <= limit
