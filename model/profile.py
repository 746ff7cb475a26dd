"""Where a traced call spent its cycles."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from kemrank.model.image import UNNAMED, Ranges
from kemrank.model.pipeline import Trace

FOLDERS = ("common", "polymul", "schemes", "harness")
# Narrow products and NTRU Prime's inversion are the same whichever multiplier an id names.
COUNTED_AS = {"polymul/narrow": "schemes", "polymul/inverse": "schemes"}
WIPER = "common/wipe_stack.c"
"""It lies among the hashes, and is none."""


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


def _tops(trace: Trace) -> NDArray[np.str_]:
    """For each of the trace's instructions, the top-level folder under which it counts."""
    sources = trace.image.sources
    used, places = np.unique(sources.find(trace.addresses), return_inverse=True)
    names = (sources.names[index] for index in used)
    tops = ["schemes" if name.endswith(WIPER) else top_of(folder_of(name)) for name in names]
    return np.array(tops)[places]


def share(trace: Trace, top: str) -> float:
    """The fraction of the cycles that count under one top-level folder."""
    return int(trace.spent[_tops(trace) == top].sum()) / trace.cycles


def functions_outside(trace: Trace, tops: Collection[str]) -> Counter[str]:
    """Cycles by function, without those that count under these top-level folders."""
    return by_function(replace(trace, spent=trace.spent * ~np.isin(_tops(trace), list(tops))))


def code_bytes(trace: Trace) -> int:
    """The size of the functions that the call entered."""
    functions = trace.image.functions
    return int(functions.sizes[np.unique(functions.find(trace.addresses))].sum())
