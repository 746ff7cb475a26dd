"""Gives a loop body registers, so that each output lands where its input began, with no moves."""

import random
from itertools import combinations

from dataflow import REGISTERS, Bank, Block, Value

MAX_SWEEPS = 5000
DETOURS_PER_SWEEP = 2


def first_fit(block: Block, bank: Bank) -> tuple[dict[Value, int], list[tuple[Value, list[int]]]]:
    """Any valid allocation, and for each result the registers that it could have had."""
    free = list(REGISTERS[bank])
    register = {value: free.pop(0) for value in block.inputs if value.bank is bank}
    uses = block.count_uses()
    choices = []
    for each in block.code:
        for value in each.sources:
            uses[value] -= 1
            if value.bank is bank and uses[value] == 0:
                free.append(register[value])
        if each.result and each.result.bank is bank:
            chosen = register[each.sources[0]] if each.in_place else free[0]
            choices.append((each.result, [] if each.in_place else list(free)))
            register[each.result] = chosen
            free.remove(chosen)
    return register, choices


def same_cycle(permutation: dict[int, int], a: int, b: int) -> bool:
    at = permutation[a]
    while at not in (a, b):
        at = permutation[at]
    return at == b


def allocate_bank(block: Block, bank: Bank) -> dict[Value, int]:
    """Two registers that are free at the same point may trade everything that follows.

    A trade composes the loop's overall permutation of the registers with a transposition. Sweeps
    take every trade that splits one of its cycles, and a few others to get out of dead ends.
    """
    register, choices = first_fit(block, bank)
    pairs = zip(block.outputs, block.inputs, strict=True)
    home = {register[out]: register[start] for out, start in pairs if out.bank is bank}
    spare = [r for r in REGISTERS[bank] if r not in home]
    home |= zip(spare, (r for r in REGISTERS[bank] if r not in set(home.values())), strict=True)
    last = Value(bank)
    register[last] = spare[0]
    choices.append((last, spare))
    detour = DETOURS_PER_SWEEP / len(choices)
    rng = random.Random(0)

    for _ in range(MAX_SWEEPS):
        if all(r == target for r, target in home.items()):
            return register
        renamed = {r: r for r in REGISTERS[bank]}
        for value, free in choices:
            for p, q in combinations(free, 2):
                a, b = renamed[p], renamed[q]
                if same_cycle(home, a, b) or rng.random() * len(free) < detour:
                    renamed[p], renamed[q] = b, a
                    home[a], home[b] = home[b], home[a]
            free[:] = (renamed[r] for r in free)
            register[value] = renamed[register[value]]
    raise ValueError("found no allocation that closes the loop")


def allocate(block: Block) -> dict[Value, int]:
    return allocate_bank(block, Bank.SCALAR) | allocate_bank(block, Bank.VECTOR)
