"""The polynomial modulo which the division steps invert."""

from manifest.ring import Ring

ROW_BITS = 64


def row_count(degree: int) -> int:
    """Of neon_wasm/divsteps.c."""
    return degree // ROW_BITS + 1


def in_powers_of_y(half: int) -> list[int]:
    """x^-half + ... + x^half, the highest power first. Such sums obey p' = y * p - p_before."""
    before, p = [1], [1, 1]
    for _ in range(half - 1):
        before, p = p, [(a - b + 1) % 3 - 1 for a, b in zip([*p, 0], [0, 0, *before], strict=True)]
    return p


def of(ring: Ring) -> list[int]:
    """The highest power first. NTRU's is Phi as a polynomial in y = x + 1/x."""
    if ring.wrap == 1:
        return in_powers_of_y(ring.n // 2)
    signs = dict(ring.tail)
    return [1, *(-signs.get(exponent, 0) for exponent in reversed(range(ring.n)))]


def plane(bits: list[bool], rows: int) -> list[int]:
    return [
        sum(bit << (ROW_BITS - 1 - place) for place, bit in enumerate(bits[row::rows]))
        for row in range(rows)
    ]


def header(terms: list[int]) -> list[str]:
    """NEON and Wasm get it sliced."""
    rows = row_count(len(terms) - 1)
    planes = (plane(bits, rows) for bits in ([c != 0 for c in terms], [c < 0 for c in terms]))
    nonzero, negative = (", ".join(map(hex, words)) for words in planes)
    return [
        "#if KR_V128",
        f"static const struct planes modulus = {{{{{nonzero}}}, {{{negative}}}}};",
        "#else",
        f"static const struct kr_reversed modulus = {{{{{str(terms)[1:-1]}}}}};",
        "#endif",
    ]
