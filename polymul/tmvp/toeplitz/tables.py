"""The splits of one plan as tables, for ref.c."""

from collections.abc import Iterable

from toeplitz.plans import Plan
from toeplitz.splits import residue

# Below this side, a split's table-driven additions cost more than the products that it saves.
SMALLEST_LEAF = 32


def braces(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def ref_header(plan: Plan) -> str:
    side = leaf = plan.ways * plan.block
    chain = []
    for split in plan.outer + plan.inner:
        if leaf // split.ways < SMALLEST_LEAF:
            break
        leaf //= split.ways
        chain.append(split)

    rows = []
    block = side
    for split in chain:
        block //= split.ways
        forms = braces(braces(form) for form in split.forms)
        taps = braces(
            braces(residue(x * 2**split.lost_bits, 16) for x in row) for row in split.taps
        )
        rows.append(f"    {{{split.ways}, {block}, {len(split.forms)}, {forms}, {taps}}},")
    method = "·".join([*(split.name for split in chain), f"{leaf}×{leaf}"])
    lost = sum(split.lost_bits for split in chain)
    return "\n".join(
        [
            f'#define METHOD "{method}"',
            f"enum {{ SIDE = {side}, LEAF = {leaf}, LOST_BITS = {lost} }};",
            "static const struct split chain[] = {",
            *rows,
            "};",
            "",
        ]
    )
