"""Where a traced call spent its cycles."""

from collections import Counter
from pathlib import PurePosixPath

import numpy as np

from kemrank.model.image import UNNAMED, Ranges
from kemrank.model.pipeline import Trace

FOLDERS = ("common", "polymul", "schemes", "harness")
# NTRU's products of low precision are the same whichever multiplier an id names.
COUNTED_AS = {"polymul/narrow": "schemes"}


def _by_name(trace: Trace, ranges: Ranges) -> Counter[str]:
    totals = np.bincount(ranges.find(trace.addresses), weights=trace.spent)
    cycles: Counter[str] = Counter()
    for index in np.flatnonzero(totals):
        cycles[ranges.names[index]] += int(totals[index])
    return cycles


def by_function(trace: Trace) -> Counter[str]:
    named = _by_name(trace, trace.image.functions)
    return Counter({name or UNNAMED: cycles for name, cycles in named.items()})


def folder_of(source: str) -> str:
    """A source's path from the project's root, or from the build folder if it is generated."""
    parts = PurePosixPath(source).parts
    tops = [i for i, part in enumerate(parts) if part in FOLDERS]
    return "/".join(parts[tops[-1] : -1]) if tops else ""


def by_folder(trace: Trace) -> Counter[str]:
    """Cycles by the folder of each translation unit. Code outside the library counts under ""."""
    cycles: Counter[str] = Counter()
    for source, spent in _by_name(trace, trace.image.sources).items():
        cycles[folder_of(source)] += spent
    return cycles


def top_of(folder: str) -> str:
    """The top-level folder whose share includes this one."""
    parts = folder.split("/")
    return COUNTED_AS.get("/".join(parts[:2]), parts[0])


def share(trace: Trace, top: str) -> float:
    """The fraction of the cycles that count under one top-level folder."""
    inside = sum(n for folder, n in by_folder(trace).items() if top_of(folder) == top)
    return inside / trace.cycles


def code_bytes(trace: Trace) -> int:
    """The size of the functions that the call entered."""
    functions = trace.image.functions
    return int(functions.sizes[np.unique(functions.find(trace.addresses))].sum())
