"""Which runs belong beside each other."""

import re
from collections.abc import Sequence

from kemrank import cores
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.series import Series, group

MODEL_PREFIX = "model:"
_TRIMMINGS = re.compile(r"\((r|tm)\)|\b\d+-core\b|\b(cpu|processor)\b|@.*", re.IGNORECASE)
"""What a processor's own name has, and a paper's name for it lacks."""


def modelled_cores(series: Series) -> list[str]:
    """Those that the run is of: by the CPU that it recorded, and failing that by its labels."""

    def named_in(text: str) -> list[str]:
        words = f" {_words(text)} "
        return [
            core.name
            for core in map(cores.load, cores.names())
            if any(f" {_words(alias)} " in words for alias in (core.title, *core.aliases))
        ]

    if series.platform.startswith(MODEL_PREFIX):
        return [series.platform.removeprefix(MODEL_PREFIX)]
    return named_in(series.state.get("cpu", "")) or named_in(series.name)


def core_of(series: Series) -> str:
    """The same text for all runs of one core."""
    if known := modelled_cores(series):
        return known[0]
    name = series.state.get("cpu") or series.machine or series.platform
    return _words(_TRIMMINGS.sub(" ", name)) or name


def groups(runs: Sequence[Standings]) -> list[list[Standings]]:
    """The runs of each core, then one run per core of each source. Failing those, all the runs."""
    core = {run: core_of(run.series) for run in runs}
    found = list(group(runs, core.get).values())
    for theirs in group(runs, lambda run: run.series.source).values():
        found.append([alike[0] for alike in group(theirs, core.get).values()])
    return [each for each in found if len(each) > 1] or [list(runs)] * (len(runs) > 1)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|[0-9]+", text.casefold()))
