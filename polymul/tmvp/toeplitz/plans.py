"""A plan is the chain of splits for one product on one core."""

from dataclasses import dataclass
from math import ceil, prod

from toeplitz.cores import CORES
from toeplitz.formats import Format
from toeplitz.graph import VECTOR_BYTES
from toeplitz.schedule import Tuning
from toeplitz.splits import SPLITS, Split

ALIGNMENT = 64  # KR_ALIGNMENT


@dataclass(frozen=True)
class Plan:
    n: int  # the least side that will do
    format: Format
    tuning: Tuning
    outer: tuple[Split, ...]  # passes over memory, which prepare the operands and finish the result
    inner: tuple[Split, ...]  # within the kernel that multiplies one child of the outer splits

    def __post_init__(self) -> None:
        lost, spare = (
            sum(split.lost_bits for split in self.outer + self.inner),
            self.format.spare_bits,
        )
        if lost > spare:
            raise ValueError(f"{self.method} loses {lost} bits, but n = {self.n} has {spare}")

    @property
    def ways(self) -> int:
        return prod(split.ways for split in self.outer)

    @property
    def children(self) -> int:
        return prod(len(split.forms) for split in self.outer)

    @property
    def leaf(self) -> int:
        """The side of the matrices that are multiplied directly."""
        ways = prod(split.ways for split in self.outer + self.inner)
        return ceil(self.n / (ways * self.format.lanes)) * self.format.lanes

    @property
    def block(self) -> int:
        """The side of a child."""
        return self.leaf * prod(split.ways for split in self.inner)

    @property
    def block_bytes(self) -> int:
        return self.block * self.format.bits // 8

    @property
    def product_bytes(self) -> int:
        return self.block_bytes + self.format.carries * VECTOR_BYTES

    @property
    def lhs_bytes(self) -> int:
        return ceil(self.children * self.block_bytes / ALIGNMENT) * ALIGNMENT

    @property
    def rhs_bytes(self) -> int:
        return ceil(2 * self.children * self.block_bytes / ALIGNMENT) * ALIGNMENT

    @property
    def method(self) -> str:
        names = [split.name for split in self.outer + self.inner]
        return "·".join([*names, f"{self.leaf}×{self.leaf}"])


def parse_plan(chain: str, n: int, form: Format, core: str) -> Plan:
    outer, inner = (tuple(SPLITS[name] for name in part.split()) for part in chain.split("|"))
    return Plan(n, form, CORES[core], outer, inner)
