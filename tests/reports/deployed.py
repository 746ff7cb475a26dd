"""Made-up results of the suite `deploy`, whose roles rank the sets in different orders."""

from synthetic import SETS, noisy, results, row, run

from kemrank.reports.results import KEM_OPERATIONS, PREPARED_OPERATIONS, Peer, SetInfo

LIBRARY = Peer(version="a library 1.0", flags="-O3", binary_sha256="0")
TIMES = {  # keygen, encaps, decaps; then prepare-pk, prepare-sk, and the prepared calls
    "x25519/peer-aws-lc/own": (10, 40, 30),
    "ml-kem-768/neon/ntt": (8, 10, 12, 5, 6, 4, 9),
    "saber/neon/toom": (12, 14, 16, 7, 8, 6, 7),
    "saber/neon/ntt": (9, 30, 30),
    "saber/ref/toom": (1, 1, 1),
    "ntru-hps4096821/neon/tmvp": (200, 5, 20, 1, 2, 5, 18),
    "x25519-ml-kem-768/neon/ntt": (18, 50, 42, 5, 6, 44, 39),
    "ml-kem-512/neon/ntt": (5, 6, 7, 3, 3, 2, 5),
}
"""In thousands."""


def _info(family, level, pk, ct):
    sizes = {"sk_bytes": 32, "keygen_coin_bytes": 32, "encaps_coin_bytes": 32}
    return SetInfo(
        family=family, level=level, pk_bytes=pk, ct_bytes=ct, submitted_multiplier="", **sizes
    )


INFOS = SETS | {
    "x25519": _info("x25519", 0, 32, 32),
    "ml-kem-768": _info("kyber", 3, 1184, 1088),
    "x25519-ml-kem-768": _info("hybrid", 3, 1216, 1120),
}


def rows(measured=False):
    return [
        row(
            name,
            noisy(1000 * time, noise=0) if measured else 1000 * time,
            operation,
            peer=LIBRARY if name.startswith("x25519") else None,
        )
        for name, times in TIMES.items()
        for operation, time in zip(KEM_OPERATIONS + PREPARED_OPERATIONS, times, strict=False)
    ]


def deployed(*runs):
    """By default, a run in nanoseconds and a model's."""
    usual = (run(rows(measured=True), "measured", unit="ns"), run(rows()))
    return results(*(runs or usual), sets=INFOS, suite="deploy")
