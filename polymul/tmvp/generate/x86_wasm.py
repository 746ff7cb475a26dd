"""The generated headers for x86 and Wasm: the linear maps of a chain, as C on vectors.

x86_wasm/steps.h has the loops round them. A leaf's side is always the lanes of one vector.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from codegen.graph import Graph, Node
from codegen.modular import residue, twos
from codegen.recipe import Recipe, RecipeError, points, ways
from codegen.splits import Split

from . import chains, transforms
from .arithmetic import Arithmetic, Value

WIDTHS = (256, 512, 128)
WORD_BITS = 16
MOST_BYTE_BITS = 7  # that polymul/narrow/narrow.h promises
COLUMNS = 12  # a child of so many vectors fits a kernel, however wide they are
OPERATORS = {"add": "{} + {}", "sub": "{} - {}"}


class Function(Graph):
    """A C function from the vectors at `in` to those at `out`. The compiler allots registers."""

    def lanewise(self, op: str, bits: int, *args: Node, immediate: int | None = None) -> Node:
        return self.emit(OPERATORS[op], *args)

    def read(self, index: int, scale: Fraction = Fraction(1)) -> Value:
        return Value(self.emit(f"in[{index}]"), scale)

    def write(self, index: int, node: Node) -> None:
        self.emit(f"out[{index}] = {{}}", node)

    def source(self, name: str) -> str:
        """Each value is computed, or read, just before its first use."""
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

        stores = [node for node in self.nodes.values() if node.text.startswith("out")]
        for node in self.block(stores).code:
            if node in stores:
                lines.append(f"    {expression(node)};\n")
            elif node.args:
                variable(node)
        head = f"KR_INLINE void {name}(lanes *restrict out, const lanes *restrict in)"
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
    """Some splits, fused, on one column of their blocks. A child has `size` columns."""

    def __init__(self, name: str, chain: Sequence[Split], size: int) -> None:
        self.name, self.chain, self.size = name, chain, size
        self.ways, self.children = ways(chain), points(chain)
        self.scales = [Fraction(1)] * self.children
        self.sources = [
            self.split("vector", 1, transforms.split_vector),
            self.split("matrix", 2, transforms.split_matrix),
        ]

    def split(self, operand: str, halves: int, transform: "Transform") -> str:
        code = Function()
        blocks = [code.read(i) for i in range(halves * self.ways)]
        for child, values in enumerate(transform(Lanes(code, WORD_BITS), self.chain, blocks)):
            (scale,) = {value.scale for value in values}
            self.scales[child] *= scale
            for half, value in enumerate(values):
                code.write((halves * child + half) * self.size, value.node)
        return code.source(f"{self.name}_{operand}")

    def join(self, scale: Fraction, last: bool) -> Fraction:
        """The children's products are short of a factor `scale`. Returns the result's."""
        code = Function()
        lanes = Lanes(code, WORD_BITS)
        children = ([code.read(i * self.size, s * scale)] for i, s in enumerate(self.scales))
        rows = transforms.join(lanes, self.chain, children)
        scale = min((row.scale for row in rows), key=twos)
        if last:
            scale = Fraction(2) ** twos(scale)
        for index, row in enumerate(rows):
            code.write(index, lanes.multiple(row.node, row.scale / scale))
        self.sources.append(code.source(f"{self.name}_join"))
        return scale


Transform = Callable[[Arithmetic, transforms.Chain, transforms.Block], Iterator[transforms.Block]]


def recipe_of(text: str, n: int, bits: int, width: int) -> Recipe:
    recipe = Recipe.parse(text)
    recipe.require(n, WORD_BITS - bits)
    if recipe.leaf != width // WORD_BITS:
        raise RecipeError(f"{recipe} needs a leaf of {width // WORD_BITS}, to fill a vector")
    return recipe


def chain_of(text: str, n: int, max_terms: int) -> chains.Chain:
    """Operands that serve several products take all their splits at once."""
    _, depth = chains.of_recipe(
        text, n, max(chains.LARGEST_CHILD, COLUMNS * Recipe.parse(text).leaf)
    )
    return text, depth if max_terms == 1 else text.count(".")


def product(chain: chains.Chain, n: int, bits: int, width: int) -> list[str]:
    """A product of side n or more, with `bits` right bits."""
    recipe, depth = recipe_of(chain[0], n, bits, width), chain[1]
    inner = Pass("inner", recipe.splits[depth:], 1)
    outer = Pass("outer", recipe.splits[:depth], inner.ways)
    lost = -twos(outer.join(inner.join(Fraction(1), last=False), last=True))
    assert lost == recipe.lost_bits
    return [
        f'#define METHOD "{recipe}"',
        f"enum {{ WAYS = {outer.ways}, CHILDREN = {outer.children}, LOST_BITS = {lost} }};",
        f"enum {{ COLUMNS = {inner.ways}, LEAVES = {inner.children} }};",
        "typedef kr_u16v lanes;\n",
        *outer.sources,
        *inner.sources,
    ]


def for_each_width(by_width: Sequence[chains.Chain], n: int, bits: int) -> list[str]:
    parts = []
    for width, chain in zip(WIDTHS, by_width, strict=True):
        parts += [
            f"#if KR_VECTOR_BYTES == {width // 8}",
            *product(chain, n, bits, width),
            "#endif\n",
        ]
    return parts


def multiplier(n: int, log_q: int, max_terms: int, given: str) -> list[str]:
    """For polymul/tmvp/x86_wasm/multiplier.c. A recipe serves the width of its leaf."""
    width = Recipe.parse(given).leaf * WORD_BITS
    return product(chain_of(given, n, max_terms), n, log_q, width)


def byte_product(n: int) -> list[str]:
    """For polymul/narrow/x86_wasm/bytes.c."""
    return for_each_width(chains.PAIRS_BYTES[n], n, MOST_BYTE_BITS)


def trit_product(n: int, wrap: int) -> list[str]:
    """For polymul/narrow/x86_wasm/trits.c: enough bits for any sum of n products of trits.
    Unless the ring is cyclic, a diagonal is the sum of two."""
    return for_each_width(chains.PAIRS_TRITS[n], n, ((2 if wrap else 4) * n).bit_length())
