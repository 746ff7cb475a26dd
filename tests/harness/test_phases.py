"""The names of the phases, and the timer that finds them on a real processor."""

import pytest

from kemrank.cli.hosts.host import Host
from kemrank.cli.measure import phases
from kemrank.cli.measure.sampling import Sampling, sample

ELF = """\
0000000000001000 T kr_workload_run
0000000000001100 t $x
0000000000001040 t sort_runs.constprop.0
                 U memcpy
0000000000001200 T kr_kyber_neon_compress
0000000000002000 B _end
"""
MACH_O = """\
0000000100001000 T _kr_workload_run
0000000100001040 t _sort_runs
0000000100001100 t ltmp0
0000000100001200 T _kr_kyber_neon_compress
0000000100002000 d _table
"""


@pytest.mark.parametrize("listing", [ELF, MACH_O])
def test_offsets_become_shares(listing):
    functions = phases.Symbols(listing).count([0x40, 0x1FF, 0x200, -(2**40), 2**40])
    shares = phases.with_phases(0.3, 0.2, functions, "encaps")
    assert (shares.inverting, shares.sampling, shares.packing) == (0, 0.2, 0.1)


@pytest.mark.parametrize(
    ("function", "operation", "phase"),
    [
        ("kr_ntru821_avx2_multiply_trits", "keygen", "inverting"),
        ("kr_ntru821_avx2_multiply_trits", "decaps", None),
        ("kr_ntru_hrss701_neon_sha3_pack_trits", "keygen", "packing"),
        ("kr_saber_ref_round_pack", "keygen", "packing"),
        ("kr_saber_ref_sample", "encaps", "sampling"),
        ("multiply_prepared.cold", "keygen", None),
        ("rounded_matrix_product", "keygen", None),
        ("kr_sntrup761_neon_sample_short", "encaps", "sampling"),
        ("cyclic_864_dot", "keygen", "inverting"),
        ("sample_r_and_hash", "encaps", None),
        ("kr_common_neon_wipe_stack", "keygen", None),
    ],
)
def test_functions_have_their_phases(function, operation, phase):
    assert phases.phase_of(function, operation) == phase


def test_the_timer_finds_ntrus_inversions(native_harness, new_run):
    sampling = Sampling("clock", processes=1, rounds=1, shares=True)
    tasks = [f"kem:ntru-hps2048509/ref/toom:{operation}" for operation in ("keygen", "decaps")]
    run = new_run(tasks, native_harness, sampling)
    sample(
        native_harness, run, sampling, lambda: None, Host().output("nm", native_harness.command[0])
    )
    keygen, decaps = run.rows
    assert keygen.shares.hashing == decaps.shares.inverting == 0
    assert keygen.shares.inverting > keygen.shares.packing
    assert keygen.coin_time and decaps.coin_time is None
