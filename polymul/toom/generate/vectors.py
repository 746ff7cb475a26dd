"""Moves whole vectors of 16-bit lanes. An index counts vectors."""

from collections.abc import Sequence

from codegen import graph
from codegen.graph import VECTOR_BYTES, Node, lanewise, users_of


def load(pointer: str, index: int) -> Node:
    return graph.load(pointer, index * VECTOR_BYTES)


def store(pointer: str, index: int, value: Node) -> Node:
    return graph.store(pointer, index * VECTOR_BYTES, value)


def exchange(x: Node, y: Node, bits: int) -> tuple[Node, Node]:
    """Transposes each 2×2 square of elements of this size."""
    return lanewise("trn1", bits, x, y), lanewise("trn2", bits, x, y)


def transpose(vectors: Sequence[Node]) -> list[Node]:
    """Transposes 8×8 lanes, or with four vectors both squares of 4×4."""
    rows = list(vectors)
    for step in (1, 2, 4):
        for i in range(len(rows) - step):
            if not i & step:
                rows[i], rows[i + step] = exchange(rows[i], rows[i + step], 16 * step)
    return rows


def accessed(roots: Sequence[Node], pointer: str) -> list[int]:
    """The indices at which the program loads or stores through a pointer."""
    addresses = (node.address for node in users_of(roots) if node.address)
    return sorted({offset // VECTOR_BYTES for name, offset in addresses if name == pointer})
