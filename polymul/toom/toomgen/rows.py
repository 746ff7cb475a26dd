"""Writes each split of a chain as two loops over vectors, for rows.c."""

from collections.abc import Sequence
from math import isqrt

from toomgen import routines
from toomgen.arithmetic import (
    Bounded,
    Vector,
    Wrapping,
    assertion,
    montgomery_bound,
    montgomery_limit,
)
from toomgen.chains import BASE, Chain, Ring, ways
from toomgen.program import Op, accessed, load, store
from toomgen.splits import Split, add, evaluate, interpolate

# The instructions of the arithmetic, on unsigned lanes. `k` is the constant.
EXPRESSIONS = {
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * (uint16_t){k}",
    "mls": "{0} - {1} * (uint16_t){k}",
    "ushr": "{0} >> {k}",
    "sqrdmulh": "(kr_u16v)kr_mulhi_round_s16((kr_s16v){0}, kr_splat_s16({k}))",
}


def statements(stores: Sequence[Op]) -> list[str]:
    """Every load comes before the first store, so that the code can work in place."""
    lines: list[str] = []
    variables: dict[Op, str] = {}

    def place(op: Op) -> str:
        assert op.address
        return f"{op.address[0]} + {op.address[1]} + i, step"

    def variable(op: Op) -> str:
        if op not in variables:
            if op.name == "ldr":
                value = f"load_rows({place(op)})"
            else:
                value = EXPRESSIONS[op.name].format(*map(variable, op.args), k=op.constant)
            variables[op] = f"v{len(variables)}"
            lines.append(f"kr_u16v {variables[op]} = {value};")
        return variables[op]

    writes = [f"store_rows({place(op)}, {variable(op.args[0])});" for op in stores]
    return lines + writes


def function(
    name: str, comment: str, part: int, stores: list[Op], before: Vector, after: Vector
) -> list[str]:
    def check(pointer: str, sample: Vector) -> list[str]:
        rows = (first + i for first in accessed(stores, pointer) for i in range(part))
        return [f"    {line}" for line in assertion(pointer, sample, rows)]

    return [
        f"/* {comment} */",
        f"static void {name}(row *out, const row *in)",
        "{",
        f"    const size_t step = {'1' if part % 2 else 'VECTOR_ROWS'};",
        *check("in", before),
        '    _Pragma("GCC unroll 1")',
        f"    for (size_t i = 0; i < {part}; i += step) {{",
        *(f"        {line}" for line in statements(stores)),
        "    }",
        *check("out", after),
        "}\n",
    ]


def written(values: Sequence[Vector], part: int) -> list[Op]:
    return [store("out", i * part, value.op) for i, value in enumerate(values)]


def evaluated(ring: Ring, split: Split, part: int, operand: Vector) -> list[Vector]:
    parts = [operand.at(load("in", i * part)) for i in range(split.ways)]
    limit = isqrt(montgomery_limit(ring.q) // (ring.max_terms * BASE))
    return [point.within(limit) for point in evaluate(split, parts)]


def interpolated(split: Split, part: int, product: Vector) -> list[Vector]:
    halves = [product.at(load("in", i * part)) for i in range(2 * split.points)]
    leaves = (routines.stored(halves[i : i + 2]) for i in range(0, len(halves), 2))
    return interpolate([split], leaves, [None] * (2 * split.ways))


def folded(ring: Ring, c: list[Vector]) -> list[Vector]:
    """Folds a negacyclic product. Modulo an odd q, also takes out Montgomery's factor."""
    c = add(c[: len(c) // 2], c[len(c) // 2 :], -1)
    return c if ring.wraps else [(2**16 * value).within(ring.q - 1) for value in c]


def header(ring: Ring, chain: Chain) -> list[str]:
    outer, inner = chain.outer, chain.inner
    levels = [(split, ways(outer[i + 1 :])) for i, split in enumerate(outer)]
    levels += [(split, BASE * ways(inner[i + 1 :])) for i, split in enumerate(inner)]
    sample: Vector = Wrapping(Op("movi")) if ring.wraps else Bounded(Op("movi"), ring.q, ring.q - 1)
    text = []

    for level, (split, part) in enumerate(levels):
        operand = sample
        if level < len(outer):
            values = evaluated(ring, split, part, sample)
            stores, sample = written(values, part), routines.worst(values)
        else:
            stores = routines.evaluate_inner(split, part, 1, sample)
        comment = f"{split.name}. In: {operand}. Out: {sample}."
        text += function(f"evaluate_{level}", comment, part, stores, operand, sample)

    if isinstance(sample, Bounded):
        bound = montgomery_bound(ring.q, ring.max_terms * BASE * sample.bound**2)
        sample = Bounded(sample.op, ring.q, bound)

    for level, (split, part) in reversed(list(enumerate(levels))):
        values = interpolated(split, part, sample)
        if level == 0 and ring.wrap == -1:
            values = folded(ring, values)
        product, sample = sample, routines.worst(values)
        comment = f"{split.name}. In: {product}. Out: {sample}."
        stores = written(values, part)
        text += function(f"interpolate_{level}", comment, part, stores, product, sample)
    if ring.wraps and sample.wear > ring.spare_bits:
        raise ValueError(f"the chain loses {sample.wear} bits of {ring.spare_bits} spare")

    text.append("static const struct level chain[] = {")
    for level, (split, part) in enumerate(levels):
        shape = f"{split.ways}, {split.points}, {split.ways if split.is_karatsuba else 2}, {part}"
        text.append(f"    {{{shape}, evaluate_{level}, interpolate_{level}}},")
    return [*text, "};"]
