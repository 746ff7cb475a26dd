"""How a target follows a recipe."""

from dataclasses import dataclass

from codegen.recipe import Recipe, RecipeError, points, ways
from codegen.splits import Split

from .steps import SPLITS

BASE = 16  # coefficients of an operand of the batched product
LANES = 8  # products in a batch on NEON
MOST_OUTER_PRODUCTS = 128  # unless all splits must be outer

# The batched product in which a search ends its recipes on NEON. The A72 has one slow multiplier,
# so in 16 bits it takes Karatsuba further than the M1, where an addition costs as much.
BASES = {
    "a72": {"wrapping": "K2.K2.K2.S2", "widening": "K2.K2.S4"},
    "m1": {"wrapping": "K2.S8", "widening": "K2.K2.S4"},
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


def outer_depth(ring: Ring, splits: tuple[Split, ...]) -> int:
    """How many of the splits are outer.

    Outer splits run when an operand is prepared, and interpolate once per dot product. Their
    products are transposed in batches, one to a lane, so they should leave few lanes idle. Inner
    splits run depth-first on each batch, and need single products modulo a power of two."""
    if ring.max_terms > 1 or not ring.wraps:
        return len(splits)
    counts = {depth: points(splits[:depth]) for depth in range(1, len(splits) + 1)}
    fitting = [depth for depth, count in counts.items() if count <= MOST_OUTER_PRODUCTS]
    return min(fitting, key=lambda depth: -counts[depth] % LANES / counts[depth])


def _above_and_within_base(recipe: Recipe) -> tuple[Recipe, tuple[Split, ...]]:
    depth = next((d for d in range(len(recipe.splits) + 1) if _side(recipe, d) == BASE), None)
    if depth is None or recipe.leaf < 2 or any(s.name != "K2" for s in recipe.splits[depth:]):
        raise RecipeError(f"{recipe} must end in S{BASE}, K2.S8, K2.K2.S4 or K2.K2.K2.S2")
    return Recipe(recipe.splits[:depth], BASE), recipe.splits[depth:]


def _side(recipe: Recipe, depth: int) -> int:
    return recipe.leaf * ways(recipe.splits[depth:])


def chain_of(ring: Ring, target: str, text: str) -> Chain:
    if not text:
        raise RecipeError("it needs a recipe")
    whole = Recipe.parse(text, SPLITS)
    whole.require(ring.padded, ring.spare_bits if ring.wraps else None)
    recipe, within = _above_and_within_base(whole)
    recipe.require_sense(ring.padded)
    if within and target not in BASES:
        raise RecipeError(f"{whole} must end in S{BASE}; only NEON splits the batched product")
    if ring.wrap == -1 and recipe.side != ring.n:
        raise RecipeError(f"in a negacyclic ring, {whole} must cover exactly {ring.n} coefficients")
    if not ring.wraps and ring.wrap != -1:
        raise RecipeError("a ring with an odd modulus must be negacyclic")
    depth = outer_depth(ring, recipe.splits)
    can_stride = ring.wraps and ring.wrap == -1 and str(recipe) == "T4.K2.K2.S16"
    return Chain(recipe.splits[:depth], recipe.splits[depth:], within, can_stride and bool(within))
