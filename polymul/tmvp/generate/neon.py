"""The generated headers of the NEON code, each for one core."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from codegen.emit import Function
from codegen.graph import VECTOR_BYTES, Address
from codegen.recipe import RecipeError

from . import chains
from .formats import Bytes, Trits, Words
from .kernels import Passes, multiply
from .plans import Plan, plan_of

CARRIED_TRITS = 4  # a limb, by which polymul/narrow/neon/trits.c starts early


def blocks(pointer: str, count: int, stride: int) -> list[Address]:
    return [Address(pointer, index * stride) for index in range(count)]


def enum(**values: int) -> str:
    return f"enum {{ {', '.join(f'{name} = {value}' for name, value in values.items())} }};\n"


def deepest(functions: Sequence[Function]) -> int:
    return max(function.stack_bytes for function in functions)


def multiplier_plan(core: str, n: int, log_q: int, given: str) -> Plan:
    plan = plan_of(chains.of_recipe(given, n), n, Words(log_q), core)
    if plan.ways * plan.block - n > plan.block - plan.format.lanes:
        raise RecipeError(f"{plan.recipe} pads n = {n} by a whole block")
    return plan


def multiplier(core: str, n: int, log_q: int, wrap: int, max_terms: int, given: str) -> list[str]:
    """For polymul/tmvp/neon/multiplier.c, which reads its operands in place."""
    plan = multiplier_plan(core, n, log_q, given)
    excess = plan.ways * plan.block - n

    def column(pointer: str) -> list[Address]:
        return blocks(pointer, plan.ways - 1, plan.block_bytes)

    last = Address("last", 0)
    direct = [*column("in"), last]
    wrapped = [Address("first", 0), *column("wrapped")] if excess else direct
    counts = range(1, max_terms + 1)
    kernels, scales = zip(*(multiply(f"multiply_{k}", plan, k) for k in counts), strict=True)
    (scale,) = set(scales)
    passes = Passes(plan)
    functions = [
        passes.split_vector("split_vector out in last", direct),
        passes.split_matrix("split_matrix out first wrapped in last", wrapped + direct, wrap),
        passes.join("join out last in", [*column("out"), last], scale),
        *kernels,
    ]
    cases = "".join(
        f"    if (terms == {k})\n        multiply_{k}(acc, lhs, rhs);\n" for k in counts
    )
    return [
        f'#define METHOD "{plan.recipe}"',
        enum(WAYS=plan.ways, CHILDREN=plan.children, BLOCK=plan.block),
        enum(LHS_BYTES=plan.lhs_bytes, RHS_BYTES=plan.rhs_bytes, STACK_BYTES=deepest(functions)),
        *(function.text for function in functions),
        "KR_INLINE void multiply(void *acc, const void *lhs, const void *rhs, unsigned terms)",
        f"{{\n{cases}}}\n",
    ]


def leaves(core: str) -> list[str]:
    """For polymul/tmvp/kernels.c: the products that end the chains."""
    plans = (plan_of((f"S{side}", 0), side, Words(16), core) for side in (8, 16))
    return [multiply(f"leaf_{plan.n}", plan)[0].text for plan in plans]


class Kernel(NamedTuple):
    """Defines name(acc, lhs, rhs, count), which multiplies so many children."""

    name: str
    function: Function
    scale: Fraction


def children_product(name: str, plan: Plan) -> Kernel:
    child, scale = multiply(f"{name}_child", plan)
    size, stride = plan.block_bytes, plan.product_bytes
    text = f"""\
{child.text}
static KR_NOINLINE void {name}(uint8_t *acc, const uint8_t *lhs, const uint8_t *rhs, size_t count)
{{
    for (size_t i = 0; i < count; i++)
        {name}_child(acc + i * {stride}, lhs + i * {size}, rhs + i * {2 * size});
}}
"""
    return Kernel(name, Function(text, child.stack_bytes), scale)


def work_bytes(plan: Plan) -> int:
    return max(plan.children * plan.block_bytes, plan.ways * plan.product_bytes)


def padded_product(name: str, plan: Plan, kernel: Kernel, partial: bool = False) -> Function:
    """Defines name(c, a, t), where t points at the main diagonal and all have the plan's side.

    c has room for `work_bytes`, and t may lie in it: the split vector replaces t, and the product
    replaces that. If it is `partial`, a last argument says how many children to multiply.
    """
    passes = Passes(plan)
    size, stride, side = plan.block_bytes, plan.product_bytes, plan.ways * plan.block
    steps = [
        passes.split_vector(f"{name}_vector out in", blocks("in", plan.ways, size)),
        passes.split_matrix(f"{name}_matrix out in", blocks("in", 2 * plan.ways, size)),
        passes.join(f"{name}_join out in", blocks("out", plan.ways, stride), kernel.scale),
    ]
    operands = stride + plan.children * 2 * size
    passes_text = "\n".join(step.text for step in steps)
    parameter, children = (", size_t children", "children") if partial else ("", plan.children)
    text = f"""{passes_text}
static KR_NOINLINE void {name}(uint8_t *c, const uint8_t *a, const uint8_t *t{parameter})
{{
    /* Each child's product overwrites matrices that are finished with. */
    KR_ALIGNED uint8_t acc[{operands}];
    uint8_t *rhs = acc + {stride}, *lhs = c;

    for (size_t i = 0; i < {size}; i += {VECTOR_BYTES})
        {name}_matrix(rhs + i, t - {side} + i);
    for (size_t i = 0; i < {size}; i += {VECTOR_BYTES})
        {name}_vector(lhs + i, a + i);
    {kernel.name}(acc, lhs, rhs, {children});
    for (size_t i = 0; i < {stride}; i += {VECTOR_BYTES})
        {name}_join(c + i, acc + i);
}}
"""
    return Function(text, operands + deepest(steps) + kernel.function.stack_bytes)


def byte_products(core: str, n: int) -> list[str]:
    """For polymul/narrow/neon/bytes.c. Plans with the same inner splits share their kernel."""
    kernels: dict[str, Kernel] = {}
    products, rows, side, work = [], "", 0, 0
    for bits, chain in sorted(chains.BYTES[n].items()):
        plan = plan_of(chain, n, Bytes(bits), core)
        name = "_".join(["multiply", str(plan.block), *(split.name for split in plan.inner)])
        if name not in kernels:
            kernels[name] = children_product(name, plan)
        products.append(padded_product(f"product_{bits}", plan, kernels[name]))
        rows += f"    {{{bits}, product_{bits}}},\n"
        side, work = max(side, plan.ways * plan.block), max(work, work_bytes(plan))
    return [
        enum(SIDE=side, WORK_BYTES=work, STACK_BYTES=deepest(products)),
        *(kernel.function.text for kernel in kernels.values()),
        *(product.text for product in products),
        f"static const struct tier tiers[] = {{\n{rows}}};\n",
    ]


def trit_product(core: str, n: int) -> list[str]:
    """For polymul/narrow/neon/trits.c."""
    plan = plan_of(chains.TRITS[n], n + CARRIED_TRITS - 1, Trits(), core)
    kernel = children_product("multiply", plan)
    product = padded_product("product", plan, kernel, partial=True)
    if plan.outer[0].name != "K2":
        raise RecipeError(f"{plan.recipe} must start with K2, to give half a product for less")
    return [
        enum(WAYS=plan.ways, CHILDREN=plan.children, BLOCK=plan.block),
        enum(WORK_BYTES=work_bytes(plan), STACK_BYTES=product.stack_bytes),
        kernel.function.text,
        product.text,
    ]
