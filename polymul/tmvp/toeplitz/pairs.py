"""The generated headers for x86 and Wasm: the linear maps of a chain, as C on vectors.

polymul/tmvp/pairs.h has the loops round them. A leaf's side is always the lanes of one vector.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import prod

from toeplitz import pairs_chains, transforms
from toeplitz.arithmetic import Arithmetic, Value
from toeplitz.graph import Graph, Node
from toeplitz.splits import SPLITS, residue, twos

WIDTHS = (256, 512, 128)
WORD_BITS = 16
MOST_BYTE_BITS = 7  # that schemes/ntru/bytes/product.h promises
OPERATORS = {"add": "{} + {}", "sub": "{} - {}", "mul": "{} * {}", "neg": "-{}"}


class Function(Graph):
    """A C function from the vectors at `in` to those at `out`. The compiler allots registers."""

    def lanewise(self, op: str, bits: int, *args: Node, immediate: int | None = None) -> Node:
        return self.emit(f"{{}} << {immediate}" if op == "shl" else OPERATORS[op], *args)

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
        for node in self.needed_by(stores):
            if node in stores:
                lines.append(f"    {expression(node)};\n")
            elif node.args:
                variable(node)
        head = f"KR_INLINE void {name}(lanes *restrict out, const lanes *restrict in)"
        return f"{head}\n{{\n{''.join(lines)}}}\n"


class Lanes(Arithmetic):
    def by_constant(self, op: str, *args: Node, factor: Fraction) -> Node:
        return self.graph.emit(f"{{}} * {residue(factor, self.bits)}", *args)

    def multiple(self, node: Node, factor: Fraction) -> Node:
        """One multiplication costs no more than a shift or a negation."""
        if factor == 2 ** twos(factor):
            return super().multiple(node, factor)
        return self.by_constant("mul", node, factor=factor)


class Pass:
    """Some splits, fused, on one column of their blocks. A child has `size` columns."""

    def __init__(self, name: str, chain: str, size: int) -> None:
        self.name, self.size = name, size
        self.chain = [SPLITS[word] for word in chain.split()]
        self.ways = prod(split.ways for split in self.chain)
        self.children = prod(len(split.forms) for split in self.chain)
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


def product(chain: str, n: int, bits: int, width: int) -> list[str]:
    """A product of side n or more, with `bits` right bits."""
    outer_chain, inner_chain = chain.split("|")
    inner = Pass("inner", inner_chain, 1)
    outer = Pass("outer", outer_chain, inner.ways)
    lost = -twos(outer.join(inner.join(Fraction(1), last=False), last=True))
    leaf = width // WORD_BITS
    method = "·".join([*chain.replace("|", " ").split(), f"{leaf}×{leaf}"])
    if lost + bits > WORD_BITS:
        raise ValueError(f"{method} loses {lost} bits, but n = {n} has {WORD_BITS - bits}")
    if outer.ways * inner.ways * leaf < n:
        raise ValueError(f"{method} is too small for n = {n}")
    return [
        f'#define METHOD "{method}"',
        f"enum {{ WAYS = {outer.ways}, CHILDREN = {outer.children}, LOST_BITS = {lost} }};",
        f"enum {{ COLUMNS = {inner.ways}, LEAVES = {inner.children} }};",
        "typedef kr_u16v lanes;\n",
        *outer.sources,
        *inner.sources,
    ]


def for_each_width(chains: Sequence[str], n: int, bits: int) -> list[str]:
    parts = []
    for width, chain in zip(WIDTHS, chains, strict=True):
        parts += [
            f"#if KR_VECTOR_BYTES == {width // 8}",
            *product(chain, n, bits, width),
            "#endif\n",
        ]
    return parts


def multiplier(n: int, log_q: int) -> list[str]:
    """For polymul/tmvp/pairs.c."""
    return for_each_width(pairs_chains.MODULO_Q[n], n, log_q)


def byte_product(n: int) -> list[str]:
    """For schemes/ntru/bytes/pairs_bytes.c."""
    return for_each_width(pairs_chains.BYTES[n], n, MOST_BYTE_BITS)


def trit_product(n: int) -> list[str]:
    """For schemes/ntru/bytes/pairs_trits.c: enough bits for any sum of n products of trits."""
    return for_each_width(pairs_chains.TRITS[n], n, (2 * n).bit_length())
