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

from codegen.emit import Function, inline_function
from codegen.fuse import fuse
from codegen.graph import VECTOR_BYTES, Address, Graph, Node
from codegen.kernel import build
from codegen.order import paced
from codegen.recipe import ways
from codegen.scratch import compact

from .arithmetic import ZERO, Arithmetic, Value
from .formats import Sums
from .plans import Plan
from .transforms import Block, join, split_matrix, split_vector


def load_block(graph: Graph, pointer: str, start: int, size: int) -> Block:
    return [Value(graph.load(pointer, start + i)) for i in range(0, size, VECTOR_BYTES)]


class Shelf:
    """Stores the leaves' matrices in a row, so that unaligned loads can slide along each.

    The children at 0 and ∞ are one filter at two shifts, so they overlap by half. With
    `in_registers` an `ext` makes each window, and the stores go unused.
    """

    def __init__(self, graph: Graph, in_registers: bool) -> None:
        self.graph, self.in_registers = graph, in_registers
        self.stores: list[Node] = []

    def put(self, nodes: Sequence[Node]) -> int:
        """Gives the offset of the matrix's main diagonal."""
        half = len(nodes) // 2
        if [store.args[0] for store in self.stores[-half:]] == nodes[:half]:
            nodes = nodes[half:]
        for node in nodes:
            self.stores.append(self.graph.store("shelf", len(self.stores) * VECTOR_BYTES, node))
        return (len(self.stores) - half) * VECTOR_BYTES

    def window(self, diagonal: int, square: int, slide: int) -> Node:
        offset = diagonal + square * VECTOR_BYTES + slide
        first, skew = divmod(offset, VECTOR_BYTES)
        if not self.stores:  # with no inner split, the matrix is read in place
            return self.graph.load("rhs", offset)
        if not skew:
            return self.stores[first].args[0]
        if self.in_registers:
            pair = (store.args[0] for store in self.stores[first : first + 2])
            return self.graph.lanewise("ext", 8, *pair, immediate=skew)
        return self.graph.load("shelf", offset, self.stores[first : first + 2])


def leaf_products(graph: Graph, plan: Plan, terms: int) -> Iterator[Block]:
    """Multiplies the leaves a few at a time, so that their sums are independent."""
    form = plan.format
    lanes = Arithmetic(graph, form.operand_bits, plan.style.shifts)
    size = plan.recipe.leaf // form.lanes
    padding = [Value(ZERO)] * (size * ways(plan.inner) - plan.block // form.lanes)
    shelf = Shelf(graph, form.slides <= plan.style.slides_in_registers)
    matrices, vectors = [], []
    for term in range(terms):
        matrix = load_block(graph, "rhs", term * plan.rhs_bytes, 2 * plan.block_bytes)
        vector = load_block(graph, "lhs", term * plan.lhs_bytes, plan.block_bytes)
        matrices.append(split_matrix(lanes, plan.inner, padding + matrix + padding))
        vectors.append(split_vector(lanes, plan.inner, vector + padding))
    batch = max(1, plan.style.chains // (size * form.sums))

    while True:
        sums: dict[tuple[int, int], Sums] = {}
        for matrix_leaves, vector_leaves in zip(matrices, vectors, strict=True):
            graph.stream = "matrix"
            diagonals, scales = [], []
            for matrix in islice(matrix_leaves, batch):
                nodes, scale = lanes.align(matrix)
                diagonals.append(shelf.put(nodes) if plan.inner else plan.block_bytes)
                scales.append(scale)
            graph.stream = "vector"
            columns = []
            for leaf, vector in enumerate(islice(vector_leaves, batch)):
                nodes, scale = lanes.align([value for value in vector if not value.is_zero])
                columns.append(nodes)
                scales[leaf] *= scale
            graph.stream = "product"
            for step, column, leaf, row in product(
                range(form.steps), range(size), range(len(columns)), range(size)
            ):
                if column < len(columns[leaf]):
                    window = partial(shelf.window, diagonals[leaf], row - column)
                    place = sums.setdefault((leaf, row), {})
                    form.step(graph, place, window, columns[leaf][column], step)
        graph.stream = "join"
        for leaf, scale in enumerate(scales):
            if columns[leaf]:
                rows = (form.gather(graph, sums[leaf, row]) for row in range(size))
                yield [Value(node, scale) for row in rows for node in row]
            else:
                yield [Value(ZERO)] * (size * form.widening)


def multiply(name: str, plan: Plan, terms: int = 1) -> tuple[Function, Fraction]:
    """The function, and the factor that its product lacks."""
    graph, form, style = Graph(), plan.format, plan.style
    lanes = Arithmetic(graph, form.sum_bits, style.shifts)
    rows = join(lanes, plan.inner, leaf_products(graph, plan, terms))
    nodes, scale = lanes.align(rows[: plan.block // form.lanes * form.widening])
    nodes = form.from_sums(graph, nodes, plan.block)
    block = graph.block([graph.store("acc", i * VECTOR_BYTES, x) for i, x in enumerate(nodes)])
    feeds = {"matrix": style.matrix, "vector": style.vector}
    block = fuse(paced(block, "product", feeds, {"join": style.join}), style.kernel)
    compact(block, "shelf")
    return inline_function(name, ["acc", "lhs", "rhs"], build(block, style.kernel)), scale


class Passes:
    """Writes the passes. Each takes the places of its polynomial's blocks, so that a caller can
    redirect those that reach past an end. The splits must come before the join."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.scales = [Fraction(1)] * plan.children  # that each child's product still lacks

    def lanes(self) -> Arithmetic:
        return Arithmetic(Graph(), self.plan.format.bits)

    def function(self, signature: str, graph: Graph, stores: Iterable[Node]) -> Function:
        name, *parameters = signature.split()
        tuning = self.plan.style.passes
        return inline_function(name, parameters, build(fuse(graph.block(stores), tuning), tuning))

    def store_children(
        self, signature: str, lanes: Arithmetic, children: Iterable[Block]
    ) -> Function:
        stores: list[Node] = []
        for index, child in enumerate(children):
            nodes, scale = lanes.align([self.plan.format.to_operand(lanes.graph, v) for v in child])
            self.scales[index] *= scale
            for node in nodes:
                stores.append(lanes.graph.store("out", len(stores) * self.plan.block_bytes, node))
        return self.function(signature, lanes.graph, stores)

    def split_vector(self, signature: str, blocks: Sequence[Address]) -> Function:
        lanes = self.lanes()
        column = [Value(lanes.graph.load(*block)) for block in blocks]
        return self.store_children(signature, lanes, split_vector(lanes, self.plan.outer, column))

    def split_matrix(self, signature: str, blocks: Sequence[Address], wrap: int = 1) -> Function:
        """The first half of the blocks, times `wrap`, are the negative diagonals."""
        lanes = self.lanes()
        column = [
            Value(lanes.graph.load(*block)).times(wrap if index < self.plan.ways else 1)
            for index, block in enumerate(blocks)
        ]
        return self.store_children(signature, lanes, split_matrix(lanes, self.plan.outer, column))

    def join(self, signature: str, blocks: Sequence[Address], inner_scale: Fraction) -> Function:
        plan, lanes = self.plan, self.lanes()
        graph = lanes.graph

        def child(index: int) -> Block:
            node = plan.format.to_summand(
                graph, graph.load("in", index * plan.product_bytes), plan.ways
            )
            value = Value(node, self.scales[index] * inner_scale)
            return [lanes.settled(value) if plan.style.shifts else value]

        column = join(lanes, plan.outer, map(child, range(plan.children)))
        stores = [
            graph.store(*block, plan.format.to_result(lanes, value))
            for block, value in zip(blocks, column, strict=True)
        ]
        return self.function(signature, graph, stores)
