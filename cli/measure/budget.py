"""How many processes and rounds fit into a time budget."""

from dataclasses import dataclass

MIN_PROCESSES, MIN_ROUNDS = 5, 3
"""The least that gives each process a median, and the processes an interval."""
MAX_PROCESSES, MAX_ROUNDS = 50, 40
"""More would only make the results file larger."""
PATIENCE = 15.0
"""The seconds for which even a short run without a budget goes on, while it is disturbed."""


@dataclass(frozen=True)
class Pace:
    """What a process has been seen to take, in seconds."""

    overhead: float
    round: float

    def of(self, rounds: int) -> float:
        return self.overhead + rounds * self.round


def fit(seconds: float, pace: Pace, processes: int, rounds: int) -> tuple[int, int]:
    """The processes and rounds that take about `seconds`, starting from the usual numbers.

    Intervals are taken over processes, so those are the last to be cut and the first to grow.
    """
    count = min(int(seconds / pace.of(rounds)), MAX_PROCESSES)
    if count < processes:
        count = min(int(seconds / pace.of(MIN_ROUNDS)), processes)
    count = max(count, MIN_PROCESSES)
    each = int((seconds / count - pace.overhead) / pace.round)
    return count, max(MIN_ROUNDS, min(each, MAX_ROUNDS))


def spare(seconds: float | None, spent: float, processes: int) -> int:
    """How many more processes a disturbed run may take, after `processes` took `spent` seconds.

    Without a budget, it may take as long again, or longer if it was short.
    """
    if processes < MIN_PROCESSES:  # Such a run is a trial, and not meant for its figures.
        return 0
    left = max(spent, PATIENCE) if seconds is None else seconds - spent
    whole = processes if seconds is None else processes - 1  # A budget's first process is short.
    return max(min(int(whole * (left / spent)), MAX_PROCESSES - processes), 0)
