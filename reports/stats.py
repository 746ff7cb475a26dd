"""Medians, paired ratios, bootstrap intervals and ties."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kemrank.reports.results import Origin, Samples

RESAMPLES = 4000
SEED = 3329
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


def process_medians(samples: Grid) -> Grid:
    """The median round of each process that has one, in ascending order."""
    counts = np.count_nonzero(~np.isnan(samples), axis=1)
    kept = np.flatnonzero(counts)
    ordered = np.sort(samples, axis=1)  # NaN sorts last.
    middles: Grid = ordered[kept, (counts[kept] - 1) // 2] + ordered[kept, counts[kept] // 2]
    return np.sort(middles) / 2


def estimate(samples: Grid, *, interval: bool = True) -> Estimate | None:
    """The median over processes, bootstrapped over processes; None without a sample."""
    medians = process_medians(samples)
    figure = _bootstrap(medians, (len(medians) - 1) // 2, len(medians) // 2, 0.95)
    return figure if interval or not figure else Estimate(figure.value)


def quiet(samples: Grid) -> Estimate | None:
    """The lower quartile of the processes' fastest rounds, bootstrapped over processes.

    Other work only ever adds time, so this repeats between runs far better than the median does.
    The interval is of 99%, since a comparison fails if any one of its many rows does.
    """
    fastest = np.sort(np.fmin.reduce(samples, axis=1, initial=np.nan))
    fastest = fastest[~np.isnan(fastest)]
    quartile = (len(fastest) - 1) // 4
    return _bootstrap(fastest, quartile, quartile, 0.99)


def _bootstrap(ordered: Grid, lower: int, upper: int, confidence: float) -> Estimate | None:
    """The mean of the values at two positions, and its spread over resamples."""
    if len(ordered) == 0:
        return None
    value = float(ordered[lower] + ordered[upper]) / 2
    if len(ordered) == 1:
        return Estimate(value)
    draws = _sorted_draws(len(ordered))
    resampled = np.sort(ordered[draws[lower]] + ordered[draws[upper]]) / 2
    tail = round(RESAMPLES * (1 - confidence) / 2)
    return Estimate(value, float(resampled[tail]), float(resampled[-1 - tail]))


def paired_ratio(top: Grid, bottom: Grid) -> Estimate | None:
    """Divides within each round, then takes the medians; None if no round has both."""
    top, bottom = overlap([top, bottom])
    return estimate(top / bottom)


def tied(ratio: Estimate, origin: Origin) -> bool:
    """Whether two rows with this ratio cannot be told apart."""
    gap = round(max(ratio.value, 1 / ratio.value) - 1, 12)
    if origin in ("published", "simulated"):
        return gap == 0
    if ratio.low is None or ratio.high is None:  # A model, or a single process.
        return gap < MODELLED_TIE
    return gap <= MEASURED_TIE or ratio.low <= 1 <= ratio.high


@cache
def _sorted_draws(count: int) -> NDArray[np.int64]:
    """A column for each resample of `count` values: the positions that it draws, in order."""
    return np.sort(np.random.default_rng(SEED).integers(count, size=(count, RESAMPLES)), axis=0)
