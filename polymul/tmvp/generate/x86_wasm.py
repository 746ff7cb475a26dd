"""The generated headers for x86 and Wasm: the linear maps of a chain, as C on vectors.

x86_wasm/steps.h has the loops round them. A leaf's side is the lanes of one vector. AVX-512 also
has the shorter leaf of bundles.py.
"""

from collections.abc import Sequence
from fractions import Fraction

from codegen.modular import twos
from codegen.recipe import Recipe, RecipeError

from . import bundles, chains
from .passes import WORD_BITS, Pass

WIDTHS = (256, 512, 128)
BUNDLES_WIDTH = 512
LEAF_VECTORS = 4  # in a `struct leaf` of x86_wasm/steps.h
MOST_BYTE_BITS = 7  # that polymul/narrow/narrow.h promises
COLUMNS = 12  # a child of so many vectors fits a kernel, however wide they are


class Inner(Pass):
    def start(self, child: int, halves: int) -> int:
        return LEAF_VECTORS * child


def in_bundles(recipe: Recipe, width: int) -> bool:
    return (recipe.leaf, width) == (bundles.LEAF, BUNDLES_WIDTH)


def recipe_of(text: str, n: int, bits: int, width: int) -> Recipe:
    recipe = Recipe.parse(text)
    recipe.require(n, WORD_BITS - bits)
    if recipe.leaf != width // WORD_BITS and not in_bundles(recipe, width):
        other = f", or of {bundles.LEAF}" if width == BUNDLES_WIDTH else ""
        raise RecipeError(f"{recipe} needs a leaf of {width // WORD_BITS}, to fill a vector{other}")
    return recipe


def chain_of(text: str, n: int, max_terms: int) -> chains.Chain:
    """Operands that serve several products take all their splits at once."""
    _, depth = chains.of_recipe(
        text, n, max(chains.LARGEST_CHILD, COLUMNS * Recipe.parse(text).leaf)
    )
    return text, depth if max_terms == 1 else text.count(".")


def product(chain: chains.Chain, n: int, bits: int, width: int) -> list[str]:
    """A product of side n or more, with `bits` right bits."""
    recipe, depth = recipe_of(chain[0], n, bits, width), chain[1]
    if in_bundles(recipe, width):
        return bundles.product(recipe)
    inner = Inner("inner", recipe.splits[depth:], 1)
    outer = Pass("outer", recipe.splits[:depth], inner.ways)
    lost = -twos(outer.generate(inner.generate(Fraction(1)), last=True))
    assert lost == recipe.lost_bits
    return [
        f'#define METHOD "{recipe}"',
        '#define TMVP_STEPS "polymul/tmvp/x86_wasm/steps.h"',
        f"enum {{ WAYS = {outer.ways}, CHILDREN = {outer.children}, LOST_BITS = {lost} }};",
        f"enum {{ COLUMNS = {inner.ways}, LEAVES = {inner.children} }};",
        "typedef kr_u16v lanes;\n",
        *outer.sources,
        *inner.sources,
    ]


def for_each_width(by_width: Sequence[chains.Chain], n: int, bits: int) -> list[str]:
    parts = []
    for width, chain in zip(WIDTHS, by_width, strict=True):
        parts += [
            f"#if KR_VECTOR_BYTES == {width // 8}",
            *product(chain, n, bits, width),
            "#endif\n",
        ]
    return parts


def multiplier(n: int, log_q: int, max_terms: int, given: str, width: int = 0) -> list[str]:
    """For polymul/tmvp/x86_wasm/multiplier.c. By default, for the width of the leaf."""
    width = width or Recipe.parse(given).leaf * WORD_BITS
    return product(chain_of(given, n, max_terms), n, log_q, width)


def byte_product(n: int) -> list[str]:
    """For polymul/narrow/x86_wasm/bytes.c."""
    return for_each_width(chains.PAIRS_BYTES[n], n, MOST_BYTE_BITS)


def trit_product(n: int, wrap: int) -> list[str]:
    """For polymul/narrow/wasm/trits.c: enough bits for any sum of n products of trits.
    Unless the ring is cyclic, a diagonal is the sum of two."""
    return product(chains.PAIRS_TRITS[n], n, ((2 if wrap else 4) * n).bit_length(), WIDTHS[-1])
