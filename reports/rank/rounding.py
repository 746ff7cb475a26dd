"""How many decimals ratios need, so that rounding never seems to make or break a tie."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from kemrank.reports import stats
from kemrank.reports.results import Origin
from kemrank.reports.stats import Estimate

USUAL = 2
MOST = 12


class Fine(float):
    """A ratio that needs more decimals than usual. It stays one in the frames' object columns."""

    decimals = USUAL


class Verdict(NamedTuple):
    """Whether two rows tie was judged by `quotient`, and they are printed as `top` and `bottom`."""

    quotient: Estimate
    top: float
    bottom: float = 1


def decimals(
    verdicts: Sequence[Verdict], origin: Origin, ranked: Iterable[tuple[int, Estimate]] = ()
) -> int:
    """The fewest with which a reader who divides the printed ratios finds the same ties.

    Neighbours among the `ranked` ratios also print differently if their ranks differ.
    """
    steps = [(a.value, b.value) for (m, a), (n, b) in pairwise(ranked) if m != n]

    def holds(verdict: Verdict, places: int) -> bool:
        def is_close(value: float) -> bool:
            ends = () if verdict.quotient.low is None else (value, value)
            return stats.tied(Estimate(value, *ends), origin)

        close = is_close(verdict.quotient.value)
        if close != stats.tied(verdict.quotient, origin):
            return True  # Noise made this tie, and no digit would show that.
        printed = _printed(verdict.top, verdict.bottom, places)
        return all(is_close(top / bottom) == close for top, bottom in printed if top and bottom)

    def is_enough(places: int) -> bool:
        apart = all(a != b for step in steps for a, b in _printed(*step, places))
        return apart and all(holds(each, places) for each in verdicts)

    return next(filter(is_enough, range(USUAL, MOST)), USUAL)


def _printed(one: float, other: float, places: int) -> list[tuple[float, float]]:
    """As a table rounds them, and as the terminal and the charts do."""
    forms = [f".{places}f", *[".3g"] * (places == USUAL)]
    return [(float(f"{one:{form}}"), float(f"{other:{form}}")) for form in forms]


def with_decimals(ratio: Estimate, places: int) -> Estimate:
    if places == USUAL:
        return ratio
    value = Fine(ratio.value)
    value.decimals = places
    return ratio._replace(value=value)


def alone(ratio: Estimate, origin: Origin) -> Estimate:
    """The ratio of two rows, for printing beside whether they tie."""
    return with_decimals(ratio, decimals([Verdict(ratio, ratio.value)], origin))
