"""The constants of ../leaves.h, and the bounds that its operands should and do have."""

from dataclasses import dataclass
from fractions import Fraction
from math import isqrt

from codegen.modular import centred
from codegen.recipe import RecipeError

from .arithmetic import (
    ANY,
    INT32_MAX,
    WORD,
    Value,
    Wrapping,
    montgomery_bound,
    montgomery_inverse,
    montgomery_limit,
)
from .program import Array, Product

WINDOWS = 4  # of one kr_add_windows
MOST_HEIGHT = 4


def unit(lanes: int) -> int:
    """A leaf's side is a multiple of this."""
    return max(lanes, WINDOWS)


@dataclass(frozen=True)
class Leaves:
    product: Product
    modulus: int
    count: int
    side: int
    plain: bool = False
    """Whether each is a whole product of polynomials, with twice the rows."""

    def __post_init__(self) -> None:
        if self.side % (multiple := unit(self.product.lanes)):
            raise RecipeError(f"a leaf must be a multiple of {multiple} here, not S{self.side}")

    @property
    def rows(self) -> int:
        return 2 * self.side if self.plain else self.side

    @property
    def height(self) -> int:
        """Short leaves overlap in the pipeline, and long ones need several sums of their own."""
        lanes = self.product.lanes
        if lanes > 1 and self.side <= MOST_HEIGHT * lanes:
            return 1
        return next(h for h in (MOST_HEIGHT, 2, 1) if self.rows % (h * lanes) == 0)

    @property
    def margin(self) -> int:
        """The zeros on each side of a plain product's right operand."""
        return self.height * self.product.lanes

    @property
    def step(self) -> int:
        """From one right operand to the next."""
        return self.side + (self.margin if self.plain else self.side)

    @property
    def scale(self) -> int:
        """The factor that their results lack."""
        return WORD if self.modulus % 2 else 1

    @property
    def _length(self) -> int:
        """The products in one sum."""
        return self.side * self.product.ring.max_terms

    @property
    def _room(self) -> int:
        return montgomery_limit(self.modulus) // self._length

    def diagonal(self, lanes: Wrapping, x: Value) -> Value:
        """A right operand, ready to be stored."""
        return lanes.within(x, isqrt(max(self._room, 0)))

    def column(self, lanes: Wrapping, x: Value, diagonals: Array) -> Value:
        """A left operand, ready to be stored."""
        x = lanes.within(x, self._room // diagonals.bound)
        return Value(lanes.body.let(f"kr_as_column({x.name})", 0), x.bound)

    def multiply(self, out: Array, columns: Array, diagonals: Array) -> Array:
        """`diagonals` starts at the first leaf's main one."""
        product, modulus = self.product, self.modulus if self.modulus % 2 else 0
        period, ratio, bound = 0, centred(WORD, self.modulus), ANY
        if modulus:
            each = columns.bound * diagonals.bound
            total = self._length * each
            if total > montgomery_limit(modulus):
                total = WORD + ANY * abs(ratio)
                period = (INT32_MAX - total) // (WINDOWS * each)
                if not period:
                    raise RecipeError(f"a leaf's sums modulo {modulus} would overflow 32 bits")
            bound = montgomery_bound(modulus, total)
        inverse = modulus and montgomery_inverse(modulus)
        constants = [self.count, self.side, self.rows, self.height, self.step]
        constants += [product.lhs_size, product.rhs_size, modulus, inverse, period, ratio]
        terms = "terms" if product.ring.max_terms > 1 else "((void)terms, 1)"
        leaves = f"&(const struct kr_leaves){{{', '.join(map(str, constants))}}}"
        product.dot.parts += [
            f"/* In: within ±{columns.bound} and ±{diagonals.bound}. Out: within ±{bound}. */",
            f"kr_multiply_leaves({leaves},",
            f"                   {out}, {columns}, {diagonals}, {terms});",
        ]
        products = self.side * (self.side + self.margin * self.plain)
        work = Fraction(5, 2) * products * (1 + (period and Fraction(1, 2 * period)))
        product.dot.other_cost += int(self.count * (work + 7 * self.rows) / product.lanes)
        return out._replace(bound=bound)
