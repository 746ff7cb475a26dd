"""Writes each split of a chain as its evaluation and interpolation matrices, for ref.c."""

from collections.abc import Sequence
from fractions import Fraction

from toomgen.arithmetic import centred, twos_in
from toomgen.chains import BASE, Chain, Ring, ways
from toomgen.splits import Matrix, evaluation_matrix, interpolation_matrix


def shift(ring: Ring, row: Sequence[Fraction]) -> int:
    """The power of two in a row's denominators, where the modulus has no inverse for it."""
    return max(twos_in(x.denominator) for x in row) if ring.wraps else 0


def initialiser(ring: Ring, matrix: Matrix) -> str:
    modulus = 2**16 if ring.wraps else ring.q
    lines = []
    for row in matrix:
        scaled = [x * 2 ** shift(ring, row) for x in row]
        factors = [centred(x.numerator * pow(x.denominator, -1, modulus), modulus) for x in scaled]
        lines.append(f"        {{{shift(ring, row)}, {{{str(factors)[1:-1]}}}}},\n")
    return f"    (const struct row[]){{\n{''.join(lines)}    }},"


def header(ring: Ring, chain: Chain) -> list[str]:
    splits = chain.outer + chain.inner
    lost = sum(max(shift(ring, row) for row in interpolation_matrix(split)) for split in splits)
    if ring.wraps and lost > ring.spare_bits:
        raise ValueError(f"the chain loses {lost} bits of {ring.spare_bits} spare")
    text = []
    for split in dict.fromkeys(splits):
        text += [
            f"static const struct split {split.name} = {{",
            f"    {split.ways}, {split.points},",
            initialiser(ring, evaluation_matrix(split)),
            initialiser(ring, interpolation_matrix(split)),
            "};\n",
        ]
    levels = (f"{{&{s.name}, {BASE * ways(splits[i + 1 :])}}}" for i, s in enumerate(splits))
    return [*text, f"static const struct level chain[] = {{{', '.join(levels)}}};"]
