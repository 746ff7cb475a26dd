"""A plan is the chain of splits for one product on one core."""

from dataclasses import dataclass
from math import ceil

from codegen.graph import VECTOR_BYTES
from codegen.recipe import Recipe, RecipeError, points, ways

from .chains import Chain
from .formats import Format
from .styles import STYLES, Style

ALIGNMENT = 64  # KR_ALIGNMENT


@dataclass
class Plan:
    n: int  # the least side that will do
    format: Format
    style: Style
    recipe: Recipe
    depth: int  # of the outer splits

    def __post_init__(self) -> None:
        self.recipe.require(self.n, self.format.spare_bits)
        if self.recipe.leaf % self.format.lanes:
            raise RecipeError(f"{self.recipe} needs a leaf that {self.format.lanes} divides")
        self.outer, self.inner = self.recipe.splits[: self.depth], self.recipe.splits[self.depth :]
        self.ways, self.children = ways(self.outer), points(self.outer)

    @property
    def block(self) -> int:
        """The side of a child. The inner splits may cover more, and skip what is not there."""
        return ceil(self.n / (self.ways * self.format.lanes)) * self.format.lanes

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


def plan_of(chain: Chain, n: int, form: Format, core: str) -> Plan:
    recipe, depth = chain
    return Plan(n, form, STYLES[core], Recipe.parse(recipe), depth)
