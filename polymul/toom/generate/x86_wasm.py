"""Writes each split of a chain as two loops over vectors, for x86_wasm/multiplier.c."""

from collections.abc import Sequence
from math import isqrt

from codegen.graph import VECTOR_BYTES, Node, zero
from codegen.recipe import ways
from codegen.splits import Split

from . import routines
from .arithmetic import Bounded, Vector, Wrapping, assertion, montgomery_bound, montgomery_limit
from .chains import BASE, Chain, Ring
from .steps import add, evaluate, interpolate, stored
from .vectors import accessed, load, store

# The instructions of the arithmetic, on unsigned lanes. `k` is the constant.
EXPRESSIONS = {
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * (uint16_t){k}",
    "mls": "{0} - {1} * (uint16_t){k}",
    "ushr": "{0} >> {k}",
    "uhsub": "({0} - {1}) >> 1",
    "sqrdmulh": "(kr_u16v)kr_mulhi_round_s16((kr_s16v){0}, kr_splat_s16({k}))",
}


def statements(stores: Sequence[Node]) -> list[str]:
    """Every load comes before the first store, so that the code can work in place."""
    lines: list[str] = []
    variables: dict[Node, str] = {}

    def place(node: Node) -> str:
        assert node.address
        return f"{node.address.pointer} + {node.address.offset // VECTOR_BYTES} + i, step"

    def variable(node: Node) -> str:
        if node not in variables:
            if node.is_load:
                value = f"load_rows({place(node)})"
            else:
                value = EXPRESSIONS[node.op].format(*map(variable, node.args), k=node.constant)
            variables[node] = f"v{len(variables)}"
            lines.append(f"kr_u16v {variables[node]} = {value};")
        return variables[node]

    writes = [f"store_rows({place(node)}, {variable(node.args[0])});" for node in stores]
    return lines + writes


def function(
    name: str, comment: str, part: int, stores: list[Node], before: Vector, after: Vector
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


def written(values: Sequence[Vector], part: int) -> list[Node]:
    return [store("out", i * part, value.node) for i, value in enumerate(values)]


def evaluated(ring: Ring, split: Split, part: int, operand: Vector) -> list[Vector]:
    parts = [operand.at(load("in", i * part)) for i in range(split.ways)]
    limit = isqrt(montgomery_limit(ring.q) // (ring.max_terms * BASE))
    return [point.within(limit) for point in evaluate(split, parts)]


def interpolated(split: Split, part: int, product: Vector) -> list[Vector]:
    halves = [product.at(load("in", i * part)) for i in range(2 * split.points)]
    leaves = (stored(halves[i : i + 2]) for i in range(0, len(halves), 2))
    return interpolate([split], leaves, [None] * (2 * split.ways))


def folded(ring: Ring, c: list[Vector]) -> list[Vector]:
    """Folds a negacyclic product. Modulo an odd q, also takes out Montgomery's factor."""
    c = add(c[: len(c) // 2], c[len(c) // 2 :], -1)
    return c if ring.wraps else [(2**16 * value).within(ring.q - 1) for value in c]


def header(ring: Ring, chain: Chain) -> list[str]:
    outer, inner = chain.outer, chain.inner
    levels = [(split, ways(outer[i + 1 :])) for i, split in enumerate(outer)]
    levels += [(split, BASE * ways(inner[i + 1 :])) for i, split in enumerate(inner)]
    sample: Vector = Wrapping(zero()) if ring.wraps else Bounded(zero(), ring.q, ring.q - 1)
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
        sample = Bounded(sample.node, ring.q, bound)

    for level, (split, part) in reversed(list(enumerate(levels))):
        values = interpolated(split, part, sample)
        if level == 0 and ring.wrap == -1:
            values = folded(ring, values)
        product, sample = sample, routines.worst(values)
        comment = f"{split.name}. In: {product}. Out: {sample}."
        stores = written(values, part)
        text += function(f"interpolate_{level}", comment, part, stores, product, sample)
    assert not ring.wraps or sample.wear <= chain.recipe.lost_bits

    text.append("static const struct level chain[] = {")
    for level, (split, part) in enumerate(levels):
        shape = f"{split.ways}, {split.points}, {split.ways if split.is_karatsuba else 2}, {part}"
        text.append(f"    {{{shape}, evaluate_{level}, interpolate_{level}}},")
    return [*text, "};"]
