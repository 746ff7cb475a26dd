"""Merges ranked lists, for the generator's proposals and for the search of `tune`."""

from collections.abc import Iterable
from itertools import chain, zip_longest


def in_turn(lists: Iterable[Iterable[str]]) -> list[str]:
    """The first of each list, then the second of each, and so on, without repeats."""
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*lists)))))
