"""Prints the C source that defines the twiddles.h of the ISA that the argument names."""

import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import cycle, islice

Q = 3329
ROOT = 17  # a primitive 256th root of unity
LAYERS = 7
LANES = 8  # of a 128-bit vector


def centred(x: int) -> int:
    return (x + Q // 2) % Q - Q // 2


def reversed_bits(i: int) -> int:
    return int(f"{i:0{LAYERS}b}"[::-1], 2)


def zeta(group: int) -> int:
    """The twiddle of a butterfly group. The halves of group g are the groups 2g and 2g + 1."""
    return centred(pow(ROOT, reversed_bits(group), Q))


def gamma(pair: int) -> int:
    """The NTT's pair of values number `pair` is a residue modulo x^2 - gamma."""
    return centred(pow(ROOT, 2 * reversed_bits(pair) + 1, Q))


ONE_OVER_128 = centred(pow(2**LAYERS, -1, Q))
SCALED_LAST = [[ONE_OVER_128], [ONE_OVER_128 * pow(zeta(1), -1, Q)]]


def braced(items: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def array(name: str, values: Iterable[int]) -> str:
    return f"const int16_t kyber_{name}[] = {braced(values)};"


def ref_tables() -> list[str]:
    return [
        f"const int16_t kyber_one_over_128 = {ONE_OVER_128};",
        array("zetas", map(zeta, range(2**LAYERS))),
        array("gammas", map(gamma, range(2**LAYERS))),
    ]


def factor(lanes: Iterable[int], width: int) -> str:
    """A kyber_factor. A short list of lanes repeats."""
    values = [centred(w) for w in islice(cycle(lanes), width)]
    quotients = [round(Fraction(w << 15, Q)) for w in values]
    return f"{{{braced(values)}, {braced(quotients)}}}"


def factors(name: str, rows: Iterable[Iterable[int]], width: int = LANES) -> str:
    entries = braced(factor(row, width) for row in rows)
    return f"KR_ALIGNED const struct kyber_factor kyber_{name}[] = {entries};"


def splats(name: str, values: Iterable[int], width: int = LANES) -> str:
    return f"const kr_s16v kyber_{name}[] = {braced(braced([w] * width) for w in values)};"


def lane_groups() -> list[range]:
    """The butterfly groups in the lanes of each twiddle vector, as butterfly.h numbers them.

    Through five layers a vector lies in one group, whose number is its index. Then each of the 16
    pairs of vectors spans two groups, and in the last layer four.
    """
    whole = [range(group, group + 1) for group in range(32)]
    return whole + [
        range(g, g + span) for span in (2, 4) for g in range(16 * span, 32 * span, span)
    ]


def noise_weights(scale: int) -> list[int]:
    """The weights of the first two layers as one step: see noise_layers in each forward.c."""
    z1, z2, z3 = zeta(1), zeta(2), zeta(3)
    weights = [centred(scale * w) for w in (1, z1, z2, z1 * z2, z3, -z1 * z3)]
    growth = sum(map(abs, weights[:2])) + max(sum(map(abs, weights[i : i + 2])) for i in (2, 4))
    if growth > Q:
        sys.exit("the weights break the bound that noise_layers states")
    return weights


def transform_tables(groups: Sequence[Sequence[int]], width: int) -> list[str]:
    return [
        factors("forward_twiddles", ([zeta(g) for g in row] for row in groups), width),
        factors("inverse_twiddles", ([pow(zeta(g), -1, Q) for g in row] for row in groups), width),
        factors("scaled_last_twiddles", SCALED_LAST, width),
        splats("noise_weights", noise_weights(1), width),
        splats("scaled_noise_weights", noise_weights(ONE_OVER_128), width),
    ]


def pair_tables(width: int) -> list[str]:
    """For the base multiplication of polymul/ntt/kyber/x86_wasm/base.c."""
    radix = 2**16
    cached = [radix * w for pair in range(2**LAYERS) for w in (1, gamma(pair))]
    return [
        factors("radix", [[radix]], width),
        factors("gammas", (cached[i : i + width] for i in range(0, len(cached), width)), width),
    ]


def neon_tables() -> list[str]:
    gammas = (map(gamma, range(i, i + LANES)) for i in range(0, 2**LAYERS, LANES))
    return [*transform_tables(lane_groups(), LANES), factors("gammas", gammas)]


def wasm_tables() -> list[str]:
    groups = [[group for group in row for _ in range(2)] for row in lane_groups()]
    return transform_tables(groups, LANES) + pair_tables(LANES)


def x86_groups(width: int) -> list[list[int]]:
    """The butterfly groups in the lanes of each twiddle vector, as x86/layout.h numbers them.

    A vector of `width` lanes holds width / 2 pairs of values. This follows the pairs of two vectors
    through `regroup`.
    """
    size = width // 2
    rows = [[group] for group in range(8)]
    held = list(range(2 * size))
    for step, layer in enumerate(range(3, LAYERS)):
        a, b = held[:size], held[size:]
        if width == 32:
            held = [pair for both in zip(a, b, strict=True) for pair in both]
        elif step == 1:
            held = a[:4] + b[:4] + a[4:] + b[4:]
        elif step > 1:
            held = [v[i] for i in (0, 1, 4, 5, 2, 3, 6, 7) for v in (a, b)]
        for first in range(2**LAYERS, 2 ** (LAYERS + 1), 2 * size):
            rows.append([(first + held[lane // 2]) >> (LAYERS - layer) for lane in range(width)])
    return rows


def x86_tables_of(width: int) -> list[str]:
    return transform_tables(x86_groups(width), width) + pair_tables(width)


def x86_tables() -> list[str]:
    return ["#if KR_X86 == 512", *x86_tables_of(32), "#else", *x86_tables_of(16), "#endif"]


def main() -> None:
    folder, tables = {
        "ref": ("ref", ref_tables),
        "neon": ("neon_wasm", neon_tables),
        "wasm": ("neon_wasm", wasm_tables),
        "x86": ("x86", x86_tables),
    }[sys.argv[1]]
    header = f'#include "polymul/kyber_domain/{folder}/twiddles.h"'
    print("/* Generated by twiddles.py. */", header, *tables(), sep="\n")


if __name__ == "__main__":
    main()
