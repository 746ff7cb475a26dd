"""Renames a loop body's registers, so that each output lands where its input began."""

import random
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from codegen.graph import Bank, Block, Node, given

MAX_SWEEPS = 5000
DETOURS_PER_SWEEP = 20


class Choice(NamedTuple):
    value: Node
    free: list[int]  # the registers that it could have had


def same_cycle(permutation: dict[int, int], a: int, b: int) -> bool:
    at = permutation[a]
    while at not in (a, b):
        at = permutation[at]
    return at == b


def close(
    block: Block,
    bank: Bank,
    registers: Sequence[int],
    register: dict[Node, int],
    choices: Sequence[Choice],
) -> None:
    """Two registers that are free at the same point may trade everything that follows.

    A trade composes the loop's overall permutation of the registers with a transposition. Sweeps
    take every trade that splits one of its cycles, and a few others to get out of dead ends.
    """
    pairs = zip(block.outputs, block.inputs, strict=True)
    home = {register[out]: register[start] for out, start in pairs if out.bank is bank}
    spare = [r for r in registers if r not in home]
    home |= zip(spare, [r for r in registers if r not in home.values()], strict=True)
    last = given(bank)
    register[last] = registers[0]
    choices = [*(choice for choice in choices if choice.value.bank is bank), Choice(last, spare)]
    detour = DETOURS_PER_SWEEP / len(choices)
    rng = random.Random(0)

    for _ in range(MAX_SWEEPS):
        if all(r == target for r, target in home.items()):
            return
        renamed = {r: r for r in registers}
        for value, free in choices:
            for p, q in combinations(free, 2):
                a, b = renamed[p], renamed[q]
                if home[a] == a and home[b] == b:
                    continue
                if same_cycle(home, a, b) or rng.random() * len(free) < detour:
                    renamed[p], renamed[q] = b, a
                    home[a], home[b] = home[b], home[a]
            free[:] = (renamed[r] for r in free)
            register[value] = renamed[register[value]]
    raise ValueError("found no allocation that closes the loop")
