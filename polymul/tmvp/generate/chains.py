"""How a recipe is followed, and the recipes of the narrow products, by n.

A chain is a recipe, and how many of its splits are outer: passes over memory, which prepare the
operands and finish the result. The others run inside the kernel that multiplies one child.
"""

from codegen.recipe import Recipe, ways

Chain = tuple[str, int]

LARGEST_CHILD = 192  # The kernel of a larger one would not fit an instruction cache.


def of_recipe(text: str, n: int, largest_child: int = LARGEST_CHILD) -> Chain:
    """It gets the fewest outer splits that leave a small enough child."""
    recipe = Recipe.parse(text)
    recipe.require_sense(n)
    depths = range(1, len(recipe.splits) + 1)
    return text, next(d for d in depths if recipe.side // ways(recipe.splits[:d]) <= largest_child)


# By the bits of the result. Fewer bits leave more for Toom-Cook to lose.
BYTES = {
    509: {
        2: ("T4.T4.K2.S16", 1),
        5: ("T4.K2.K2.K2.S16", 1),
        7: ("W4.K2.K2.K2.S16", 1),
    },
    677: {
        3: ("T5.T3.T3.S16", 1),
        5: ("W5.T3.T3.S16", 1),
        6: ("W5.T3.K3.S16", 1),
        7: ("W5.K3.K3.S16", 1),
    },
    701: {3: ("T5.T3.T3.S16", 1), 6: ("W5.T3.K3.S16", 1), 7: ("W5.K3.K3.S16", 1)},
    821: {5: ("T3.T3.T3.K2.S16", 1), 6: ("K3.T3.T3.K2.S16", 1), 7: ("K2.T3.K3.K3.S16", 2)},
    1229: {
        2: ("T5.T4.K2.K2.S16", 1),
        4: ("T5.W4.K2.K2.S16", 1),
        6: ("W5.W4.K2.K2.S16", 1),
        7: ("W5.K2.K2.K2.K2.S16", 1),
    },
    1373: {3: ("T5.T3.T3.K2.S16", 1), 5: ("W5.T3.T3.K2.S16", 1), 7: ("W5.K2.K3.K3.S16", 2)},
}

TRITS = {
    509: ("K2.K2.K2.K2.K2.S16", 3),
    677: ("K2.K2.K2.K3.K2.S16", 3),
    701: ("K2.K2.K2.K3.K2.S16", 3),
    761: ("K2.K2.K2.K3.K2.S16", 3),
    821: ("K2.K2.K2.K2.K2.K2.S16", 3),
    1229: ("K2.K2.K2.K2.K5.S16", 4),
    1373: ("K2.K2.K2.K2.K3.K2.S16", 4),
}

# For AVX2, AVX-512 and Wasm. AVX-512's go in bundles, which choose their own depth.
PAIRS_BYTES = {
    509: (("T4.T4.K2.S16", 1), ("W4.T4.K2.K2.S8", 1), ("T4.T4.K2.K2.S8", 1)),
    677: (("T5.T3.T3.S16", 1), ("T5.K2.T3.T3.S8", 1), ("T5.T3.T3.K2.S8", 1)),
    701: (("T5.T3.T3.S16", 1), ("T5.K2.T3.T3.S8", 1), ("T5.T3.T3.K2.S8", 1)),
    821: (("T5.T4.T3.S16", 1), ("T3.T3.T3.K2.K2.S8", 1), ("T5.T4.T3.K2.S8", 1)),
    1229: (("T5.T4.T4.S16", 1), ("T5.K2.T4.K2.K2.S8", 1), ("T5.T4.T4.K2.S8", 1)),
    1373: (("T5.T5.T4.S16", 1), ("T5.K2.T3.T3.K2.S8", 1), ("T5.T5.T4.K2.S8", 1)),
}

# For Wasm.
PAIRS_TRITS = {
    509: ("T4.T4.K2.K2.S8", 1),
    677: ("T5.T3.T3.K2.S8", 1),
    701: ("T5.T3.T3.K2.S8", 1),
    761: ("T4.T3.K2.K2.K2.S8", 1),
    821: ("T3.T3.T3.K2.K2.S8", 2),
    1229: ("T3.T3.T3.T3.K2.S8", 2),
    1373: ("T5.T3.K3.K2.K2.S8", 2),
}
