"""Phi modulo 3 as a polynomial in y = x + 1/x, for the division steps."""

ROW_BITS = 64


def row_count(n: int) -> int:
    """Of neon_wasm/divsteps.c."""
    return n // 2 // ROW_BITS + 1


def in_powers_of_y(half: int) -> list[int]:
    """x^-half + ... + x^half, the highest power first. Such sums obey p' = y * p - p_before."""
    before, p = [1], [1, 1]
    for _ in range(half - 1):
        before, p = p, [(a - b + 1) % 3 - 1 for a, b in zip([*p, 0], [0, 0, *before], strict=True)]
    return p


def plane(bits: list[bool], rows: int) -> list[int]:
    return [
        sum(bit << (ROW_BITS - 1 - place) for place, bit in enumerate(bits[row::rows]))
        for row in range(rows)
    ]


def header(n: int) -> list[str]:
    """NEON and Wasm get it sliced."""
    phi = in_powers_of_y(n // 2)
    planes = (plane(bits, row_count(n)) for bits in ([c != 0 for c in phi], [c < 0 for c in phi]))
    nonzero, negative = (", ".join(map(hex, words)) for words in planes)
    return [
        "#if KR_V128",
        f"static const struct planes phi = {{{{{nonzero}}}, {{{negative}}}}};",
        "#else",
        f"static const struct ntru_reversed phi = {{{{{str(phi)[1:-1]}}}}};",
        "#endif",
    ]
