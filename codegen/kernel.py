"""From a block to checked text."""

from collections.abc import Sequence
from dataclasses import replace

from codegen.allocate import Allocator
from codegen.check import check
from codegen.emit import Code, render
from codegen.graph import (
    CONSTANTS,
    REGISTERS,
    VECTOR_BYTES,
    Address,
    Bank,
    Block,
    lane_givers,
    load,
)
from codegen.schedule import Tuning, schedule
from codegen.spill import Spiller

SPILLS = Address("spills", 0)
FACTORS_PER_VECTOR = VECTOR_BYTES // 2


def bind_factors(block: Block) -> Block:
    """Puts the factors in the block's table, and rewrites each {k} as a lane of it."""
    users = [(node, (node.constant or 0) % 2**16) for node in block.code if "{k}" in node.text]
    factors = list(dict.fromkeys(factor for _, factor in users))
    factors += [0] * (-len(factors) % FACTORS_PER_VECTOR)
    table = block.constants + b"".join(factor.to_bytes(2, "little") for factor in factors)
    vectors = [load(CONSTANTS, at) for at in range(len(block.constants), len(table), VECTOR_BYTES)]
    for node, factor in users:
        vector, lane = divmod(factors.index(factor), FACTORS_PER_VECTOR)
        node.text = node.text.replace("{k}", f"v{{{len(node.args)}}}.h[{lane}]")
        node.args += (vectors[vector],)
    return replace(block, constants=table)


def build(
    block: Block,
    tuning: Tuning,
    vectors: Sequence[int] = REGISTERS[Bank.VECTOR],
    spills: Address = SPILLS,
) -> Code:
    """Uses the block up. The code may change every scalar register that its graph needs, these
    vectors, and memory from `spills` on."""
    block = bind_factors(block)
    registers = {Bank.SCALAR: REGISTERS[Bank.SCALAR], Bank.VECTOR: vectors}
    counts = {bank: len(numbers) for bank, numbers in registers.items()}
    if any(value.args for value in lane_givers(block.code)):
        counts[Bank.VECTOR] -= 1  # through which the allocator can vacate a low register
    limits = counts | {Bank.VECTOR: counts[Bank.VECTOR] - tuning.spare}
    fitted = Spiller(block, limits, spills).block
    allocator = Allocator(schedule(fitted, tuning, counts), registers)
    code = render(allocator.block, allocator.register, vectors)
    check(block, code, spills)
    return code
