"""The NTT: recipes such as P4591.R17.R6.S16, and the product that follows one.

A recipe names its primes, the radix of each pass from the outside in, and the side of the blocks at
which the transform stops. The radices and that side multiply to the transform's length.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from math import prod
from statistics import median_high

from codegen.recipe import MOST_LEAF, RecipeError
from manifest.ring import Ring

from . import ends, primes
from .arithmetic import ANY, Bounded, Value, modulo
from .layers import Exponents, Transform
from .leaves import Leaves
from .program import ACC, LHS, RHS, Array, Product, Step, Sweep

MOST_PRIMES, MOST_RADIX = 4, 32


@dataclass(frozen=True)
class Recipe:
    primes: tuple[int, ...]
    radices: tuple[int, ...]
    leaf: int

    @staticmethod
    def parse(text: str) -> "Recipe":
        number = "[1-9][0-9]{0,5}"
        if not re.fullmatch(rf"(P{number}\.)+(R{number}\.)+S{number}", text):
            raise RecipeError(
                f"{text} must name primes, radices and a leaf, as P3329.R8.R2.S16 does"
            )
        moduli, radices, (leaf,) = (
            tuple(map(int, re.findall(f"{letter}([0-9]+)", text))) for letter in "PRS"
        )
        if len(moduli) > MOST_PRIMES or len(set(moduli)) < len(moduli):
            raise RecipeError(f"{text} must have at most {MOST_PRIMES} primes, each once")
        if unfit := [p for p in moduli if p >= ANY or not primes.is_odd_prime(p)]:
            raise RecipeError(f"{text} has P{unfit[0]}, which is no odd prime below 2^15")
        if not all(2 <= radix <= MOST_RADIX for radix in radices) or leaf > MOST_LEAF:
            raise RecipeError(f"{text} is past the radices 2 to {MOST_RADIX}, or S{MOST_LEAF}")
        return Recipe(moduli, radices, leaf)

    def __str__(self) -> str:
        words = [*(f"P{p}" for p in self.primes), *(f"R{r}" for r in self.radices)]
        return ".".join([*words, f"S{self.leaf}"])

    @property
    def blocks(self) -> int:
        return prod(self.radices)

    @property
    def length(self) -> int:
        return self.blocks * self.leaf


@dataclass(frozen=True)
class Start:
    """The polynomial that a transform factors: y^m − w, or its product with y^m − 1/w."""

    turn: Fraction
    """The angle of the root of unity w."""
    paired: bool = False

    def order(self, blocks: int) -> int:
        """Of the roots that so many blocks need."""
        return self.turn.denominator * blocks // (1 + self.paired)


CYCLIC = Start(Fraction(0))


def start_of(ring: Ring) -> Start | None:
    """The ring's own modulus, if roots of unity can factor it."""
    if ring.wrap:
        return CYCLIC if ring.wrap == 1 else Start(Fraction(1, 2))
    turns = {
        ((0, -1), (ring.n / 2, 1)): Fraction(1, 6),
        ((0, -1), (ring.n / 2, -1)): Fraction(1, 3),
    }
    return next((Start(turn, True) for tail, turn in turns.items() if tail == ring.tail), None)


def integer_bound(ring: Ring, small: bool, within_ring: bool) -> int:
    """Of a dot product of centred operands, before or after it is folded into the ring."""
    full = ring.q // 2 + 4 * (ring.q % 2)
    weight = ring.max_weight if small else ring.max_terms * full
    return ring.n * full * weight * (3 if within_ring and not ring.wrap else 1)


def suffice(moduli: Sequence[int], bound: int) -> bool:
    """Whether they tell apart the integers within the bound, with digits that are not quite
    centred. `_recombine` has the proof."""
    return prod(moduli[:-1]) * (moduli[-1] - 12) > 2 * bound


def _start(ring: Ring, recipe: Recipe) -> Start:
    own, plain = start_of(ring), 2 * ring.n - 1
    if own and recipe.length == ring.n:
        if own.paired and recipe.radices[0] % 2:
            raise RecipeError(f"{recipe} needs an even first radix, to factor this modulus")
        return own
    if recipe.length < plain:
        exact = f"{ring.n}, or " if own else ""
        raise RecipeError(
            f"{recipe} has the length {recipe.length}; it needs {exact}{plain} or more"
        )
    if recipe.length > max(2 * plain, 2 * MOST_LEAF):
        raise RecipeError(f"{recipe} has the length {recipe.length}, over twice what is needed")
    return CYCLIC


def _needed(product: Product, recipe: Recipe, bound: int) -> tuple[int, ...]:
    """A small operand may get by on the first few primes."""
    if recipe.primes == (product.ring.q,):
        return recipe.primes
    for count in range(1, len(recipe.primes) + 1):
        if suffice(recipe.primes[:count], bound):
            return recipe.primes[:count]
    raise RecipeError(
        f"{recipe} would overflow: a {product.kind} product may reach ±{bound}, "
        f"and its primes multiply to {prod(recipe.primes)}"
    )


@dataclass(frozen=True)
class Pass:
    radix: int
    groups: int
    part: int
    rings: Exponents | None
    outputs: list[Exponents]

    @property
    def step(self) -> int:
        return self.radix * self.part


def _passes(transform: Transform, recipe: Recipe) -> Iterator[Pass]:
    rings, groups = None, 1
    for radix in recipe.radices:
        outputs = transform.descendants(rings, radix)
        yield Pass(radix, groups, recipe.length // (groups * radix), rings, outputs)
        rings, groups = tuple(chain.from_iterable(zip(*outputs, strict=True))), groups * radix


def _level(lanes: Bounded, values: Sequence[Value]) -> list[Value]:
    """The next pass assumes the worst of them everywhere, so it pays to reduce the few largest."""
    usual = max(lanes.modulus, median_high(value.bound for value in values))
    return [lanes.within(value, usual) for value in values]


class Residue:
    """The product modulo one prime, in its own stretch of each array."""

    def __init__(self, product: Product, recipe: Recipe, start: Start, prime: int) -> None:
        order = start.order(recipe.blocks)
        if (prime - 1) % order:
            raise RecipeError(f"{recipe} needs roots of unity of order {order}; {prime} has none")
        self.product, self.prime = product, prime
        self.offset = recipe.primes.index(prime) * recipe.length
        self.transform = Transform(prime, order, int(start.turn * order), start.paired)
        self.passes = list(_passes(self.transform, recipe))
        self.leaves = Leaves(product, prime, recipe.blocks, recipe.leaf)
        self.scale = Fraction(self.leaves.scale, recipe.blocks)
        """The factor that its result lacks."""

    def _sweep(self, step: Step, verb: str, each: Pass) -> tuple[Sweep, Bounded]:
        purpose = f"{verb} P{self.prime} R{each.radix}"
        sweep = step.sweep(purpose, self.product.columns(each.part), each.groups)
        return sweep, Bounded(sweep, self.prime)

    def _forward(
        self, step: Step, source: Array, work: Array
    ) -> tuple[Sweep, Bounded, list[Value]]:
        """It leaves the values of the last pass to be stored."""
        first = self.passes[0]
        inputs = ends.parts(self.product, source, first.part, first.radix)
        for each in self.passes:
            sweep, lanes = self._sweep(step, "forward", each)
            if each is first:
                column = [sweep.load(array) for array in inputs]
                if self.prime != self.product.ring.q:
                    column = [ends.centred(self.product, sweep, x) for x in column]
            else:
                column = [sweep.load(work.at(i * each.part), each.step) for i in range(each.radix)]
            values = self.transform.forward(lanes, column, each.rings)
            if each is not self.passes[-1]:
                for index, value in enumerate(_level(lanes, values)):
                    sweep.store(work.at(index * each.part), value, each.step)
                work = work._replace(bound=sweep.bound_out)
        return sweep, lanes, values

    def multiply(self, a: Array, b: Array, work: Array) -> Array:
        """Modulo x^d − w, a block's diagonals are w times it, and then itself."""
        product, leaves, last = self.product, self.leaves, self.passes[-1]
        sweep, lanes, values = self._forward(product.rhs, b, work)
        rhs = RHS.at(2 * self.offset)
        for index, (value, ring) in enumerate(zip(values, last.outputs, strict=True)):
            for half, x in enumerate((lanes.times(self.transform.roots(ring), value), value)):
                place = rhs.at((2 * index + half) * last.part)
                sweep.store(place, leaves.diagonal(lanes, x), 2 * last.step)
        rhs = rhs.at(last.part)._replace(bound=sweep.bound_out)

        lhs = LHS.at(self.offset)
        sweep, lanes, values = self._forward(product.lhs, a, lhs)
        for index, value in enumerate(values):
            sweep.store(lhs.at(index * last.part), leaves.column(lanes, value, rhs), last.step)

        acc = leaves.multiply(ACC.at(self.offset), lhs._replace(bound=sweep.bound_out), rhs)
        for each in reversed(self.passes):
            sweep, lanes = self._sweep(product.finish, "inverse", each)
            places = [acc.at(index * each.part) for index in range(each.radix)]
            column = [sweep.load(place, each.step) for place in places]
            values = self.transform.inverse(lanes, column, each.rings)
            for place, value in zip(places, _level(lanes, values), strict=True):
                sweep.store(place, value, each.step)
            acc = acc._replace(bound=sweep.bound_out)
        return acc


def _recombine(
    product: Product, residues: Sequence[tuple[Residue, Array]], length: int, bound: int
) -> Array:
    """Garner's method: the integer is d0 + p0·d1 + p0·p1·d2 ..., and is then taken modulo q.

    Any digit but the last may be any residue. The last is right if no other value that it could
    have is congruent to it."""
    sweep = product.finish.sweep("recombine", product.columns(length))
    digits: list[tuple[int, Value]] = []
    weight = 1
    for residue, array in residues:
        lanes = Bounded(sweep, residue.prime)
        earlier = [(Fraction(-w, weight), digit) for w, digit in digits]
        digit = lanes.combine([(residue.scale / weight, sweep.load(array)), *earlier])
        digit = lanes.within(digit, residue.prime)
        if residue is residues[-1][0]:
            true = (bound + sum(w * each.bound for w, each in digits)) // weight
            digit = lanes.within(digit, residue.prime - 1 - true)
            if digit.bound + true >= residue.prime:
                raise RecipeError(f"its primes are too small for a product within ±{bound}")
        digits.append((weight, digit))
        weight *= residue.prime
    sweep.store(ACC, modulo(sweep, product.ring.q).combine(digits))
    return ACC._replace(bound=sweep.bound_out)


def ntt(product: Product, recipe: Recipe) -> None:
    ring, start = product.ring, _start(product.ring, recipe)
    within_ring = recipe.length == ring.n and start == start_of(ring)
    bound = integer_bound(ring, product.small, within_ring)
    residues = [Residue(product, recipe, start, p) for p in _needed(product, recipe, bound)]
    size, part = len(residues) * recipe.length, recipe.length // recipe.radices[0]
    product.reserve(size, 2 * size, size if within_ring else max(size, ends.plain_size(product)))
    a, b = (
        ends.padded(product, step, ends.operand(product, step), part)
        for step in (product.lhs, product.rhs)
    )
    work = product.rhs.buffer(recipe.length) if len(recipe.radices) > 1 else Array("")
    results = [(residue, residue.multiply(a, b, work)) for residue in residues]
    if recipe.primes == (ring.q,):
        result, end = results[0][1], ends.ending(ring.q, residues[0].scale)
    else:
        result, end = _recombine(product, results, recipe.length, bound), ends.ending(ring.q)
    if within_ring:
        ends.write(product, [(1, result)], end)
    else:
        ends.fold(product, result, recipe.length, end)
