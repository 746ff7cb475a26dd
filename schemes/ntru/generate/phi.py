"""Phi modulo 3 as a polynomial in y = x + 1/x, for vector/invert_mod_3.c."""


def in_powers_of_y(half: int) -> list[int]:
    """x^-half + ... + x^half, the highest power first. Such sums obey p' = y * p - p_before."""
    before, p = [1], [1, 1]
    for _ in range(half - 1):
        before, p = p, [(a - b + 1) % 3 - 1 for a, b in zip([*p, 0], [0, 0, *before], strict=True)]
    return p


def header(n: int) -> list[str]:
    coefficients = ", ".join(map(str, in_powers_of_y(n // 2)))
    return [f"static const struct ntru_reversed phi = {{{{{coefficients}}}}};"]
