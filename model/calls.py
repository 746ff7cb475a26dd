"""Follows calls and returns, to give the cycles of each chain of callers."""

from collections import Counter
from functools import cache

import numpy as np

from kemrank.model.image import UNNAMED, Image

Chain = tuple[str, ...]
"""Functions, from the outermost in."""

# The opcodes of `bl`, `blr` and `ret`, as (mask, bits).
CALLS = ((0xFC000000, 0x94000000), (0xFFFFFC1F, 0xD63F0000))
RETURN = (0xFFFFFC1F, 0xD65F0000)


class Calls:
    """Hears of every unconditional jump of one call, in order."""

    def __init__(self, image: Image, function: str, start: int) -> None:
        self.image, self.clock = image, start
        self.chain: Chain = (function,)
        self.cycles: Counter[Chain] = Counter()
        self._name = cache(self._function_at)

    def _function_at(self, index: int) -> str:
        functions = self.image.functions
        (number,) = functions.find(np.array([self.image.code_base + 4 * index]))
        return functions.names[number] or UNNAMED

    def jumped(self, source: int, target: int, clock: int) -> None:
        self.charge(clock)
        word = int.from_bytes(self.image.word(source), "little")
        if any(word & mask == bits for mask, bits in CALLS):
            callers = self.chain
        else:  # A tail call takes its caller's place, unless that is the root.
            callers = self.chain[: -2 if word & RETURN[0] == RETURN[1] else -1]
        root, name = self.chain[0], self._name(target)
        self.chain = (*callers, name) if callers or name == root else (root, name)

    def charge(self, clock: int) -> None:
        self.cycles[self.chain] += clock - self.clock
        self.clock = clock
