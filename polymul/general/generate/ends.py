"""The two ends of a product: reading its operands, and leaving its result in the ring."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from .arithmetic import ANY, Bounded, Value, modulo
from .program import OUT, Array, Product, Step, Sweep, round_up

Ending = Callable[[Sweep, Value], Value]
"""Turns a residue into a coefficient that polymul.h allows as a result."""


def operand(product: Product, step: Step) -> Array:
    """As the contract of polymul.h gives it."""
    ring = product.ring
    if step is product.rhs and product.small:
        return Array("in", ring.max_small)
    return Array("in", ANY if ring.log_q else ring.q - 1)


def padded(product: Product, step: Step, source: Array, part: int) -> Array:
    """The operand, such that every part that starts within it can be read whole."""
    have, need = product.ring.padded, round_up(product.ring.n, part)
    if need <= have:
        return source
    copy = step.buffer(need)
    step.copy(copy, source, have)
    step.clear(copy.at(have), need - have)
    return copy._replace(bound=source.bound)


def parts(product: Product, source: Array, part: int, count: int) -> list[Array]:
    """Those of a padded operand. The ones beyond it are known to be zero."""
    starts = range(0, count * part, part)
    return [source.at(start) if start < product.ring.n else Array("") for start in starts]


def centred(product: Product, sweep: Sweep, x: Value) -> Value:
    """The same residue modulo q, within about half of q."""
    ring = product.ring
    if ring.q % 2:
        return Bounded(sweep, ring.q).reduce(x)
    if x.bound <= ring.q // 2:
        return x
    return Value(sweep.let(f"kr_centre({x.name}, {16 - ring.log_q})", 2), ring.q // 2)


def ending(q: int, scale: int | Fraction = 1, lost_bits: int = 0) -> Ending:
    """For values that lack the factor `scale`, or that wrap and are 2^lost_bits too large."""

    def end(sweep: Sweep, x: Value) -> Value:
        if q % 2 == 0:
            return Value(sweep.let(f"kr_halve({x.name}, {lost_bits})"), ANY) if lost_bits else x
        lanes = Bounded(sweep, q)
        product = lanes.within(x, q - 1) if scale == 1 else lanes.barrett(scale, x)
        return product if product.bound < q else lanes.barrett(1, product)

    return end


def write(product: Product, terms: Sequence[tuple[int, Array]], end: Ending) -> None:
    """The result, as a signed sum of arrays."""
    ring, step = product.ring, product.finish
    sweep = step.sweep("reduce", product.columns(ring.n))
    total = modulo(sweep, ring.q).combine((sign, sweep.load(array)) for sign, array in terms)
    sweep.store(OUT, end(sweep, total))
    step.clear(OUT.at(ring.n), ring.padded - ring.n)


def recur(product: Product, step: Step, target: Array, terms: Sequence[tuple[int, Array]]) -> Array:
    """Sets n entries of the target, from the top down, to a signed sum of arrays. Those may be the
    target itself, further on. It also writes less than a vector below the target."""
    n, q = product.ring.n, product.ring.q
    ahead = [array.offset - target.offset for _, array in terms if array.base == target.base]
    stride = min([product.lanes, n, *ahead])
    sweep = step.sweep("recur", range(n - stride, -stride, -stride))
    # An entry is fed back a few times at most, or else is reduced to within `most` each time.
    most, held = max(target.bound, q - 1) if q % 2 else ANY, target.bound
    fresh = sum(array.bound for _, array in terms if array.base != target.base)
    for _ in range((n + stride) // min(ahead, default=n)):
        held = min(most, max(held, fresh + len(ahead) * held))
    value = modulo(sweep, q).combine(
        (sign, sweep.load(array._replace(bound=held) if array.base == target.base else array))
        for sign, array in terms
    )
    if value.bound > most:
        value = ending(q)(sweep, value)
    sweep.store(target, value, lanes=stride % product.lanes)
    return target._replace(bound=max(target.bound, value.bound))


def plain_size(product: Product) -> int:
    """The coefficients that `fold` may read."""
    return 2 * product.ring.n + 2 * product.lanes


def fold(product: Product, plain: Array, length: int, end: Ending) -> None:
    """Writes the remainder of a plain product of `length` coefficients, in room for `plain_size`.

    With x^n = Σ sign·x^e, the quotient is Q[i] = c[n + i] + Σ sign·Q[i + n − e], and the remainder
    is c[i] + Σ sign·Q[i − e]."""
    ring, step, lanes = product.ring, product.finish, product.lanes
    step.clear(plain.at(length), plain_size(product) - length)
    quotient = plain.at(ring.n)
    if highest := max((exponent for exponent, _ in ring.tail), default=0):
        lead, size = highest + lanes, 2 * (highest + lanes) + 2 * ring.n
        room = step.buffer(size)
        step.clear(room.at(lead + ring.n), size - lead - ring.n)
        feedback = [(sign, room.at(lead + ring.n - e)) for e, sign in ring.tail if e > 1]
        quotient = recur(product, step, room.at(lead), [(1, quotient), *feedback])
        step.clear(room, lead)
    write(product, [(1, plain), *((sign, quotient.at(-e)) for e, sign in ring.tail)], end)
