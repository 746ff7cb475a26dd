"""The chain by which vector/invert_mod_2.c multiplies conjugates, and NEON's tables for it."""

from collections.abc import Iterator
from itertools import count, pairwise

LANES = 16


def extensions(chain: list[int], target: int, links: int) -> Iterator[list[int]]:
    """Addition chains that go on from this one to the target, and always add to their last."""
    last = chain[-1]
    if last == target:
        yield chain
    elif last < target <= last << links:
        for earlier in reversed(chain):
            yield from extensions([*chain, last + earlier], target, links - 1)


def shortest_chain(target: int) -> list[int]:
    return next(chain for links in count() for chain in extensions([1], target, links))


def gathers(n: int, stride: int) -> str:
    """For each vector of the first half and each bit of a byte, where the lanes find that bit."""
    entries = []
    for first in range(0, (n + 1) // 2, 8 * LANES):
        for bit in range(8):
            sources = [(first + 8 * lane + bit) * stride % n for lane in range(LANES)]
            places = [min(source, n - source) for source in sources]
            entries.append([[p // 8 for p in places], [1 << p % 8 for p in places]])
    return str(entries).replace("[", "{").replace("]", "}")


def header(n: int) -> list[str]:
    chain = shortest_chain(n // 2 - 1)
    links = [(pow(2, -a, n), chain.index(b - a)) for a, b in pairwise(chain)]
    return [
        f"/* Numbers of conjugates: {str(chain)[1:-1]} */",
        "static const struct link chain[] = {",
        *(f"    {{{stride}, {earlier}}}," for stride, earlier in links),
        "};",
        "#if KR_NEON",
        "static const struct gather gathers[][8 * NTRU_HALF_VECTORS] = {",
        *(f"    {gathers(n, stride)}," for stride, _ in links),
        "};",
        "#endif",
    ]
