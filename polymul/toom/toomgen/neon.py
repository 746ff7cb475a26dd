"""Writes the routines of a chain as C functions around inline assembly, for neon.c."""

from collections.abc import Iterable, Mapping, Sequence
from math import isqrt

from toomgen import routines
from toomgen.arithmetic import INT16_MAX, Bounded, Vector, Wrapping, assertion, montgomery_limit
from toomgen.assembly import CALLER_SAVED, REGISTERS, assemble
from toomgen.chains import BASE, LANES, Chain, Ring, names, ways
from toomgen.program import SPILL, Op, accessed, load, store, transpose
from toomgen.splits import Split, evaluate

INNER_COLUMNS = 4  # handled at once, so that their dependency chains overlap


class Header:
    def __init__(self, ring: Ring, chain: Chain, scheduled: bool) -> None:
        self.ring, self.chain, self.scheduled = ring, chain, scheduled
        self.text: list[str] = []

    def sample(self, bound: int) -> Vector:
        op = Op("movi")
        return Wrapping(op) if self.ring.wraps else Bounded(op, self.ring.q, bound)

    def function(self, name: str, comment: str, pointers: Iterable[str], body: list[str]) -> None:
        parameters = [f"{'' if p == 'out' else 'const '}vector *{p}" for p in pointers]
        self.text += [
            f"/* {comment} */",
            f"KR_INLINE void {name}({', '.join(parameters)})",
            "{",
            *(f"    {line}" for line in body),
            "}\n",
        ]

    def routine(
        self,
        name: str,
        comment: str,
        roots: list[Op],
        steps: dict[str, int],
        count: int = 1,
        registers: Sequence[int] = REGISTERS,
        bounds: Mapping[str, Vector] | None = None,
    ) -> None:
        """A function that runs the code `count` times, and moves each pointer on by its step."""
        checks = {p: assertion(p, (bounds or {}).get(p), accessed(roots, p)) for p in steps}
        code = assemble(roots, self.scheduled, registers)
        pointers = list(steps)
        body = []
        if code.factors:
            body.append(f"static const int16_t factors[] = {{{str(code.factors)[1:-1]}}};")
            pointers.append("factors")
        if code.spill_slots:
            body.append(f"vector {SPILL}[{code.spill_slots}];")
            pointers.append(SPILL)
        advance = "".join(f", {pointer} += {step}" for pointer, step in steps.items() if step)
        inputs = ", ".join(f'[{pointer}] "r"({pointer})' for pointer in pointers)
        clobbers = ", ".join(f'"v{register}"' for register in registers)
        if count > 1:
            body.append(f"TOOM_ROLLED for (size_t i = 0; i < hidden({count}); i++{advance})")
        body += [
            "{",
            *(f"    {line}" for pointer in steps if pointer != "out" for line in checks[pointer]),
            "    __asm__ volatile(",
            *(f'        "{line}\\n"' for line in code.lines),
            f'        : : {inputs} : "memory", {clobbers});',
            *(f"    {line}" for line in checks["out"]),
            "}",
        ]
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
        if self.ring.wraps and result.wear > self.ring.spare_bits:
            raise ValueError(f"the chain loses {result.wear} bits of {self.ring.spare_bits} spare")
        comment = f"In: {product}. Out: {result}."
        steps, bounds = {"out": 1, "in": LANES}, {"in": product, "out": result}
        self.routine(name, comment, roots, steps, self.chain.part // LANES, bounds=bounds)

    def base_product(
        self, splits: list[Split], lhs: Vector, rhs: Vector, terms: int
    ) -> tuple[list[Op], Vector]:
        return routines.base_product(splits, lhs, rhs, terms, self.chain.batches * self.chain.part)

    def base(
        self, name: str, splits: list[Split], lhs: Vector, rhs: Vector, terms: int = 1
    ) -> Vector:
        roots, product = self.base_product(splits, lhs, rhs, terms)
        operands = f"{lhs} and {rhs}"
        comment = f"In: {operands}. Out: {product}."
        bounds = {"a": lhs, "b": rhs, "out": product}
        self.routine(name, comment, roots, {"out": 0, "a": 0, "b": 0}, bounds=bounds)
        return product

    def inner(self, name: str, splits: list[Split], operand: Vector) -> Vector:
        """The depth-first product of a batch.

        Each point's product has a slot. An evaluated pair of operands waits in the slot after its
        own, and the points that are plain parts go last, so nothing else needs room.
        """
        if not splits:
            return self.base(name, self.chain.base, operand, operand)
        split, part = splits[0], BASE * ways(splits[1:])
        child = f"multiply_{part}"
        product = self.inner(child, splits[1:], operand)

        parts = [operand.at(Op("movi")) for _ in range(split.ways)]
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
        comment = f"{names(splits)}. Out: {result}."
        self.function(name, comment, ("out", "a", "b"), body)
        return result

    def dots(self, operand: Vector) -> Vector:
        """The dot product of batches, for each number of terms."""
        counts = range(1, self.ring.max_terms + 1)
        if self.chain.inner:
            products = [self.inner("dot1", self.chain.inner, operand)]
        else:
            products = [self.base(f"dot{n}", self.chain.base, operand, operand, n) for n in counts]
        self.text += [
            "KR_INLINE void dot_batch(vector *out, const vector *a, const vector *b,",
            "                         unsigned terms)",
            "{",
            "    switch (terms) {",
            *(f"    case {n}: dot{n}(out, a, b); break;" for n in counts[:-1]),
            f"    default: dot{counts[-1]}(out, a, b);",
            "    }",
            "}\n",
        ]
        return routines.worst(products)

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

    def kernels(self) -> None:
        """The building blocks on their own, for kernels.c."""
        operand = self.sample(self.ring.q - 1)
        self.base("schoolbook_16x16", [], operand, operand)
        self.base("karatsuba_16x16", self.chain.base, operand, operand)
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


def header(ring: Ring, chain: Chain, scheduled: bool) -> list[str]:
    out = Header(ring, chain, scheduled)
    out.kernels()
    out.multiplier()
    return out.text
