"""Tells from a row's samples, or the fixed workload's, whether other work left it in peace."""

import numpy as np
from numpy.typing import NDArray

from kemrank.reports import stats
from kemrank.reports.stats import Grid

LOOSE = 0.12
"""Wider than a step of the clock rate. A thread that shares the core adds 40% or more."""
TIGHT = 0.03
STEADY_SHARE = 2 / 3
ENOUGH_ROUNDS = 10
"""Of a short run, a third of the rounds are enough."""


def rounds(samples: Grid, tolerance: float = LOOSE) -> NDArray[np.intp]:
    """For each process, how many of its rounds came that close to the fastest of all."""
    fastest = np.fmin.reduce(samples, axis=None, initial=np.nan)
    counts: NDArray[np.intp] = np.count_nonzero(samples <= fastest * (1 + tolerance), axis=1)
    return counts


def taken(samples: Grid) -> int:
    return int(np.count_nonzero(~np.isnan(samples)))


def steady(samples: Grid) -> bool:
    """Whether most rounds agree, which they seldom do beside other work."""
    values = samples[~np.isnan(samples)]
    if not len(values):
        return True
    near = np.abs(values / np.median(values) - 1) <= TIGHT
    return bool(near.mean() > STEADY_SHARE)


def enough(samples: Grid, tolerance: float = LOOSE) -> bool:
    """Whether there are calm rounds for a figure to rest on, in a third of the processes."""
    calm = rounds(samples, tolerance)
    many = calm.sum() >= min(ENOUGH_ROUNDS, taken(samples) / 3)
    return steady(samples) or bool(many and 3 * np.count_nonzero(calm) >= stats.processes(samples))
