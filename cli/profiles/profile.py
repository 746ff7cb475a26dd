"""What a platform can tell about one row."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from kemrank.reports.tables.table import Table


@dataclass(frozen=True)
class Profile:
    part: str
    """What the time is split by: "function" or "phase"."""
    weights: Mapping[str, float]
    """In proportion to each part's time."""
    notes: list[str]
    tables: list[Table] = field(default_factory=list)
    chains: Mapping[tuple[str, ...], float] = field(default_factory=dict)
    """The time spent in the last function of each chain of callers."""
