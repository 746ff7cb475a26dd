"""Profiles a row on a real processor: by function with Linux's perf, or else by phase."""

import subprocess
from collections import Counter
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from kemrank.cli.catalogue import Task
from kemrank.cli.checks.probe import Probe
from kemrank.cli.profiles.profile import Profile
from kemrank.errors import UsageError
from kemrank.reports.rank import phases
from kemrank.reports.results import Row

ROUNDS = 2000
"""Of about a millisecond each."""
SLOW_NS = 1e6
FEWEST_SAMPLES = 100
RARE = 0.003
ADVICE = "use a model, or native with Linux's perf installed and allowed to sample"


def _samples(harness: Probe, task: Task, rounds: int) -> Counter[str]:
    """Empty if perf is missing, or may not sample."""
    timing = [*harness.command, "time", "clock", "free", str(rounds), "0"]
    with TemporaryDirectory() as folder:
        data = str(Path(folder) / "perf.data")
        record = ["perf", "record", "--no-buildid-cache", "-e", "cpu-clock:u", "-o", data, "--"]
        try:
            quietly = partial(subprocess.run, capture_output=True, check=True, errors="replace")
            quietly([*record, *timing], input=f"{task}\n")
            listed = quietly(["perf", "script", "-i", data, "-F", "ip,sym"])
        except (OSError, subprocess.CalledProcessError):
            return Counter()
    return Counter(line.strip().partition(" ")[2] for line in listed.stdout.splitlines())


def by_function(harness: Probe, task: Task, figure: float) -> Profile | None:
    samples = _samples(harness, task, max(int(ROUNDS / max(figure / SLOW_NS, 1)), 20))
    if samples.total() < FEWEST_SAMPLES:
        return None
    note = (
        f"The shares are of {samples.total():,} samples that perf took in a separate run. "
        "They include the harness's own work between calls."
    )
    common = Counter({name: n for name, n in samples.items() if n >= RARE * samples.total()})
    common[f"(functions under {RARE:.1%})"] = samples.total() - common.total()
    return Profile("function", common, [note])


def by_phase(row: Row) -> Profile:
    if not row.shares:
        raise UsageError(f"{row.id} {row.operation} has no phases; for functions, {ADVICE}")
    return Profile("phase", phases.named(row.shares), [phases.NOTE, f"For functions, {ADVICE}."])
