"""How a repeated run differs from its original: in what was asked, what ran it, and its figures."""

import difflib
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kemrank.errors import UsageError
from kemrank.reports.rank import comparison
from kemrank.reports.rank.comparison import MACHINE_TRAITS, Comparison
from kemrank.reports.results import Request, Results, Run
from kemrank.reports.series import Series, describe_features, from_run

THRESHOLD = 0.05
MOST_LINES = 20
"""Of a file's text."""


class Differences(NamedTuple):
    conditions: list[str]
    figures: Comparison | str
    """Or why they cannot be compared."""


def series_of(results: Results) -> list[Series]:
    return [from_run(results, run) for run in results.runs]


def _changed(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
    for name in dict.fromkeys([*old, *new]):
        if old.get(name) != new.get(name):
            yield f"{name}: was {old.get(name) or 'absent'}, is {new.get(name) or 'absent'}"


def _asked(request: Request) -> dict[str, str]:
    named = {
        name if name == "suite" else f"--{name}": shlex.join(values) or "given"
        for name, values in request.options.items()
    }
    return named | {"KEMRANK_MESON_OPTIONS": request.meson_options}


def _text_changes(what: str, old: str | None, new: str | None) -> list[str]:
    if old is None or new is None:  # The options show that.
        return []
    was, now = old.splitlines(), new.splitlines()
    _, _, *lines = [*difflib.unified_diff(was, now, n=0, lineterm="")] or ["", ""]
    changed = [f"the {what}'s text: {line}" for line in lines if not line.startswith("@")]
    return changed[:MOST_LINES] + [f"the {what}'s text: ..."] * (len(changed) > MOST_LINES)


def _made(run: Run) -> dict[str, str]:
    facts = {
        "machine": run.machine,
        "compiler": run.build.compiler,
        "flags": run.build.flags,
        "program's SHA-256": run.build.binary_sha256[:16],
        "unit": run.unit,
        "counter": run.counter.name,
        "coins": run.coins,
        "optional features": describe_features(run.features) or "not recorded",
        **{name: run.state[name] for name in MACHINE_TRAITS if name in run.state},
        **{f"recipe of {name}": how for name, how in run.recipes.items()},
    }
    return {f"{run.platform} {name}": value for name, value in facts.items()}


def _comparable(runs: Sequence[Series], others: Sequence[Series]) -> list[Series]:
    offered = {(other.platform, other.unit) for other in others}
    return [run for run in runs if (run.platform, run.unit) in offered]


def between(old: Results, before: Sequence[Series], new: Results) -> Differences:
    """`before` is `series_of(old)`, which can fail, and so is made ahead of the long work."""
    found = list(_changed(*({"version": e.version, "commit": e.commit} for e in (old, new))))
    if old.request and new.request:
        found += _changed(_asked(old.request), _asked(new.request))
        found += _text_changes("suite", old.request.suite_text, new.request.suite_text)
        found += _text_changes("tuning", old.request.tuning_text, new.request.tuning_text)
    after = series_of(new)
    runs = dict(zip([*before, *after], [*old.runs, *new.runs], strict=True))
    for was, now in comparison.pair_runs(before, after):
        if was.platform == now.platform:
            found += _changed(_made(runs[was]), _made(runs[now]))
    alike, again = _comparable(before, after), _comparable(after, before)
    found += [f"{run.name} in {run.unit} was not repeated" for run in before if run not in alike]
    found += [f"{run.name} in {run.unit} is new" for run in after if run not in again]
    if not alike:
        return Differences(found, "no run has the same platform and unit in both")
    try:
        return Differences(found, comparison.compare(alike, again, THRESHOLD))
    except UsageError as error:
        return Differences(found, str(error))
