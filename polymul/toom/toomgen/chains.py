"""The chain of splits that each ring uses."""

from dataclasses import dataclass
from math import prod

from toomgen.splits import SPLITS, Split

BASE = 16  # coefficients of an operand of the batched product
LANES = 8  # products in a batch on NEON

# "OUTER | INNER". Tk is Toom-Cook in k parts, and Kk is Karatsuba in k parts.
#
# Outer splits run when an operand is prepared, and interpolate once per dot product. Their products
# are transposed in batches, one to a lane, so their number is just under a multiple of 8. Inner
# splits run depth-first on each batch, down to 16×16.
CHAINS = {
    "kyber": "T4·K2·K2 |",
    "saber": "T4·K2·K2 |",
    "ntru509": "T4·K2·K2 | K2",
    "ntru677": "T5·T3 | T3",
    "ntru701": "T5·K3 | K3",
    "ntru821": "T3·K2 | T3·T3",
    "ntru1229": "T3·T3·T3 | T3",
    "ntru1373": "T3·K2 | T3·K5",
}

# Karatsuba splits inside the 16×16 product, for 16-bit and for widening multiplications. The A72
# has one multiply pipe and adds beside it for free. On the M1 both cost the same.
BASE_SPLITS = {
    "a72": ("K2·K2·K2", "K2·K2·K2"),
    "m1": ("K2", "K2·K2"),
    "rows": ("", ""),
    "ref": ("", ""),
}


@dataclass(frozen=True)
class Ring:
    """The fields of struct kr_ring that shape a chain's code."""

    name: str
    n: int
    padded: int
    q: int
    wrap: int
    max_terms: int
    max_small: int

    @property
    def wraps(self) -> bool:
        """Whether q divides 2^16."""
        return self.q & (self.q - 1) == 0

    @property
    def spare_bits(self) -> int:
        return 17 - self.q.bit_length()


@dataclass(frozen=True)
class Chain:
    outer: list[Split]
    inner: list[Split]
    base: list[Split]

    @property
    def part(self) -> int:
        """Coefficients of an operand after the outer splits."""
        return BASE * ways(self.inner)

    @property
    def length(self) -> int:
        return self.part * ways(self.outer)

    @property
    def batches(self) -> int:
        return -(-prod(split.points for split in self.outer) // LANES)

    @property
    def method(self) -> str:
        leaf = BASE // ways(self.base)
        base = f"{names(self.base)}, schoolbook {leaf}×{leaf}"
        tail = f"16×16 ({base})" if self.base else "schoolbook 16×16"
        return f"{names(self.outer + self.inner)}, {tail}"


def ways(splits: list[Split]) -> int:
    return prod(split.ways for split in splits)


def names(splits: list[Split]) -> str:
    return "·".join(split.name for split in splits)


def parse(text: str) -> list[Split]:
    wanted = text.replace("·", " ").split()
    if unknown := [name for name in wanted if name not in SPLITS]:
        raise ValueError(f"unknown split {unknown[0]}; choose from {', '.join(SPLITS)}")
    return [SPLITS[name] for name in wanted]


def chain_of(ring: Ring, target: str, base: str = "karatsuba") -> Chain:
    if ring.name not in CHAINS:
        raise ValueError("CHAINS has no row for this ring")
    outer, _, inner = CHAINS[ring.name].partition("|")
    inside = BASE_SPLITS[target][not ring.wraps] if base == "karatsuba" else ""
    chain = Chain(parse(outer), parse(inner), parse(inside))
    if chain.length < ring.padded:
        raise ValueError(f"the chain covers {chain.length} of {ring.padded} coefficients")
    if ring.wrap == -1 and chain.length != ring.n:
        raise ValueError(f"the chain of a negacyclic ring must cover exactly {ring.n} coefficients")
    if not ring.wraps and ring.wrap != -1:
        raise ValueError("a ring with an odd modulus must be negacyclic")
    if chain.inner and (ring.max_terms > 1 or not ring.wraps):
        raise ValueError("inner splits need single products modulo a power of two")
    return chain
