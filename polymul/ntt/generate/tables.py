"""Writes the root tables of transform.h, whose structures are in ref/tables.h and neon/tables.h.

Usage: tables.py OUTPUT
"""

import sys
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

# Each z^4 + 1 is a prime that is 1 modulo 2^16. transform.h checks that they are large enough.
MAIN_Z, SECOND_Z = 80, 48
BLOCK_COUNTS = (64, 128)
ODD_BASES = range(3, 16, 2)
LANES, RADIX = 4, 16
BACKEND_LANES = {"!KR_VECTORS": 1, "KR_NEON": LANES, "KR_WASM": 4}
FRACTION_BITS = 5
ORDER = 256  # of the root of unity whose powers are all the other roots

Initialiser = int | list["Initialiser"] | dict[str, "Initialiser"]


def centred(value: int, modulus: int) -> int:
    return (value + modulus // 2) % modulus - modulus // 2


def rounded_quotient(numerator: int, denominator: int) -> int:
    return (2 * numerator + denominator) // (2 * denominator)


@cache
def powers_of_unity(z: int) -> list[int]:
    """Modulo z^4 + 1, the powers of a root of unity of order ORDER that has z among them."""
    p = z**4 + 1
    candidates = (pow(base, (p - 1) // ORDER, p) for base in count(2))
    unit = next(w for w in candidates if pow(w, ORDER // 8, p) == z)
    return [pow(unit, exponent, p) for exponent in range(ORDER)]


@dataclass(frozen=True)
class Tree:
    """The factors of x^length - wrap.

    Node 1 is the whole, and node j, which is x^m - w^2, has the children 2j and 2j + 1, which are
    x^(m/2) - w and x^(m/2) + w.
    """

    wrap: int

    def constant(self, node: int) -> int:
        """The exponent of c in the node's x^m - c."""
        if node == 1:
            return 0 if self.wrap == 1 else ORDER // 2
        return self.constant(node // 2) // 2 + node % 2 * ORDER // 2

    def split(self, node: int) -> int:
        """The exponent of the node's w."""
        return self.constant(2 * node)


@dataclass(frozen=True)
class Transform(Tree):
    """Splits x^length - wrap modulo z^4 + 1 into `blocks` factors."""

    z: int
    blocks: int
    cofactor: int  # the other prime of a pair, or 1

    @property
    def p(self) -> int:
        return self.z**4 + 1

    def root(self, exponent: int) -> int:
        return powers_of_unity(self.z)[exponent % ORDER]

    def common_fields(self) -> dict[str, Initialiser]:
        return {"wrap": self.wrap, "p": self.p, "p_inverse": centred(pow(self.p, -1, 2**32), 2**32)}

    def ref_tables(self, lanes: int) -> Initialiser:
        def montgomery(value: int) -> int:
            return centred(value * 2**32, self.p)

        def level(size: int) -> list[int]:
            run = max(size // lanes, 1)
            return sorted(range(size, 2 * size), key=lambda node: node % run)

        nodes = [node for depth in range(self.blocks.bit_length() - 1) for node in level(2**depth)]
        leaves = level(self.blocks)
        return self.common_fields() | {
            "one": montgomery(1),
            "scale": montgomery(2**32 * pow(self.blocks, -1, self.p)),
            "cofactor_inverse": montgomery(pow(self.cofactor, -1, self.p)),
            "split": [0, *(montgomery(self.root(self.split(j))) for j in nodes)],
            "join": [0, *(montgomery(self.root(-self.split(j))) for j in nodes)],
            "constant": [montgomery(self.root(self.constant(j))) for j in leaves],
        }

    def twiddle(self, exponents: list[int], scale: int = 1) -> Initialiser:
        values = [centred(scale * self.root(exponent), self.p) for exponent in exponents]
        return [[*values], [rounded_quotient(value * 2**31, self.p) for value in values]]

    def neon_part(self, tops: list[int]) -> Initialiser:
        """The tables of the four layers below one node per lane."""

        def below(depth: int, index: int) -> list[int]:
            return [(top << depth) + index for top in tops]

        # Products carry a Montgomery factor, and in some lanes 1/z from each operand.
        scale = 2**32 * pow(self.blocks * self.cofactor, -1, self.p)
        undivided = 0 if self.wrap == -1 else 2 if self.blocks == LANES * RADIX else LANES
        z_squared = [ORDER // 4 * (lane >= undivided) for lane in range(LANES)]
        leaves = list(zip(below(4, 0), z_squared, strict=True))
        return {
            "split": [
                self.twiddle([self.split(j) for j in below(depth, index)])
                for depth in range(4)
                for index in range(2**depth)
            ],
            "constant": [
                self.twiddle([self.constant(j) for j in below(4, index)]) for index in range(RADIX)
            ],
            "twist": [
                self.twiddle([e - index * self.constant(j) for j, e in leaves], scale)
                for index in range(RADIX)
            ],
        }

    def neon_tables(self) -> Initialiser:
        lanes = list(range(LANES, 2 * LANES))
        parts = self.blocks // (LANES * RADIX)
        factors = [centred(self.root(-j * self.constant(LANES)), self.p) for j in range(LANES)]
        fraction_bits = 0 if self.cofactor == 1 else FRACTION_BITS
        return self.common_fields() | {
            "digits": [self.z, self.z**2, self.z**3 // 16, rounded_quotient(2**15, self.z)],
            "factors": [centred(factor, 2**16) for factor in factors],
            "fractions": [
                rounded_quotient(-f * 2 ** (31 + fraction_bits), self.p) for f in factors
            ],
            "outer_split": self.twiddle([self.split(j) for j in lanes]),
            "outer_join": self.twiddle([-self.split(j) for j in lanes]),
            "cyclic": [self.twiddle([-j * ORDER // RADIX] * LANES) for j in range(RADIX // 2)],
            "parts": [self.neon_part([parts * j + part for j in lanes]) for part in range(parts)],
        }


def render(value: Initialiser) -> str:
    if isinstance(value, dict):
        return "{\n" + "".join(f".{name} = {render(v)},\n" for name, v in value.items()) + "}"
    if isinstance(value, list):
        return "{" + ", ".join(map(render, value)) + "}"
    return str(value)


def good_layout(blocks: int, base: int) -> list[str]:
    """The tables with which neon/layout.h finds coefficients, for blocks of odd degree."""
    rows = blocks // LANES
    runs = [sorted(range(run, LANES * base, base), key=lambda r: r % LANES) for run in range(base)]
    words: Initialiser = [run % base * rows * LANES for run in range(2 * base)]
    sources: Initialiser = [[r * rows for r in quarters] for quarters in runs]
    signs: Initialiser = [[(-1) ** (r // LANES) for r in quarters] for quarters in runs]
    return [
        f"#if NTT_BLOCKS == {blocks} && NTT_BASE == {base} && KR_NEON",
        f"#define NTT_SKEW_PER_ROW {pow(-rows, -1, base)}",
        f"static const uint16_t ntt_run_words[] = {render(words)};",
        f"static const uint16_t ntt_run_sources[][{LANES}] = {render(sources)};",
        f"static const int16_t ntt_run_signs[][{LANES}] = {render(signs)};",
        "#endif",
    ]


def header() -> str:
    moduli = {
        "single": (MAIN_Z, 1),
        "first": (MAIN_Z, SECOND_Z**4 + 1),
        "second": (SECOND_Z, MAIN_Z**4 + 1),
    }
    lines = [
        "/* Generated by polymul/ntt/generate/tables.py. */",
        f"#define NTT_MAIN_PRIME {MAIN_Z**4 + 1}",
        f"#define NTT_SECOND_PRIME {SECOND_Z**4 + 1}",
        f"#define NTT_FRACTION_BITS {FRACTION_BITS}",
    ]
    for blocks in BLOCK_COUNTS:
        for backend, lanes in BACKEND_LANES.items():
            lines.append(f"#if NTT_BLOCKS == {blocks} && {backend}")
            neon = backend == "KR_NEON"
            for name, (z, cofactor) in moduli.items():
                for ring, wrap in (("cyclic", 1), ("negacyclic", -1)):
                    transform = Transform(wrap, z, blocks, cofactor)
                    tables = transform.neon_tables() if neon else transform.ref_tables(lanes)
                    lines.append(
                        f"static const struct ntt_tables ntt_{name}_{ring} = {render(tables)};"
                    )
            lines.append("#endif")
        for base in ODD_BASES:
            lines += good_layout(blocks, base)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).write_text(header(), encoding="utf-8")
