"""Figures, their ratios, bootstrap intervals and ties."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kemrank.reports.results import Origin, Samples

RESAMPLES = 2000
FEW_ENOUGH = 5
"""Up to so many values, the bootstrap goes through all the resamples that there are."""
SEED = 3329
CONFIDENCE = 0.95
MEASURED_TIE = 0.01
MODELLED_TIE = 0.05

Grid = NDArray[np.float64]
"""A line per process and a column per round, with NaN where there is no sample."""


class Estimate(NamedTuple):
    """A figure, and its interval if several processes gave it."""

    value: float
    low: float | None = None
    high: float | None = None

    def scaled(self, factor: float) -> "Estimate":
        if self.low is None or self.high is None:
            return Estimate(self.value * factor)
        return Estimate(self.value * factor, self.low * factor, self.high * factor)

    @property
    def spread(self) -> float | None:
        """The interval's longer side, as a fraction of the value."""
        if self.low is None or self.high is None:
            return None
        return max(self.high - self.value, self.value - self.low) / self.value


def grid(samples: Samples) -> Grid:
    result = np.full((len(samples), max(map(len, samples), default=0)), np.nan)
    for process, rounds in zip(result, samples, strict=True):
        process[: len(rounds)] = np.array(rounds, dtype=float)
    return result


def overlap(grids: Sequence[Grid]) -> list[Grid]:
    """The grids, cut to the processes and rounds that all of them reached."""
    processes, rounds = (min(each.shape[axis] for each in grids) for axis in (0, 1))
    return [each[:processes, :rounds] for each in grids]


def fastest_rounds(samples: Grid) -> Grid:
    """A value for each process: its fastest round, or NaN if it has none."""
    fastest: Grid = np.fmin.reduce(samples, axis=1, initial=np.nan)
    return fastest


def processes(samples: Grid) -> int:
    """How many have a sample."""
    return int(np.count_nonzero(~np.isnan(fastest_rounds(samples))))


def median(samples: Grid, *, interval: bool = True) -> Estimate | None:
    """The median of the processes' median rounds; None without a sample."""
    counts = np.count_nonzero(~np.isnan(samples), axis=1)
    kept = np.flatnonzero(counts)
    if not len(kept):
        return None
    ordered = np.sort(samples, axis=1)  # NaN sorts last.
    middles = (ordered[kept, (counts[kept] - 1) // 2] + ordered[kept, counts[kept] // 2]) / 2
    middles.sort()
    lower, upper = (len(kept) - 1) // 2, len(kept) // 2
    value = float(middles[lower] + middles[upper]) / 2
    if not interval or len(kept) == 1:
        return Estimate(value)
    draws = _draws(len(kept))
    return _within(value, (middles[draws[lower]] + middles[draws[upper]]) / 2, CONFIDENCE)


def figure(samples: Grid, confidence: float = CONFIDENCE) -> Estimate | None:
    """The lower quartile of the processes' fastest rounds; None without a sample.

    Other work only ever adds time, so this repeats between runs far better than the median does.
    A process that was lucky, in its clock rate or its addresses, does not decide it.
    """
    fastest = np.sort(fastest_rounds(samples))
    fastest = fastest[~np.isnan(fastest)]
    if len(fastest) < 2:
        return Estimate(float(fastest[0])) if len(fastest) else None
    quartile = _quartile(len(fastest))
    return _within(float(fastest[quartile]), fastest[_draws(len(fastest))[quartile]], confidence)


def with_interval(value: float, top: Sequence[Grid], bottom: Sequence[Grid] = ()) -> Estimate:
    """`value` is the sum of the figures of `top`, over that of `bottom` if there is one.

    Each resample draws the same processes for all rows, so what slowed a whole process cancels.
    """
    count = min(map(len, (*top, *bottom)))
    fastest = np.array([fastest_rounds(each[:count]) for each in (*top, *bottom)])
    fastest = fastest[:, ~np.isnan(fastest).any(axis=0)]
    if fastest.shape[1] < 2:
        return Estimate(value)
    figures = np.array([_resampled_figure(each) for each in fastest])
    over = figures[len(top) :].sum(axis=0) if bottom else 1
    return _within(value, figures[: len(top)].sum(axis=0) / over, CONFIDENCE)


def tied(ratio: Estimate, origin: Origin) -> bool:
    """Whether two rows with this ratio cannot be told apart."""
    gap = round(max(ratio.value, 1 / ratio.value) - 1, 12)
    if origin in ("published", "simulated"):
        return gap == 0
    if ratio.low is None or ratio.high is None:  # A model, or a single process.
        return gap < MODELLED_TIE
    return gap <= MEASURED_TIE or ratio.low <= 1 <= ratio.high


def _quartile(count: int) -> int:
    """The position of the lower one."""
    return (count - 1) // 4


def _resampled_figure(fastest: Grid) -> Grid:
    order = fastest.argsort()
    figures: Grid = fastest[order].take(_resampled_quartile(tuple(order.tolist())))
    return figures


@lru_cache(maxsize=4096)
def _resampled_quartile(order: tuple[int, ...]) -> NDArray[np.uint8]:
    """For each resample, where in this order of the processes its draws pass the quartile."""
    times, quartile = _times_drawn(len(order)), _quartile(len(order))
    so_far, position = np.zeros_like(times[:2])
    for process in order:
        so_far += times[process]
        short = so_far <= quartile
        if not np.count_nonzero(short):
            break
        position += short.view(np.uint8)
    return np.array(position)


def _within(value: float, resampled: Grid, confidence: float) -> Estimate:
    ordered, tail = np.sort(resampled), int(len(resampled) * (1 - confidence) / 2)
    return Estimate(value, min(float(ordered[tail]), value), max(float(ordered[-1 - tail]), value))


@cache
def _draws(count: int) -> NDArray[np.uint8]:
    """A column for each resample of `count` values: the positions that it draws, in order."""
    if count <= FEW_ENOUGH:
        draws = np.indices([count] * count).reshape(count, -1)
    else:
        draws = np.random.default_rng(SEED).integers(count, size=(count, RESAMPLES))
    return np.sort(draws, axis=0).astype(np.min_scalar_type(count))


@cache
def _times_drawn(count: int) -> NDArray[np.uint8]:
    """A line for each position, and a column for each resample."""
    draws = _draws(count)
    times = np.zeros_like(draws)
    for positions in draws:
        times[positions, np.arange(len(positions))] += 1
    return times
