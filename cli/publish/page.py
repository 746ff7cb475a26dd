"""Builds the static page, which checks and ranks the schemes in its visitor's browser."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from kemrank import __version__
from kemrank.cli.builds import revision
from kemrank.cli.checks import probe, vectors
from kemrank.cli.platforms.wasm import Wasm
from kemrank.cli.selection import suites
from kemrank.cli.wasm.build import SOURCES, WORKLOADS
from kemrank.reports import calm, files, sets, stats
from kemrank.reports.results import FORMAT, KEM_OPERATIONS, SetInfo

WORKERS = 5
"""Each stands for a process. The page goes through every resample of them for a ratio's interval,
as a report does for up to five."""
RULES = {
    "operations": KEM_OPERATIONS,
    "workers": WORKERS,
    "rounds": 5,
    "tie": stats.MEASURED_TIE,
    "tie_without_interval": stats.MODELLED_TIE,
    "confidence": stats.CONFIDENCE,
    "twin_operation": "encaps",
    "calm": {
        "loose": calm.LOOSE,
        "tight": calm.TIGHT,
        "steady_share": calm.STEADY_SHARE,
        "enough_rounds": calm.ENOUGH_ROUNDS,
    },
    "coarse_step": 0.2,
    "most_failures": probe.MAX_FAILURES,
}
"""How the page checks, times and ranks. wasm/page/types.d.ts explains each."""


def _checks(name: str) -> dict[str, object]:
    """What `kemrank run` holds the set to."""
    known, corners = vectors.known_answers(name, 1), vectors.corner_cases(name)
    return {
        "known": {
            "method": known.method,
            "calls": list(map(asdict, known.calls)),
            "seed": known.seeds[0].hex(),
            "digest": known.digest,
        },
        "corners": {"method": corners.method, "calls": list(map(asdict, corners.calls))},
    }


def levels(known: Mapping[str, SetInfo]) -> dict[str, int | None]:
    """Those by which a report ranks, unless told otherwise."""
    return {name: sets.level(name, info.level, "non-local") for name, info in known.items()}


def build(node: Wasm, out: Path) -> None:
    """Node lists the implementations, of which the page offers those of the suite `quick`."""
    catalogue = node.catalogue
    plan = {
        "format": FORMAT,
        "version": __version__,
        "commit": revision.commit(),
        "build": node.builder.record_staged(node.folder).model_dump(),
        "sets": {name: info.model_dump() for name, info in catalogue.sets.items()},
        "levels": levels(catalogue.sets),
        "rules": RULES,
        "ids": list(dict.fromkeys(task.id for task in suites.SUITES["quick"].tasks(catalogue))),
    }
    unused = shutil.ignore_patterns(WORKLOADS, "node.js", "relay.*", "*.ts")
    for part in ("src", "harness", "modules"):
        shutil.copytree(node.folder / part, out / part, ignore=unused)
    shutil.copytree(SOURCES / "page", out / "page", ignore=unused)
    (out / "page" / "index.html").rename(out / "index.html")
    files.write(out / "plan.json", json.dumps(plan))
    for name in catalogue.sets:
        files.write(out / "checks" / f"{name}.json", json.dumps(_checks(name)))
