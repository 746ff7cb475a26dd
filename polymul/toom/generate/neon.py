"""Writes the routines of a chain as C functions around inline assembly, for neon/multiplier.c."""

from collections.abc import Iterable, Mapping, Sequence
from math import isqrt

from codegen.emit import c_function, c_statements
from codegen.fuse import fuse
from codegen.graph import REGISTERS, VECTOR_BYTES, Bank, Node, zero
from codegen.kernel import build
from codegen.order import on_demand
from codegen.recipe import Recipe, ways
from codegen.schedule import Tuning
from codegen.splits import Split

from . import routines, strided
from .arithmetic import INT16_MAX, Bounded, Vector, Wrapping, assertion, montgomery_limit
from .chains import BASE, LANES, Chain, Ring, base_splits
from .steps import evaluate
from .vectors import accessed, load, store, transpose

INNER_COLUMNS = 4  # handled at once, so that their dependency chains overlap
CALLER_SAVED = (*range(8), *range(16, 32))

# The M1 looks far enough ahead to hide latency itself.
TUNINGS = {"a72": Tuning("a72", spare=4, eagerness=2), "m1": Tuning("m1", lookahead=0)}


class Header:
    def __init__(self, ring: Ring, chain: Chain, core: str) -> None:
        self.ring, self.chain, self.tuning = ring, chain, TUNINGS[core]
        self.text: list[str] = []
        self.spill_bytes = 0  # the most of one routine
        self.slot_bytes = 0  # of all inner splits

    def sample(self, bound: int) -> Vector:
        return Wrapping(zero()) if self.ring.wraps else Bounded(zero(), self.ring.q, bound)

    def function(self, name: str, comment: str, pointers: Iterable[str], body: list[str]) -> None:
        parameters = [f"{'' if p == 'out' else 'const '}vector *{p}" for p in pointers]
        self.text += [f"/* {comment} */", c_function(name, parameters, body)]

    def routine(
        self,
        name: str,
        comment: str,
        roots: list[Node],
        steps: dict[str, int],
        count: int = 1,
        registers: Sequence[int] = REGISTERS[Bank.VECTOR],
        bounds: Mapping[str, Vector] | None = None,
    ) -> None:
        """A function that runs the code `count` times, and moves each pointer on by its step.

        `roots` are the stores, after any instructions whose order should guide the rest.
        """
        checks = {p: assertion(p, x, accessed(roots, p)) for p, x in (bounds or {}).items()}
        code = build(fuse(on_demand(roots), self.tuning), self.tuning, registers)
        self.spill_bytes = max(self.spill_bytes, sum(code.local_arrays(steps).values()))
        after = checks.pop("out", [])
        before = [line for lines in checks.values() for line in lines]
        body = [*before, *c_statements(code, list(steps)), *after]
        if count > 1:
            advance = "".join(f", {pointer} += {step}" for pointer, step in steps.items() if step)
            loop = f"TOOM_ROLLED for (size_t i = 0; i < hidden({count}); i++{advance}) {{"
            body = [loop, *(f"    {line}" for line in body), "}"]
        self.function(name, comment, steps, body)

    def spread(self, name: str, operand: Vector, limit: int) -> Vector:
        roots, leaves = routines.spread(self.ring, self.chain, operand, limit)
        comment = f"In: {operand}. Out: {leaves}."
        steps = {"out": LANES, "in": 1}
        if self.chain.length > self.ring.padded:
            steps["tail"] = 1
        bounds = {"in": operand, "out": leaves}
        self.routine(name, comment, roots, steps, self.chain.part // LANES, bounds=bounds)
        return leaves

    def gather(self, name: str, product: Vector) -> None:
        roots, result = routines.gather(self.ring, self.chain, product)
        assert not self.ring.wraps or result.wear <= self.chain.recipe.lost_bits
        comment = f"In: {product}. Out: {result}."
        steps, bounds = {"out": 1, "in": LANES}, {"in": product, "out": result}
        self.routine(name, comment, roots, steps, self.chain.part // LANES, bounds=bounds)

    def base_product(
        self, splits: Sequence[Split], lhs: Vector, rhs: Vector, terms: int
    ) -> tuple[list[Node], Vector]:
        return routines.base_product(splits, lhs, rhs, terms, self.chain.batches * self.chain.part)

    def base(
        self, name: str, splits: Sequence[Split], lhs: Vector, rhs: Vector, terms: int = 1
    ) -> Vector:
        roots, product = self.base_product(splits, lhs, rhs, terms)
        operands = f"{lhs} and {rhs}"
        comment = f"In: {operands}. Out: {product}."
        bounds = {"a": lhs, "b": rhs, "out": product}
        self.routine(name, comment, roots, {"out": 0, "a": 0, "b": 0}, bounds=bounds)
        return product

    def inner(self, name: str, splits: Sequence[Split], operand: Vector) -> Vector:
        """The depth-first product of a batch.

        Each point's product has a slot. An evaluated pair of operands waits in the slot after its
        own, and the points that are plain parts go last, so nothing else needs room.
        """
        if not splits:
            return self.base(name, self.chain.base, operand, operand)
        split, part = splits[0], BASE * ways(splits[1:])
        child = f"multiply_{part}"
        product = self.inner(child, splits[1:], operand)

        parts = [operand.at(zero()) for _ in range(split.ways)]
        points = evaluate(split, parts)
        order = sorted(points, key=lambda point: point in parts)
        steps, count = {"out": INNER_COLUMNS, "in": INNER_COLUMNS}, part // INNER_COLUMNS
        roots = routines.evaluate_inner(split, part, INNER_COLUMNS, operand)
        self.routine(f"evaluate_{part}", f"{split.name}, wrapping.", roots, steps, count)
        slots = [order.index(point) for point in points]
        roots, result = routines.interpolate_inner(split, part, INNER_COLUMNS, product, slots)
        comment = f"{split.name}. In: {product}. Out: {result}."
        self.routine(f"interpolate_{part}", comment, roots, steps, count)

        def operands(pointer: str, first_slot: int) -> str:
            return ", ".join(
                f"{pointer} + {parts.index(point) * part}"
                if point in parts
                else f"slots + {(2 * slot + first_slot) * part}"
                for slot, point in enumerate(order)
            )

        body = [
            f"KR_ALIGNED vector slots[{split.points * 2 * part}];",
            f"const vector *lhs[] = {{{operands('a', 2)}}};",
            f"const vector *rhs[] = {{{operands('b', 3)}}};",
            f"evaluate_{part}(slots + {2 * part}, a);",
            f"evaluate_{part}(slots + {3 * part}, b);",
            f"TOOM_ROLLED for (size_t i = 0; i < hidden({split.points}); i++)",
            f"    {child}(slots + {2 * part} * i, lhs[i], rhs[i]);",
            f"interpolate_{part}(out, slots);",
        ]
        self.slot_bytes += split.points * 2 * part * VECTOR_BYTES
        comment = f"{Recipe(tuple(splits), BASE)}. Out: {result}."
        self.function(name, comment, ("out", "a", "b"), body)
        return result

    def dots(self, operand: Vector) -> Vector:
        """The dot product of batches, for each number of terms."""
        if self.chain.inner:
            return self.inner("dot1", self.chain.inner, operand)
        counts = range(1, self.ring.max_terms + 1)
        return routines.worst(
            [self.base(f"dot{n}", self.chain.base, operand, operand, n) for n in counts]
        )

    def choice_of_dots(self) -> None:
        self.text += [
            "KR_INLINE void dot_batch(vector *out, const vector *a, const vector *b,",
            "                         unsigned terms)",
            "{",
            "    switch (terms) {",
            *(f"    case {n}: dot{n}(out, a, b); break;" for n in range(1, self.ring.max_terms)),
            f"    default: dot{self.ring.max_terms}(out, a, b);",
            "    }",
            "}\n",
        ]

    def multiplier(self) -> None:
        ring, base = self.ring, self.chain.base
        limit = INT16_MAX >> len(base)
        if not ring.wraps:
            limit = min(limit, isqrt(montgomery_limit(ring.q) // (ring.max_terms * BASE)))
        full = self.spread("spread_full", self.sample(ring.q - 1), limit)
        self.gather("gather_full", self.dots(full))
        if not ring.wraps:
            # A small operand runs the same dot products, but needs fewer reductions around them.
            small = self.spread("spread_small", self.sample(ring.max_small), full.wear)
            self.gather("gather_small", self.base_product(base, full, small, ring.max_terms)[1])

    def strided_multiplier(self) -> None:
        chain, comment = self.chain, "Any values, which wrap."
        steps = {"out": LANES, "in": BASE}
        self.routine("spread_full", comment, strided.spread(chain.outer[0]), steps, BASE // LANES)
        for terms in range(1, self.ring.max_terms + 1):
            roots = strided.base_product(chain.base, terms, chain.batches * BASE)
            self.routine(f"dot{terms}", comment, roots, {"out": 0, "a": 0, "b": 0})
        roots, result = strided.gather(chain.outer[0])
        assert result.wear <= chain.recipe.lost_bits
        self.routine("gather_full", f"Out: {result}.", roots, {"out": 0, "in": 0})

    def transposes(self) -> None:
        for size in (LANES, BASE):
            width, roots = size // LANES, []
            for x in range(width):
                for y in range(width):
                    block = transpose([load("in", y * size + i * width + x) for i in range(LANES)])
                    roots += [
                        store("out", x * size + i * width + y, v) for i, v in enumerate(block)
                    ]
            # Saving v8 to v15 would cost as much as a transpose.
            name, steps = f"transpose_{size}x{size}", {"out": 0, "in": 0}
            self.routine(name, "Any values.", roots, steps, registers=CALLER_SAVED)


def header(ring: Ring, chain: Chain, core: str) -> list[str]:
    out = Header(ring, chain, core)
    if chain.strided:
        out.strided_multiplier()
    else:
        out.multiplier()
    out.choice_of_dots()
    return [f"#define TOOM_STACK_BYTES {out.slot_bytes + out.spill_bytes}\n", *out.text]


def blocks(ring: Ring, core: str) -> list[str]:
    """The building blocks on their own, for kernels.c."""
    out = Header(ring, Chain((), (), (), strided=False), core)
    operand = out.sample(ring.q - 1)
    out.base("schoolbook_16x16", [], operand, operand)
    out.base("karatsuba_16x16", base_splits(core, ring.arithmetic), operand, operand)
    out.transposes()
    return out.text
