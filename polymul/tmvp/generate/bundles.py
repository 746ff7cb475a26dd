"""The generated header of x86/bundles.h, and the choice of where its passes end."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, count, islice, permutations
from math import ceil
from typing import NamedTuple

from codegen import search
from codegen.graph import Node
from codegen.modular import twos
from codegen.recipe import Recipe, RecipeError, points, ways
from codegen.splits import SPLITS, Split

from . import transforms
from .arithmetic import Value
from .passes import WORD_BITS, Function, Lanes, Pass

LEAF, BUNDLE = 8, 4  # the coefficients of a child in a vector, and the children there
MOST_RECIPES = 60  # whose splits are tried in every order
PART_BITS = 3  # of a word's place within 128 bits, which is as far as a zip reaches


def zipped(code: Function, rows: list[Node], times: int) -> list[Node]:
    """Each time rotates the bits of a row's number and of a word's place in its part, as one."""
    half = len(rows) // 2
    for _ in range(times):
        pairs = zip(rows[:half], rows[half:], strict=True)
        rows = [code.emit(f"zip_{end}({{}}, {{}})", *xy) for xy in pairs for end in ("low", "high")]
    return rows


def bundles(outer: Sequence[Split]) -> int:
    return ceil(points(outer) / BUNDLE)


class Outer(Pass):
    """Leaves its children in bundles. The last child fills the places that are left over."""

    def write(self, code: Function, children: Iterator[list[Node]], halves: int) -> None:
        for number in range(bundles(self.chain)):
            some = list(islice(children, BUNDLE))
            some += some[-1:] * (BUNDLE - len(some))
            for half in range(halves):
                rows = zipped(code, [child[half] for child in some], BUNDLE.bit_length() - 1)
                for row, node in enumerate(rows):
                    code.write((halves * number + half) * self.size + row, node)

    def products(self, code: Function) -> Iterator[Node]:
        for number in range(bundles(self.chain)):
            rows = [code.read(number * self.size + row).node for row in range(BUNDLE)]
            yield from zipped(code, rows, PART_BITS)


class Core(Pass):
    """The last splits. Each leaf is made, multiplied and added in turn, within registers."""

    def multiply(self) -> Fraction:
        """Returns the factor that the product is short of."""
        self.split("vector", 1, transforms.split_vector)
        code = Function()
        lanes = Lanes(code, WORD_BITS)
        matrix = [code.read(i) for i in range(2 * self.ways)]
        matrices = transforms.split_matrix(lanes, self.chain, matrix)
        leaves = (
            [
                Value(
                    code.emit(f"leaf({{}}, {{}}, &vectors[{i}])", low.node, high.node),
                    low.scale * s,
                )
            ]
            for i, (low, high), s in zip(count(), matrices, self.scales)
        )
        scale = self.write_rows(lanes, code, leaves, last=False)
        self.keep(code, "multiply", ", const lanes *vectors")
        return scale


@cache
def operations(chain: tuple[Split, ...]) -> int:
    """Of the three maps, on one column."""
    if len(chain) != 1:
        rest = chain[1:]
        return (
            operations(chain[:1]) * ways(rest) + chain[0].points * operations(rest) if chain else 0
        )
    alone = Pass("", chain, 1)
    alone.generate(Fraction(1))
    return alone.operations


class Plan(NamedTuple):
    outer: tuple[Split, ...]
    inner: tuple[Split, ...]
    core: tuple[Split, ...]

    @property
    def rows(self) -> int:
        return ways(self.inner + self.core)

    @property
    def cost(self) -> int:
        """Counts vector operations. Those that a core must decode or a wiper must do count too."""
        outer, inner, core = self
        moves = 6 * ways(outer) + 11 * BUNDLE * bundles(outer)
        column = operations(outer) + moves
        row = operations(inner) + 4 * (ways(inner) + points(inner)) if inner else 0
        leaves = operations(core) + 2 * ways(core) + 3 * LEAF * points(core)
        bundle = row * ways(core) + points(inner) * leaves
        work = column * ceil(self.rows / BUNDLE) + bundle * bundles(outer)
        stack = 3 * (bundles(outer) * self.rows + bool(inner) * points(inner) * ways(core))
        return work + column + row + leaves + 4 * stack


def plan_of(recipe: Recipe) -> Plan:
    """The cheapest way to cut the splits in three."""
    splits = recipe.splits
    cuts = [(a, b - 1) for a, b in combinations(range(1, len(splits) + 1), 2)]
    plans = [Plan(splits[:a], splits[a:b], splits[b:]) for a, b in cuts]
    plans = [plan for plan in plans if plan.rows >= BUNDLE]
    if not plans:
        raise RecipeError(f"{recipe} needs a side of {LEAF * BUNDLE} or more after its first split")
    return min(plans, key=lambda plan: plan.cost)


def cheapest(n: int, spare_bits: int) -> list[str]:
    """The most promising recipes first. Their order matters here, as bundles should be full."""
    found = search.cheapest(n, spare_bits, SPLITS.values(), [f"S{LEAF}"])[:MOST_RECIPES]
    orders = {order for text in found for order in permutations(text.split(".")[:-1])}
    texts = sorted(".".join([*order, f"S{LEAF}"]) for order in orders)
    return sorted(texts, key=lambda text: plan_of(Recipe.parse(text)).cost)


def product(recipe: Recipe) -> list[str]:
    plan = plan_of(recipe)
    core = Core("core", plan.core, 1)
    inner = Pass("inner", plan.inner, core.ways, stride=core.ways)
    outer = Outer("outer", plan.outer, plan.rows)
    lost = -twos(outer.generate(inner.generate(core.multiply()), last=True))
    assert lost == recipe.lost_bits
    return [
        f'#define METHOD "{recipe}"',
        '#define TMVP_STEPS "polymul/tmvp/x86/bundles.h"',
        f"enum {{ WAYS = {outer.ways}, BUNDLES = {bundles(plan.outer)}, LOST_BITS = {lost} }};",
        f"enum {{ ROWS = {plan.rows}, CORES = {inner.children} }};",
        f"enum {{ CORE_ROWS = {core.ways}, LEAVES = {core.children} }};",
        '#include "polymul/tmvp/x86/leaf.h"\n',
        *outer.sources,
        *inner.sources,
        *core.sources,
    ]
