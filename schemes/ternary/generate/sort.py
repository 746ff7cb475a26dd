"""The straight-line parts of neon/sort.c: Batcher's odd-even networks on rows of four words."""

from collections.abc import Sequence

from codegen.emit import inline_function
from codegen.graph import VECTOR_BYTES, Block, Graph, Node
from codegen.kernel import build
from codegen.schedule import Tuning

Rows = list[Node]

# The M1 looks far enough ahead to take any order.
TUNING = Tuning("a72", lookahead=96, patience=0.002)


def compare_exchange(graph: Graph, a: Node, b: Node) -> Rows:
    return [graph.lanewise(op, 32, a, b) for op in ("smin", "smax")]


def merge(graph: Graph, a: Rows, b: Rows) -> Rows:
    """Two sorted runs, of any lengths, as one."""
    if not a or not b:
        return a + b
    if len(a) == len(b) == 1:
        return compare_exchange(graph, a[0], b[0])
    first, *evens = merge(graph, a[::2], b[::2])
    odds = merge(graph, a[1::2], b[1::2])
    merged = [first]
    while odds and evens:
        merged += compare_exchange(graph, odds.pop(0), evens.pop(0))
    return merged + odds + evens


def sort(graph: Graph, rows: Rows) -> Rows:
    half = len(rows) // 2
    return merge(graph, sort(graph, rows[:half]), sort(graph, rows[half:])) if half else rows


def function(signature: str, graph: Graph, rows: Rows, places: Sequence[int]) -> str:
    """It stores each row as soon as that is done, so that the stores do not queue up."""
    name, *pointers = signature.split()
    offsets = {row: VECTOR_BYTES * at for row, at in zip(rows, places, strict=True)}
    order = []
    for node in graph.block(rows).code:
        order += [node, graph.store("out", offsets[node], node)] if node in offsets else [node]
    return inline_function(name, pointers, build(Block(order), TUNING)).text


def sort_run(unit: int) -> str:
    """In place. The even rows are half of one track, and the odd ones half of the next."""
    graph = Graph()
    places = [i % 2 * 2 * unit + i // 2 for i in range(2 * unit)]
    rows = [graph.load("out", VECTOR_BYTES * at) for at in places]
    return function("sort_run out", graph, sort(graph, rows), places)


def merge_track(unit: int) -> str:
    graph = Graph()
    places = range(2 * unit)
    rows = [graph.load("in", VECTOR_BYTES * at) for at in places]
    return function("merge_track out in", graph, merge(graph, rows[:unit], rows[unit:]), places)


def header(n: int) -> list[str]:
    """neon/sort.c asserts that this is its unit."""
    tracks = 8 if n < 1024 else 16
    unit = -(-n // (8 * tracks))
    return [f"enum {{ GENERATED_UNIT = {unit} }};", sort_run(unit), merge_track(unit)]
