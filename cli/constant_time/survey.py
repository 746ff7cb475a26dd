"""Chooses an inspector for each platform, and gathers what they find."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kemrank.cli import ui
from kemrank.cli.constant_time.inspector import Inspector, in_parallel
from kemrank.cli.constant_time.taint import Taint
from kemrank.cli.constant_time.traces import Traces
from kemrank.cli.platforms.base import Platform
from kemrank.cli.platforms.native import Native
from kemrank.cli.platforms.qemu import Qemu
from kemrank.cli.setup import packages
from kemrank.errors import UsageError
from kemrank.reports import patterns
from kemrank.reports.results import Check


@dataclass(frozen=True)
class Findings:
    platform: str
    divisions: Check
    leaks: dict[str, Check]
    wiping: dict[str, Check]
    gaps: list[str]


def default_platform() -> str:
    return "native" if sys.platform == "linux" else "model:m1"


def _inspector_of(platform: Platform) -> Inspector:
    if isinstance(platform, Qemu):
        return Traces(platform)
    if type(platform) is not Native:
        raise UsageError(
            f"--constant-time cannot check {platform.name}; it takes native, qemu and the models"
        )
    if sys.platform != "linux":
        raise UsageError("--constant-time needs Valgrind on Linux for native; use model:m1")
    return Taint(platform)


def survey(platforms: Sequence[Platform], only: Sequence[str]) -> Iterator[Findings]:
    inspectors = [_inspector_of(platform) for platform in platforms]
    packages.ensure([need for inspector in inspectors for need in inspector.needs()])
    offered = [inspector.families() for inspector in inspectors]
    families = {name: family for each in offered for name, family in each.items()}
    by_set = {name.partition("/")[0]: family for name, family in families.items()}
    kept = set(patterns.select(only, families, by_set))

    for inspector, names in zip(inspectors, offered, strict=True):
        platform = inspector.platform.name
        if not (ids := [name for name in names if name in kept]):
            ui.note(f"Nothing selected runs on {platform}.")
            continue
        with ui.progress(f"Looking for leaks on {platform}", len(ids)) as advance:
            leaks = inspector.leaks(ids, advance)
            wiped = dict(in_parallel(inspector.wiping, ids))
            divisions = inspector.divisions()
        gaps = inspector.gaps(ids, [name for name in ids if name not in leaks])
        if foreign := dict.fromkeys(name.split("/")[1] for name in inspector.foreign()):
            gaps.append(f"{', '.join(foreign)}, which the library holds and this CPU cannot run")
        yield Findings(
            platform,
            divisions,
            {name: leaks[name] for name in ids if name in leaks},
            {name: wiped[name] for name in ids},
            gaps,
        )
