"""The ways in which a table shows a number."""

import math

from kemrank.reports.rank.rounding import Fine


def count(value: float) -> str:
    return f"{value:,.0f}"


def figure(value: float) -> str:
    return count(value) if value >= 99.95 else f"{value:.1f}" if value >= 10 else f"{value:.3g}"


def ratio(value: float) -> str:
    """Two decimals, or three digits where two decimals could cost over 1%."""
    if isinstance(value, Fine):
        return f"{value:.{value.decimals}f}"
    return f"{value:.2f}" if value >= 0.5 else f"{value:#.3g}"


def percent(value: float) -> str:
    return f"{value:.1%}"


def change(value: float) -> str:
    return f"{value:+z.1%}"


def short(value: float) -> str:
    """Three digits and a prefix, such as 45.2k."""
    rounded = float(f"{value:.3g}")
    power = min(max(int(math.log10(rounded) // 3), 0), 4)
    return three_digits(rounded / 1000**power) + ("", "k", "M", "G", "T")[power]


def three_digits(value: float) -> str:
    if value < 9.995 or isinstance(value, Fine):
        return ratio(value)
    return f"{value:.{0 if value >= 99.95 else 1}f}"
