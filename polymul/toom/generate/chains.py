"""The recipe that each ring uses."""

from dataclasses import dataclass

from codegen.recipe import Recipe, RecipeError, points, ways
from codegen.splits import Split

from .steps import SPLITS

BASE = 16  # coefficients of an operand of the batched product
LANES = 8  # products in a batch on NEON

# A recipe down to the batched product, and how many of its splits are outer.
#
# Outer splits run when an operand is prepared, and interpolate once per dot product. Their products
# are transposed in batches, one to a lane, so their number is just under a multiple of 8. Inner
# splits run depth-first on each batch.
CHAINS = {
    "kyber": ("T4.K2.K2.S16", 3),
    "saber": ("T4.K2.K2.S16", 3),
    "ntru509": ("T4.K2.K2.K2.S16", 3),
    "ntru677": ("T5.T3.T3.S16", 2),
    "ntru701": ("T5.K3.K3.S16", 2),
    "ntru821": ("T3.K2.T3.T3.S16", 2),
    "ntru1229": ("T3.T3.T3.T3.S16", 3),
    "ntru1373": ("T3.K2.T3.K5.S16", 2),
}

# How NEON does the batched product. The A72 has one slow multiplier, so in 16 bits it takes
# Karatsuba further than the M1, where an addition costs as much as a multiplication.
BASES = {
    "a72": {"wrapping": "K2.K2.K2.S2", "widening": "K2.K2.S4", "strided": "K2.K2.K2.S2"},
    "m1": {"wrapping": "K2.S8", "widening": "K2.K2.S4", "strided": "K2.K2.S4"},
}
TARGETS = ("ref", "x86_wasm", *BASES)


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
    def arithmetic(self) -> str:
        return "wrapping" if self.wraps else "widening"

    @property
    def spare_bits(self) -> int:
        return 17 - self.q.bit_length()


@dataclass(frozen=True)
class Chain:
    outer: tuple[Split, ...]
    inner: tuple[Split, ...]
    base: tuple[Split, ...]
    strided: bool

    @property
    def part(self) -> int:
        """Coefficients of an operand after the outer splits."""
        return BASE * ways(self.inner)

    @property
    def length(self) -> int:
        return self.part * ways(self.outer)

    @property
    def batches(self) -> int:
        return -(-points(self.outer) // LANES)

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.outer + self.inner + self.base, BASE // ways(self.base))

    @property
    def method(self) -> str:
        return f"{self.recipe}, strided" if self.strided else str(self.recipe)


def base_splits(core: str, kind: str) -> tuple[Split, ...]:
    recipe = Recipe.parse(BASES[core][kind], {"K2": SPLITS["K2"]})
    if recipe.side != BASE:
        raise RecipeError(f"{recipe} must cover exactly {BASE} coefficients")
    return recipe.splits


def chain_of(ring: Ring, target: str, base: str = "karatsuba") -> Chain:
    if ring.name not in CHAINS:
        raise RecipeError("CHAINS has no row for this ring")
    text, depth = CHAINS[ring.name]
    recipe = Recipe.parse(text, SPLITS)
    recipe.require(ring.padded, ring.spare_bits if ring.wraps else None)
    if recipe.leaf != BASE:
        raise RecipeError(f"{recipe} must end in S{BASE}")
    if ring.wrap == -1 and recipe.side != ring.n:
        raise RecipeError(
            f"in a negacyclic ring, {recipe} must cover exactly {ring.n} coefficients"
        )
    if not ring.wraps and ring.wrap != -1:
        raise RecipeError("a ring with an odd modulus must be negacyclic")
    outer, inner = recipe.splits[:depth], recipe.splits[depth:]
    if inner and (ring.max_terms > 1 or not ring.wraps):
        raise RecipeError("inner splits need single products modulo a power of two")
    if target not in BASES or base == "schoolbook":
        return Chain(outer, inner, (), strided=False)
    strided = ring.wraps and ring.wrap == -1 and CHAINS[ring.name] == ("T4.K2.K2.S16", 3)
    kind = "strided" if strided else ring.arithmetic
    return Chain(outer, inner, base_splits(target, kind), strided)
