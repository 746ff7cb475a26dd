"""The splits of one recipe as tables, for ref/multiplier.c."""

from collections.abc import Iterable

from codegen.modular import residue
from codegen.recipe import Recipe, RecipeError

MOST_CHILDREN = 11  # MAX_CHILDREN in ref/multiplier.c


def braces(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def recipe_of(n: int, log_q: int, given: str) -> Recipe:
    recipe = Recipe.parse(given)
    recipe.require(n, 16 - log_q)
    recipe.require_sense(n)
    if any(split.points > MOST_CHILDREN for split in recipe.splits):
        raise RecipeError(f"{recipe} has a split of over {MOST_CHILDREN} products")
    return recipe


def multiplier(n: int, log_q: int, given: str) -> list[str]:
    recipe = recipe_of(n, log_q, given)
    rows, block = [], recipe.side
    for split in recipe.splits:
        block //= split.ways
        forms = braces(braces(form) for form in split.forms)
        taps = braces(
            braces(residue(x * 2**split.lost_bits, 2**16) for x in row) for row in split.taps
        )
        rows.append(f"    {{{split.ways}, {block}, {split.points}, {forms}, {taps}}},")
    return [
        f'#define METHOD "{recipe}"',
        f"enum {{ SIDE = {recipe.side}, LEAF = {recipe.leaf}, LOST_BITS = {recipe.lost_bits} }};",
        "static const struct split chain[] = {",
        *rows,
        "};\n",
    ]
