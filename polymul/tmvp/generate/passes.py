"""The linear maps of some splits, as C functions on vectors of words."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from codegen.graph import Graph, Node
from codegen.modular import residue, twos
from codegen.recipe import points, ways
from codegen.splits import Split

from . import transforms
from .arithmetic import Arithmetic, Value

WORD_BITS = 16
OPERATORS = {"add": "{} + {}", "sub": "{} - {}"}

Leaves = Iterator[transforms.Block]
Transform = Callable[[Arithmetic, transforms.Chain, transforms.Block], Leaves]


class Function(Graph):
    """A C function from the vectors at `in` to those at `out`. The compiler allots registers."""

    def lanewise(self, op: str, bits: int, *args: Node, immediate: int | None = None) -> Node:
        return self.emit(OPERATORS[op], *args)

    def read(self, index: int, scale: Fraction = Fraction(1)) -> Value:
        return Value(self.emit(f"in[{index}]"), scale)

    def write(self, index: int, node: Node) -> None:
        self.emit(f"out[{index}] = {{}}", node)

    @property
    def stores(self) -> list[Node]:
        return [node for node in self.nodes.values() if node.text.startswith("out")]

    def source(self, name: str, more: str = "") -> str:
        """Each value is computed, or read, just before its first use. `more` adds parameters."""
        names: dict[Node, str] = {}
        lines = []

        def expression(node: Node) -> str:
            return node.text.format(*map(variable, node.args))

        def variable(node: Node) -> str:
            if node not in names:
                value = expression(node)
                names[node] = f"v{len(names)}"
                lines.append(f"    const lanes {names[node]} = {value};\n")
            return names[node]

        stores = self.stores
        for node in self.block(stores).code:
            if node in stores:
                lines.append(f"    {expression(node)};\n")
            elif node.args:
                variable(node)
        head = f"KR_INLINE void {name}(lanes *restrict out, const lanes *restrict in{more})"
        return f"{head}\n{{\n{''.join(lines)}}}\n"


class Lanes(Arithmetic):
    def multiple(self, node: Node, factor: Fraction) -> Node:
        """One multiplication costs no more than a shift or a negation."""
        if factor == 1:
            return node
        if factor == 2 ** twos(factor):
            return self.graph.emit(f"{{}} << {twos(factor)}", node)
        return self.graph.emit(f"{{}} * {residue(factor, 2**self.bits)}", node)


class Pass:
    """Some splits, fused, on one column of their blocks.

    A child has `size` columns, and the blocks lie `stride` vectors apart."""

    def __init__(self, name: str, chain: Sequence[Split], size: int, stride: int = 1) -> None:
        self.name, self.chain, self.size, self.stride = name, chain, size, stride
        self.ways, self.children = ways(chain), points(chain)
        self.scales = [Fraction(1)] * self.children
        self.sources: list[str] = []
        self.operations = 0

    def keep(self, code: Function, name: str, more: str = "") -> None:
        self.sources.append(code.source(f"{self.name}_{name}", more))
        self.operations += sum(bool(node.args) for node in code.block(code.stores).code)
        self.operations -= len(code.stores)

    def start(self, child: int, halves: int) -> int:
        return halves * child * self.size

    def write(self, code: Function, children: Iterator[list[Node]], halves: int) -> None:
        for child, nodes in enumerate(children):
            for half, node in enumerate(nodes):
                code.write(self.start(child, halves) + half * self.size, node)

    def products(self, code: Function) -> Iterator[Node]:
        return (code.read(self.start(i, 1)).node for i in range(self.children))

    def split(self, operand: str, halves: int, transform: Transform) -> None:
        code = Function()
        blocks = [code.read(i * self.stride) for i in range(halves * self.ways)]

        def children() -> Iterator[list[Node]]:
            for child, values in enumerate(transform(Lanes(code, WORD_BITS), self.chain, blocks)):
                (scale,) = {value.scale for value in values}
                self.scales[child] *= scale
                yield [value.node for value in values]

        self.write(code, children(), halves)
        self.keep(code, operand)

    def write_rows(self, lanes: Lanes, code: Function, children: Leaves, last: bool) -> Fraction:
        """Joins the children's products. Returns the factor that the result is short of."""
        rows = transforms.join(lanes, self.chain, children)
        scale = min((row.scale for row in rows), key=twos)
        if last:
            scale = Fraction(2) ** twos(scale)
        for index, row in enumerate(rows):
            code.write(index * self.stride, lanes.multiple(row.node, row.scale / scale))
        return scale

    def generate(self, scale: Fraction, last: bool = False) -> Fraction:
        """Writes the three maps, for children's products that are short of a factor `scale`.

        Returns the result's."""
        self.split("vector", 1, transforms.split_vector)
        self.split("matrix", 2, transforms.split_matrix)
        code = Function()
        products = zip(self.scales, self.products(code), strict=False)
        children = ([Value(node, own * scale)] for own, node in products)
        scale = self.write_rows(Lanes(code, WORD_BITS), code, children, last)
        self.keep(code, "join")
        return scale
