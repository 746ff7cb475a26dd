"""Shrinks a block's scratch memory, by reusing each part when its last reader has run."""

from codegen.graph import VECTOR_BYTES, Address, Block, Node

REST = 32  # instructions between a last read and the next store, so that neither waits


def compact(block: Block, pointer: str) -> None:
    """Moves the vectors that the block stores at the pointer, each to an address of its own.

    Neighbours that one unaligned load reads stay neighbours.
    """
    stores: dict[int, Node] = {}
    loads: dict[Node, int] = {}  # with the vector in which each starts
    born: dict[int, int] = {}
    dies: dict[int, int] = {}
    joined: set[int] = set()  # to the vector before
    for time, node in enumerate(block.code):
        if node.address and node.address.pointer == pointer:
            index = node.address.offset // VECTOR_BYTES
            stores[index], born[index], dies[index] = node, time, time
        for arg in node.args:
            if arg.address and arg.address.pointer == pointer:
                index, skew = divmod(arg.address.offset, VECTOR_BYTES)
                loads[arg], dies[index] = index, time
                if skew:
                    dies[index + 1] = time
                    joined.add(index + 1)

    runs: list[list[int]] = []
    for index in sorted(stores):
        if index not in joined:
            runs.append([])
        runs[-1].append(index)

    free_at: list[int] = []
    place: dict[int, int] = {}
    for run in sorted(runs, key=lambda run: min(born[index] for index in run)):
        start = 0
        while any(free > born[index] for free, index in zip(free_at[start:], run, strict=False)):
            start += 1
        free_at[start : start + len(run)] = (dies[index] + REST for index in run)
        place |= {index: start + i for i, index in enumerate(run)}

    for node, index in [*loads.items(), *((node, index) for index, node in stores.items())]:
        assert node.address
        node.address = Address(pointer, node.address.offset + (place[index] - index) * VECTOR_BYTES)
