"""The NEON kernels of one plan.

The outer splits cut the side into blocks, and leave children of one block's side. A pass handles
one column, which is the register at the same place in every block:

    split_vector(out, in)    split_matrix(out, in)    join(out, in)

`multiply(acc, lhs, rhs)` holds the inner splits, and does one child's whole product.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice, product

from toeplitz.arithmetic import Arithmetic, Value
from toeplitz.assembly import c_function
from toeplitz.formats import Sums
from toeplitz.graph import VECTOR_BYTES, Address, Graph, Node
from toeplitz.plans import Plan
from toeplitz.schedule import interleave
from toeplitz.transforms import Block, join, split_matrix, split_vector


def load_block(graph: Graph, pointer: str, start: int, size: int) -> Block:
    return [Value(graph.load(pointer, start + i)) for i in range(0, size, VECTOR_BYTES)]


class Shelf:
    """Stores the leaves' matrices in a row, so that unaligned loads can slide along each.

    The children at 0 and ∞ are one filter at two shifts, so they overlap by half.
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.stores: list[Node] = []

    def put(self, nodes: Sequence[Node]) -> Address:
        """Gives the address of the matrix's main diagonal."""
        half = len(nodes) // 2
        if [store.args[0] for store in self.stores[-half:]] == nodes[:half]:
            nodes = nodes[half:]
        for node in nodes:
            self.stores.append(self.graph.store("shelf", len(self.stores) * VECTOR_BYTES, node))
        return Address("shelf", (len(self.stores) - half) * VECTOR_BYTES)

    def window(self, diagonal: Address, square: int, slide: int) -> Node:
        offset = diagonal.offset + square * VECTOR_BYTES + slide
        stores = self.stores[offset // VECTOR_BYTES : -(-offset // VECTOR_BYTES) + 1]
        return self.graph.load(diagonal.pointer, offset, tuple(stores))


def leaf_products(graph: Graph, plan: Plan, terms: int) -> Iterator[Block]:
    """Multiplies the leaves a few at a time, so that their sums are independent."""
    form, tuning = plan.format, plan.tuning
    lanes = Arithmetic(graph, form.operand_bits, tuning.spare_multiplier)
    size = plan.leaf // form.lanes
    shelf = Shelf(graph)
    matrices, vectors = [], []
    for term in range(terms):
        matrix = load_block(graph, "rhs", term * plan.rhs_bytes, 2 * plan.block_bytes)
        vector = load_block(graph, "lhs", term * plan.lhs_bytes, plan.block_bytes)
        matrices.append(split_matrix(lanes, plan.inner, matrix))
        vectors.append(split_vector(lanes, plan.inner, vector))
    batch = max(1, tuning.chains // (size * form.sums))

    while True:
        sums: dict[tuple[int, int], Sums] = {}
        for matrix_leaves, vector_leaves in zip(matrices, vectors, strict=True):
            graph.stream = "matrix"
            diagonals, scales = [], []
            for matrix in islice(matrix_leaves, batch):
                nodes, scale = lanes.align(matrix)
                diagonals.append(
                    shelf.put(nodes) if plan.inner else Address("rhs", plan.block_bytes)
                )
                scales.append(scale)
            graph.stream = "vector"
            columns = []
            for leaf, vector in enumerate(islice(vector_leaves, batch)):
                nodes, scale = lanes.align(vector)
                columns.append(nodes)
                scales[leaf] *= scale
            graph.stream = "product"
            for step, column, leaf, row in product(
                range(form.steps), range(size), range(len(columns)), range(size)
            ):
                window = partial(shelf.window, diagonals[leaf], row - column)
                place = sums.setdefault((leaf, row), {})
                form.step(graph, place, window, columns[leaf][column], step)
        graph.stream = "join"
        for leaf, scale in enumerate(scales):
            rows = (form.gather(graph, sums[leaf, row]) for row in range(size))
            yield [Value(node, scale) for row in rows for node in row]


def multiply(name: str, plan: Plan, terms: int = 1) -> tuple[str, Fraction]:
    """The function, and the factor that its product lacks."""
    graph, tuning = Graph(), plan.tuning
    lanes = Arithmetic(graph, plan.format.sum_bits, tuning.spare_multiplier)
    nodes, scale = lanes.align(join(lanes, plan.inner, leaf_products(graph, plan, terms)))
    nodes = plan.format.from_sums(graph, nodes, plan.block)
    stores = [graph.store("acc", i * VECTOR_BYTES, node) for i, node in enumerate(nodes)]
    order = interleave(graph.needed_by(stores), tuning)
    return c_function(name, ["acc", "lhs", "rhs"], graph, order, tuning), scale


class Passes:
    """Writes the passes. Each takes the places of its polynomial's blocks, so that a caller can
    redirect those that reach past an end. The splits must come before the join."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.scales = [Fraction(1)] * plan.children  # that each child's product still lacks

    def lanes(self) -> Arithmetic:
        return Arithmetic(Graph(), self.plan.format.bits, self.plan.tuning.spare_multiplier)

    def function(self, signature: str, graph: Graph, stores: Iterable[Node]) -> str:
        name, *parameters = signature.split()
        return c_function(name, parameters, graph, graph.needed_by(stores), self.plan.tuning)

    def store_children(self, signature: str, lanes: Arithmetic, children: Iterable[Block]) -> str:
        stores: list[Node] = []
        for index, child in enumerate(children):
            nodes, scale = lanes.align([self.plan.format.to_operand(lanes.graph, v) for v in child])
            self.scales[index] *= scale
            for node in nodes:
                stores.append(lanes.graph.store("out", len(stores) * self.plan.block_bytes, node))
        return self.function(signature, lanes.graph, stores)

    def split_vector(self, signature: str, blocks: Sequence[Address]) -> str:
        lanes = self.lanes()
        column = [Value(lanes.graph.load(*block)) for block in blocks]
        return self.store_children(signature, lanes, split_vector(lanes, self.plan.outer, column))

    def split_matrix(self, signature: str, blocks: Sequence[Address], wrap: int = 1) -> str:
        """The first half of the blocks, times `wrap`, are the negative diagonals."""
        lanes = self.lanes()
        column = [
            Value(lanes.graph.load(*block)).times(wrap if index < self.plan.ways else 1)
            for index, block in enumerate(blocks)
        ]
        return self.store_children(signature, lanes, split_matrix(lanes, self.plan.outer, column))

    def join(self, signature: str, blocks: Sequence[Address], inner_scale: Fraction) -> str:
        plan, lanes = self.plan, self.lanes()
        graph = lanes.graph

        def child(index: int) -> Block:
            node = plan.format.to_summand(
                graph, graph.load("in", index * plan.product_bytes), plan.ways
            )
            return [Value(node, self.scales[index] * inner_scale)]

        column = join(lanes, plan.outer, map(child, range(plan.children)))
        stores = [
            graph.store(*block, plan.format.to_result(lanes, value))
            for block, value in zip(blocks, column, strict=True)
        ]
        return self.function(signature, graph, stores)
