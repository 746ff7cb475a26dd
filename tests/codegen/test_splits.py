"""The splits' matrices multiply, and recipes are read or refused with the cause."""

import random
from fractions import Fraction

import pytest

from codegen.recipe import Recipe, RecipeError
from codegen.splits import SPLITS, karatsuba, toom

EVERY_SPLIT = [*SPLITS.values(), karatsuba(3, -1), SPLITS["T4"].plain_first()]


def dot(x, y):
    return sum(a * b for a, b in zip(x, y, strict=True))


def numbers(count, seed):
    return random.Random(seed).choices(range(-999, 999), k=count)


@pytest.mark.parametrize("split", EVERY_SPLIT, ids=lambda split: split.name)
def test_a_split_multiplies_polynomials_and_toeplitz_matrices(split):
    k = split.ways
    a, b, h = numbers(k, 1), numbers(k, 2), numbers(2 * k - 1, 3)

    products = [dot(form, a) * dot(form, b) for form in split.forms]
    assert [dot(column, products) for column in zip(*split.taps, strict=True)] == [
        sum(a[i] * b[s - i] for i in range(k) if 0 <= s - i < k) for s in range(2 * k - 1)
    ]

    products = [dot(t, h) * dot(form, a) for t, form in zip(split.taps, split.forms, strict=True)]
    assert [dot(column, products) for column in zip(*split.forms, strict=True)] == [
        dot(h[row : row + k], a) for row in range(k)
    ]


def test_lost_bits_are_the_published_ones():
    lost = {name: SPLITS[name].lost_bits for name in ("K2", "K3", "T3", "T4", "T5")}
    assert lost == {"K2": 0, "K3": 0, "T3": 1, "T4": 3, "T5": 3}
    assert toom("T5", 5, "±1 ±2 ±3 4").lost_bits == 4
    assert SPLITS["T3"].taps[0] == [0, Fraction(-1, 6), 0, Fraction(1, 6), 0]


def test_too_few_points_are_no_split():
    with pytest.raises(ValueError, match="do not determine"):
        _ = toom("T4", 4, "±1 2").taps


def test_a_recipe_reads_back():
    recipe = Recipe.parse("T3.T4.K2.K2.S16")
    assert (str(recipe), recipe.side, recipe.lost_bits) == ("T3.T4.K2.K2.S16", 768, 4)
    recipe.require(768, spare_bits=4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("T4.K2", "must end with the side of its leaf"),
        ("T4.S0", "must end with the side of its leaf"),
        ("", "must end with the side of its leaf"),
        ("T9.S16", "has 'T9'; the splits are K2"),
        ("T4..S16", "has ''"),
        ("T4.K2.S16", "covers 128 of 256 coefficients"),
        ("T4.T4.S16", "loses 6 bits of 3 spare"),
    ],
)
def test_an_illegal_recipe_is_refused_with_the_cause(text, cause):
    with pytest.raises(RecipeError, match=cause):
        Recipe.parse(text).require(256, spare_bits=3)
