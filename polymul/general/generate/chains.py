"""Toom-Cook, Toeplitz and schoolbook products. Each split is one pass, by its matrices.

Modulo a power of two the taps are scaled until they are whole, and the result is shifted back."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import gcd, lcm

from codegen.recipe import Recipe, RecipeError, points
from codegen.splits import Split

from . import ends
from .arithmetic import ZERO, Value, Wrapping, modulo
from .leaves import MOST_HEIGHT, Leaves
from .program import ACC, LHS, RHS, Array, Product, Step, round_up

MOST_COEFFICIENTS = 2**16
"""Of a split operand. It bounds the memory and the stack."""

Map = Callable[[Wrapping, Split, list[Value]], list[Value]]
Ready = Callable[[Wrapping, Value], Value]


def divisor(split: Split) -> int:
    return lcm(*(tap.denominator for row in split.taps for tap in row))


def _require(product: Product, recipe: Recipe) -> None:
    ring = product.ring
    recipe.require(ring.n, 16 - ring.log_q if ring.log_q else None)
    for split in recipe.splits:
        if not ring.log_q and (shared := gcd(divisor(split), ring.q)) > 1:
            raise RecipeError(f"{split.name} divides by {shared}, which has no inverse modulo q")
    if (size := points(recipe.splits) * recipe.leaf) > MOST_COEFFICIENTS:
        raise RecipeError(f"{recipe} makes {size} coefficients; the most is {MOST_COEFFICIENTS}")


def _taps(lanes: Wrapping, split: Split) -> list[list[Fraction]]:
    whole = 1 if lanes.modulus % 2 else 2**split.lost_bits
    return [[tap * whole for tap in row] for row in split.taps]


def _evaluate(lanes: Wrapping, split: Split, column: list[Value]) -> list[Value]:
    return lanes.apply(split.forms, column)


def _evaluate_backwards(lanes: Wrapping, split: Split, column: list[Value]) -> list[Value]:
    return lanes.apply(split.forms, column[::-1])


def _interpolate(lanes: Wrapping, split: Split, column: list[Value]) -> list[Value]:
    """From the low and the high half of each product, whose parts overlap."""
    rows = list(zip(*_taps(lanes, split), strict=True))
    low, high = (lanes.apply(rows, column[half::2]) for half in (0, 1))
    return [lanes.add(a, b) for a, b in zip([*low, ZERO], [ZERO, *high], strict=True)]


def _split_matrix(lanes: Wrapping, split: Split, column: list[Value]) -> list[Value]:
    """Gives the negative and the other diagonals of each child."""
    halves = (lanes.apply(_taps(lanes, split), each) for each in (column[:-1], column[1:]))
    return [value for pair in zip(*halves, strict=True) for value in pair]


def _join(lanes: Wrapping, split: Split, column: list[Value]) -> list[Value]:
    return lanes.apply(list(zip(*split.forms, strict=True)), column)


def _descend(
    product: Product,
    step: Step,
    recipe: Recipe,
    first: Sequence[Array],
    transform: Map,
    last: tuple[Array, int, Ready],
) -> Array:
    """From the parts of the first split. `last` says where the leaves' parts go, how far apart,
    and how each is made ready."""
    inputs, groups, side = list(first), 1, recipe.side
    width = len(first) // recipe.splits[0].ways
    for depth, split in enumerate(recipe.splits, 1):
        part, count = side // split.ways, width * split.points
        target, stride, ready = last
        if depth < len(recipe.splits):
            target, stride, ready = step.buffer(groups * count * part), part, lambda _, x: x
        sweep = step.sweep(f"split {split.name}", product.columns(part), groups)
        lanes = modulo(sweep, product.ring.q)
        column = [sweep.load(array, width * side) for array in inputs]
        for index, value in enumerate(transform(lanes, split, column)):
            sweep.store(target.at(index * stride), ready(lanes, value), count * stride)
        source, groups, side = target._replace(bound=sweep.bound_out), groups * split.points, part
        ways = recipe.splits[depth % len(recipe.splits)].ways
        inputs = [source.at(index * side // ways) for index in range(width * ways)]
    return source


def _ascend(product: Product, recipe: Recipe, source: Array, transform: Map, width: int) -> Array:
    """The result has a vector to spare, and room for `ends.plain_size`."""
    step, part, groups = product.finish, recipe.leaf, points(recipe.splits)
    for split in reversed(recipe.splits):
        groups //= split.points
        size_in, size_out = (width * count * part for count in (split.points, split.ways))
        target = step.buffer(max(groups * size_out + product.lanes, ends.plain_size(product)))
        sweep = step.sweep(f"join {split.name}", product.columns(part), groups)
        column = [sweep.load(source.at(at), size_in) for at in range(0, size_in, part)]
        for index, value in enumerate(transform(modulo(sweep, product.ring.q), split, column)):
            sweep.store(target.at(index * part), value, size_out)
        source, part = target._replace(bound=sweep.bound_out), part * split.ways
    return source


def _split_operand(
    product: Product, step: Step, recipe: Recipe, transform: Map, last: tuple[Array, int, Ready]
) -> Array:
    ways = recipe.splits[0].ways
    source = ends.padded(product, step, ends.operand(product, step), recipe.side // ways)
    first = ends.parts(product, source, recipe.side // ways, ways)
    return _descend(product, step, recipe, first, transform, last)


def _ending(product: Product, recipe: Recipe, leaves: Leaves) -> ends.Ending:
    return ends.ending(product.ring.q, leaves.scale, recipe.lost_bits)


def toom(product: Product, recipe: Recipe) -> None:
    _require(product, recipe)
    leaves = Leaves(product, product.ring.q, points(recipe.splits), recipe.leaf, plain=True)
    count, room = leaves.count, leaves.count * leaves.step + leaves.margin
    product.reserve(count * leaves.side, room, count * leaves.rows)
    product.rhs.clear(RHS, room)
    right = (RHS.at(leaves.margin), leaves.step, leaves.diagonal)
    b = _split_operand(product, product.rhs, recipe, _evaluate, right)
    left = (LHS, leaves.side, lambda lanes, x: leaves.column(lanes, x, b))
    a = _split_operand(product, product.lhs, recipe, _evaluate, left)
    plain = _ascend(product, recipe, leaves.multiply(ACC, a, b), _interpolate, 2)
    ends.fold(product, plain, 2 * recipe.side, _ending(product, recipe, leaves))


WHOLE = Split("K1", ((1,),))
"""A split into one part."""


def schoolbook(product: Product) -> None:
    toom(product, Recipe((WHOLE,), round_up(product.ring.n, MOST_HEIGHT * product.lanes)))


def _diagonals(product: Product, side: int) -> Array:
    """Those from −side on, of the matrix that multiplies by the right operand.

    With x^n = s0 + s1·x^k, that matrix is Toeplitz once its first k rows, times s0, move to the
    end. Then t starts as b[k..n) and s0·b[0..k), and t[m] = s0·t[m + n] + s1·t[m + n − k]."""
    ring, step, signs = product.ring, product.rhs, dict(product.ring.tail)
    k, source = max(signs, default=0), ends.operand(product, step)
    lead = side + product.lanes
    room = step.buffer(2 * lead)
    main = room.at(lead)._replace(bound=source.bound)
    step.clear(room, 2 * lead)
    step.copy(main, source.at(k), ring.n - k)
    if k:
        sweep = step.sweep("rotate", product.columns(k))
        moved = modulo(sweep, ring.q).times(signs[0], sweep.load(source))
        sweep.store(main.at(ring.n - k), moved)
    if not signs:
        return main.at(-side)
    terms = [(sign, main.at(-exponent)) for exponent, sign in ring.tail]
    return ends.recur(product, step, main.at(-ring.n), terms).at(ring.n - side)


def tmvp(product: Product, recipe: Recipe) -> None:
    ring, signs = product.ring, dict(product.ring.tail)
    if signs and 0 not in signs:
        raise RecipeError("its matrix is Toeplitz only if the modulus has a constant term")
    _require(product, recipe)
    leaves = Leaves(product, ring.q, points(recipe.splits), recipe.leaf)
    size, ways = leaves.count * leaves.side, recipe.splits[0].ways
    product.reserve(size, 2 * size, size)
    matrix = _diagonals(product, recipe.side)
    blocks = [matrix.at(index * recipe.side // ways) for index in range(2 * ways)]
    right = (RHS, leaves.side, leaves.diagonal)
    t = _descend(product, product.rhs, recipe, blocks, _split_matrix, right).at(leaves.side)
    left = (LHS, leaves.side, lambda lanes, x: leaves.column(lanes, x, t))
    a = _split_operand(product, product.lhs, recipe, _evaluate_backwards, left)
    rows = _ascend(product, recipe, leaves.multiply(ACC, a, t), _join, 1)
    if k := max(signs, default=0):
        step = product.finish
        step.clear(rows.at(recipe.side), product.lanes)
        turned = step.buffer(ring.n + product.lanes)
        sweep = step.sweep("rotate", product.columns(k))
        moved = modulo(sweep, ring.q).times(signs[0], sweep.load(rows.at(ring.n - k)))
        sweep.store(turned, moved)
        step.copy(turned.at(k), rows, ring.n - k + product.lanes)
        rows = turned._replace(bound=max(rows.bound, moved.bound))
    ends.write(product, [(1, rows)], _ending(product, recipe, leaves))
