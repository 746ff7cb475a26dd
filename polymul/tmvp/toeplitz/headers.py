"""The generated headers of the NEON code, each for one core."""

from fractions import Fraction

from toeplitz import chains
from toeplitz.formats import Bytes, Trits, Words
from toeplitz.graph import VECTOR_BYTES, Address
from toeplitz.kernels import Passes, multiply
from toeplitz.plans import Plan, parse_plan

CARRIED_TRITS = 4  # a limb, by which schemes/ntru/bytes/trits.c starts early


def blocks(pointer: str, count: int, stride: int) -> list[Address]:
    return [Address(pointer, index * stride) for index in range(count)]


def enum(**values: int) -> str:
    return f"enum {{ {', '.join(f'{name} = {value}' for name, value in values.items())} }};\n"


def multiplier_plan(core: str, n: int, log_q: int) -> Plan:
    return parse_plan(getattr(chains.MODULO_Q[n], core), n, Words(log_q), core)


def multiplier(core: str, n: int, log_q: int, wrap: int, max_terms: int) -> list[str]:
    """For polymul/tmvp/neon.c, which reads its operands in place."""
    plan = multiplier_plan(core, n, log_q)
    excess = plan.ways * plan.block - n
    if excess > plan.block - plan.format.lanes:
        raise ValueError(f"{plan.method} pads n = {n} by a whole block")

    def column(pointer: str) -> list[Address]:
        return blocks(pointer, plan.ways - 1, plan.block_bytes)

    last = Address("last", 0)
    direct = [*column("in"), last]
    wrapped = [Address("first", 0), *column("wrapped")] if excess else direct
    counts = range(1, max_terms + 1)
    functions, scales = zip(*(multiply(f"multiply_{k}", plan, k) for k in counts), strict=True)
    (scale,) = set(scales)
    passes = Passes(plan)
    cases = "".join(
        f"    if (terms == {k})\n        multiply_{k}(acc, lhs, rhs);\n" for k in counts
    )
    return [
        f'#define METHOD "{plan.method}"',
        enum(WAYS=plan.ways, CHILDREN=plan.children, BLOCK=plan.block),
        enum(LHS_BYTES=plan.lhs_bytes, RHS_BYTES=plan.rhs_bytes),
        passes.split_vector("split_vector out in last", direct),
        passes.split_matrix("split_matrix out first wrapped in last", wrapped + direct, wrap),
        passes.join("join out last in", [*column("out"), last], scale),
        *functions,
        "KR_INLINE void multiply(void *acc, const void *lhs, const void *rhs, unsigned terms)",
        f"{{\n{cases}}}\n",
    ]


def leaves(core: str) -> list[str]:
    """For polymul/tmvp/kernels.c: the products that end the chains."""
    plans = (parse_plan("|", side, Words(16), core) for side in (8, 16))
    return [multiply(f"leaf_{plan.leaf}", plan)[0] for plan in plans]


def padded_product(name: str, plan: Plan, kernel: str, scale: Fraction) -> list[str]:
    """Defines name(c, a, t), where t points at the main diagonal and all have the plan's side."""
    passes = Passes(plan)
    size, stride, side = plan.block_bytes, plan.product_bytes, plan.ways * plan.block
    return [
        passes.split_vector(f"{name}_vector out in", blocks("in", plan.ways, size)),
        passes.split_matrix(f"{name}_matrix out in", blocks("in", 2 * plan.ways, size)),
        passes.join(f"{name}_join out in", blocks("out", plan.ways, stride), scale),
        f"""\
static KR_NOINLINE void {name}(uint8_t *c, const uint8_t *a, const uint8_t *t)
{{
    KR_ALIGNED uint8_t lhs[{plan.lhs_bytes}], rhs[{plan.rhs_bytes}], acc[{plan.children * stride}];

    for (size_t i = 0; i < {size}; i += {VECTOR_BYTES})
        {name}_matrix(rhs + i, t - {side} + i);
    for (size_t i = 0; i < {size}; i += {VECTOR_BYTES})
        {name}_vector(lhs + i, a + i);
    {kernel}(acc, lhs, rhs, {plan.children});
    for (size_t i = 0; i < {stride}; i += {VECTOR_BYTES})
        {name}_join(c + i, acc + i);
}}
""",
    ]


def children_product(name: str, plan: Plan) -> tuple[list[str], Fraction]:
    function, scale = multiply(f"{name}_child", plan)
    size, stride = plan.block_bytes, plan.product_bytes
    loop = f"""\
static KR_NOINLINE void {name}(uint8_t *acc, const uint8_t *lhs, const uint8_t *rhs, size_t count)
{{
    for (size_t i = 0; i < count; i++)
        {name}_child(acc + i * {stride}, lhs + i * {size}, rhs + i * {2 * size});
}}
"""
    return [function, loop], scale


def byte_products(core: str, n: int) -> list[str]:
    """For schemes/ntru/bytes/bytes.c. Plans with the same inner splits share their kernel."""
    parts: list[str] = []
    scales: dict[str, Fraction] = {}
    rows, side = "", 0
    for bits, chain in sorted(chains.BYTES[n].items()):
        plan = parse_plan(chain, n, Bytes(bits), core)
        kernel = "_".join(["multiply", *(split.name for split in plan.inner), str(plan.leaf)])
        if kernel not in scales:
            functions, scales[kernel] = children_product(kernel, plan)
            parts += functions
        parts += padded_product(f"product_{bits}", plan, kernel, scales[kernel])
        rows += f"    {{{bits}, product_{bits}}},\n"
        side = max(side, plan.ways * plan.block)
    return [enum(SIDE=side), *parts, f"static const struct tier tiers[] = {{\n{rows}}};\n"]


def trit_product(core: str, n: int) -> list[str]:
    """For schemes/ntru/bytes/trits.c."""
    plan = parse_plan(chains.TRITS[n], n + CARRIED_TRITS - 1, Trits(), core)
    functions, scale = children_product("multiply", plan)
    sizes = enum(WAYS=plan.ways, BLOCK=plan.block)
    return [sizes, *functions, *padded_product("product", plan, "multiply", scale)]
