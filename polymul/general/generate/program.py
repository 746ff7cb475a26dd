"""A generated multiplier: four steps, each a list of loops over memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from manifest.ring import Ring

from .arithmetic import FACTORS_PER_VECTOR, ZERO, Body, Value

ALIGNMENT = 32  # KR_ALIGNMENT, in coefficients


def round_up(x: int, multiple: int) -> int:
    return -(-x // multiple) * multiple


class Array(NamedTuple):
    """Coefficients in memory."""

    base: str
    bound: int = 0
    offset: int = 0

    def at(self, offset: int) -> "Array":
        return self._replace(offset=self.offset + offset)

    def __str__(self) -> str:
        return f"{self.base} + {self.offset}" if self.offset else self.base


def block(head: str, lines: Sequence[str]) -> list[str]:
    return [f"{head} {{".lstrip(), *(f"    {line}" for line in lines), "}"]


class Sweep(Body):
    """A body that runs once for each column, a vector wide, of each group."""

    def __init__(self, purpose: str, columns: range, groups: int = 1) -> None:
        super().__init__()
        self.purpose, self.columns, self.groups = purpose, columns, groups
        """The purpose is a few words, which name its function in a profile."""
        self.pointers: dict[tuple[str, int], str] = {}
        """By array, and by the coefficients that it moves on for each group."""
        self.stores: list[str] = []
        self.written: set[str] = set()
        self.bound_in = self.bound_out = 0

    def _pointer(self, array: Array, step: int) -> str:
        key = (array.base, step if self.groups > 1 else 0)
        return self.pointers.setdefault(key, f"p{len(self.pointers)}")

    def load(self, array: Array, step: int = 0) -> Value:
        if not array.bound:
            return ZERO
        self.bound_in = max(self.bound_in, array.bound)
        place = f"{self._pointer(array, step)} + (i + {array.offset})"
        return Value(self.let(f"kr_get({place})"), array.bound)

    def store(self, array: Array, value: Value, step: int = 0, lanes: int = 0) -> None:
        """With `lanes`, only the first so many."""
        pointer = self._pointer(array, step)
        self.written.add(pointer)
        self.bound_out = max(self.bound_out, value.bound)
        place = f"{pointer} + (i + {array.offset})"
        if lanes:
            self.stores.append(f"memcpy({place}, &{value.name}, {2 * lanes});")
        else:
            self.stores.append(f"kr_put_within({place}, {value.name}, {value.bound});")
        self.cost += 1

    def _table(self) -> Iterator[str]:
        factors = [*self.factors, *[(0,)] * (-len(self.factors) % FACTORS_PER_VECTOR)]
        rows = max(map(len, factors))
        yield f"static const int16_t factors[{rows}][{len(factors)}] = {{"
        for group in range(rows):
            yield f"    {{{', '.join(str(k[group % len(k)]) for k in factors)}}},"
        yield "};"

    def function(self, name: str) -> list[str]:
        row = "group" if any(len(k) > 1 for k in self.factors) else "0"
        start, stop, stride = self.columns.start, self.columns.stop, self.columns.step
        loop = f"for (ptrdiff_t i = {start}; i {'<>'[stride < 0]} {stop}; i += {stride})"
        group = [
            *(
                f"const kr_factors k{index} = kr_factors_at(factors[{row}] + {at});"
                for index, at in enumerate(range(0, len(self.factors), FACTORS_PER_VECTOR))
            ),
            "KR_ROLLED",
            *block(loop, [*self.lines, *self.stores]),
            *(f"{pointer} += {step};" for (_, step), pointer in self.pointers.items() if step),
        ]
        body = block(f"for (int group = 0; group < {self.groups}; group++)", group)
        parameters = (
            f"{'' if p in self.written else 'const '}int16_t *{p}" for p in self.pointers.values()
        )
        return [
            f"/* In: within ±{self.bound_in}. Out: within ±{self.bound_out}. */",
            f"static KR_NOINLINE void {name}({', '.join(parameters)})",
            *block("", [*(self._table() if self.factors else ()), "KR_ROLLED", *body]),
        ]


class Step:
    """One function of a struct kr_product."""

    def __init__(self, signature: str) -> None:
        self.signature = signature
        self.parts: list[str | Sweep] = []
        self.stack_bytes = self.other_cost = 0

    def buffer(self, coefficients: int) -> Array:
        name = f"buffer{len(self.parts)}"
        self.parts.append(f"KR_ALIGNED int16_t {name}[{coefficients}];")
        self.stack_bytes += 2 * round_up(coefficients, ALIGNMENT)
        return Array(name)

    def clear(self, array: Array, coefficients: int) -> None:
        if coefficients > 0:
            self.parts.append(f"memset({array}, 0, {2 * coefficients});")

    def copy(self, target: Array, source: Array, coefficients: int) -> None:
        self.parts.append(f"memcpy({target}, {source}, {2 * coefficients});")

    def sweep(self, purpose: str, columns: range, groups: int = 1) -> Sweep:
        self.parts.append(sweep := Sweep(purpose, columns, groups))
        return sweep

    @property
    def sweeps(self) -> list[Sweep]:
        return [part for part in self.parts if isinstance(part, Sweep)]

    @property
    def cost(self) -> int:
        return self.other_cost + sum(s.cost * len(s.columns) * s.groups for s in self.sweeps)

    def functions(self, name: str) -> Iterator[str]:
        statements = []
        for part in self.parts:
            if isinstance(part, Sweep):
                own = f"{name}_{self.sweeps.index(part) + 1}_{part.purpose.replace(' ', '_')}"
                yield from [*part.function(own), ""]
                statements.append(f"{own}({', '.join(base for base, _ in part.pointers)});")
            else:
                statements.append(part)
        yield from [f"static void {name}({self.signature})", *block("", statements), ""]


@dataclass
class Product:
    """A struct kr_product, in the making. Its steps call their arrays lhs, rhs, acc, in and out."""

    ring: Ring
    lanes: int
    small: bool
    """Whether the right operand is."""
    lhs_size: int = 0
    rhs_size: int = 0
    acc_size: int = 0

    def __post_init__(self) -> None:
        self.lhs = Step("void *lhs, const int16_t *in")
        self.rhs = Step("void *rhs, const int16_t *in")
        self.dot = Step("void *acc, const void *lhs, const void *rhs, unsigned terms")
        self.finish = Step("int16_t *out, void *acc")

    def reserve(self, lhs: int, rhs: int, acc: int) -> None:
        """The coefficients of the prepared operands and of the accumulator."""
        sizes = (round_up(size, ALIGNMENT) for size in (lhs, rhs, acc))
        self.lhs_size, self.rhs_size, self.acc_size = sizes

    def columns(self, coefficients: int) -> range:
        return range(0, coefficients, self.lanes)

    @property
    def steps(self) -> dict[str, Step]:
        names = ("prepare_lhs", "prepare_rhs", "dot", "finish")
        return dict(zip(names, (self.lhs, self.rhs, self.dot, self.finish), strict=True))

    @property
    def cost(self) -> int:
        return sum(step.cost for step in self.steps.values())

    @property
    def stack_bytes(self) -> int:
        """A body may spill each of its values once, and hoist each factor."""
        steps = self.steps.values()
        spills = max(len(s.lines) + len(s.factors) for step in steps for s in step.sweeps)
        return max(step.stack_bytes for step in steps) + spills * max(2 * self.lanes, 16)

    @property
    def kind(self) -> str:
        return "small" if self.small else "full"

    def text(self, name: str) -> Iterator[str]:
        """Defines a struct kr_product of that name."""
        for step_name, step in self.steps.items():
            yield from step.functions(f"{name}_{step_name}")
        sizes = (2 * size for size in (self.lhs_size, self.rhs_size, self.acc_size))
        fields = [*map(str, sizes), *(f"{name}_{step_name}" for step_name in self.steps)]
        yield f"static const struct kr_product {name} = {{{', '.join(fields)}}};\n"


LHS, RHS, ACC = Array("(int16_t *)lhs"), Array("(int16_t *)rhs"), Array("(int16_t *)acc")
OUT = Array("out")


def source(strategy: str, method: str, products: Sequence[Product]) -> str:
    fields = [
        f'.name = "{strategy}",',
        f'.method = "{method}",',
        ".ring = &kr_this_ring,",
        f".small = &{products[0].kind},",
        *(f".full = &{each.kind}," for each in products if not each.small),
        f".stack_bytes = {max(each.stack_bytes for each in products)},",
    ]
    lines = [
        f"/* {strategy}:{method} for {products[0].ring.name}. Written by polymul/general. */",
        "#include <string.h>\n",
        '#include "polymul/general/leaves.h"',
        '#include "polymul/ring.h"\n',
        *(line for each in products for line in each.text(each.kind)),
        *block(f"const struct kr_multiplier KR_RING_NAME({strategy}) =", fields),
    ]
    return "\n".join(lines) + ";\n"
