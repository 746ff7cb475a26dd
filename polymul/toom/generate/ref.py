"""Writes each split of a chain as its evaluation and interpolation matrices, for ref/."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from codegen.modular import centred, twos
from codegen.recipe import ways

from .chains import BASE, Chain, Ring


def initialiser(ring: Ring, matrix: Iterable[Sequence[Fraction | int]]) -> str:
    """Each row has its factors, and a shift for the halvings that the modulus cannot invert."""
    lines = []
    for row in matrix:
        shift = max(twos(x.denominator) for x in row) if ring.wraps else 0
        factors = [centred(x * 2**shift, 2**16 if ring.wraps else ring.q) for x in row]
        lines.append(f"        {{{shift}, {{{str(factors)[1:-1]}}}}},\n")
    return f"    (const struct row[]){{\n{''.join(lines)}    }},"


def header(ring: Ring, chain: Chain) -> list[str]:
    splits = chain.outer + chain.inner
    text = []
    for split in dict.fromkeys(splits):
        text += [
            f"static const struct split {split.name} = {{",
            f"    {split.ways}, {split.points},",
            initialiser(ring, split.forms),
            initialiser(ring, zip(*split.taps, strict=True)),
            "};\n",
        ]
    levels = (f"{{&{s.name}, {BASE * ways(splits[i + 1 :])}}}" for i, s in enumerate(splits))
    return [*text, f"static const struct level chain[] = {{{', '.join(levels)}}};"]
