"""What a host sees of the coprocessor: its sets, program numbers, registers and data RAM."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag

from kemrank.reports.results import KEM_OPERATIONS

BUTTERFLIES = (8, 4)
"""The configurations, fastest first."""

POLYNOMIAL_BYTES = 384
SEED_BYTES = 32


def backend(butterflies: int) -> str:
    return f"rtl-x{butterflies}"


@dataclass(frozen=True)
class Parameters:
    k: int
    eta1: int
    du: int
    dv: int
    fips: bool
    """ML-KEM, rather than round 3."""

    @property
    def pk_bytes(self) -> int:
        return POLYNOMIAL_BYTES * self.k + SEED_BYTES

    @property
    def sk_bytes(self) -> int:
        return POLYNOMIAL_BYTES * self.k + self.pk_bytes + 2 * SEED_BYTES

    @property
    def ct_bytes(self) -> int:
        return 32 * (self.k * self.du + self.dv)


SETS = {
    f"{prefix}{256 * row[0]}": Parameters(*row, fips)
    for prefix, fips in (("kyber", False), ("ml-kem-", True))
    for row in ((2, 3, 10, 4), (3, 2, 10, 4), (4, 2, 11, 5))
}
PROGRAMS = [(name, operation) for name in SETS for operation in KEM_OPERATIONS]
"""By the number that starts each."""


class Register(IntEnum):
    ID = 0x00
    START = 0x04
    STATUS = 0x08
    CYCLES = 0x0C
    """A counter for each unit follows it."""


class Status(IntFlag):
    BUSY = 1
    DONE = 2
    REFUSED = 4
    ILLEGAL = 8


MOST_CYCLES = 0xFFFF
"""A program that takes so long is stopped as illegal."""

RAM = 0x2000
RAM_BYTES = 0x2000
COINS, SS, CT, SK, PK, SCRATCH = 0x0000, 0x0040, 0x0060, 0x0680, 0x1300, 0x1920
"""Offsets into the data RAM. The ciphertext follows the secret, so one window covers both."""
