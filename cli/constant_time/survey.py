"""Chooses an inspector for each platform, and gathers what they find."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from kemrank.cli import ui
from kemrank.cli.constant_time.inspector import Inspector
from kemrank.cli.constant_time.taint import Taint
from kemrank.cli.constant_time.traces import Traces
from kemrank.cli.hosts.parallel import in_parallel
from kemrank.cli.platforms.base import Platform
from kemrank.cli.platforms.native import Native
from kemrank.cli.platforms.qemu import Qemu
from kemrank.cli.selection.suites import families_of
from kemrank.cli.setup import packages
from kemrank.errors import UsageError
from kemrank.manifest.ring import names_a_ring
from kemrank.reports import patterns
from kemrank.reports.results import Check


@dataclass(frozen=True)
class Findings:
    platform: str
    divisions: Check
    leaks: dict[str, Check]
    stepped: dict[str, Check]
    wiping: dict[str, Check]
    gaps: list[str]


def default_platform() -> str:
    return "native" if sys.platform == "linux" else "model:m1"


def _inspector_of(platform: Platform) -> Inspector:
    if platform.leak_method == "traces":
        return Traces(cast(Qemu, platform))
    if not platform.leak_method:
        raise UsageError(
            f"--constant-time cannot check {platform.name}; it takes native, qemu and the models"
        )
    if sys.platform != "linux":
        raise UsageError("--constant-time needs Valgrind on Linux for native; use model:m1")
    return Taint(cast(Native, platform))


def survey(platforms: Sequence[Platform], only: Sequence[str]) -> Iterator[Findings]:
    inspectors = [_inspector_of(platform) for platform in platforms]
    packages.ensure([need for inspector in inspectors for need in inspector.needs()])
    catalogues = [platform.catalogue for platform in platforms]
    entries = [entry for each in catalogues for entry in each.implementations]
    entries = [entry for entry in entries if not names_a_ring(entry.set)]
    families = families_of(catalogues)
    patterns.select(only, (entry.id for entry in entries if entry.runnable), families)
    kept = set(patterns.select(only, (entry.id for entry in entries), families))
    for each in platforms:
        each.build_name()

    for inspector, catalogue in zip(inspectors, catalogues, strict=True):
        platform = inspector.platform.name
        # The search for divisions also reads the code that this CPU cannot run.
        held = [entry for entry in catalogue.implementations if entry.id in kept]
        inspector.held = [entry.id for entry in held]
        ids: list[str] = [entry.id for entry in held if entry.runnable]
        if not ids:
            ui.note(f"Nothing selected runs on {platform}.")
            continue
        divisions = inspector.divisions()
        with ui.progress(f"Looking for leaks on {platform}", len(ids)) as advance:
            leaks = inspector.leaks(ids, advance)
            wiped = dict(in_parallel(inspector.wiping, ids))
        stepped = inspector.stepped(ids, [name for name in ids if name not in leaks])
        gaps = inspector.gaps(ids, [name for name in ids if name not in leaks | stepped])
        if foreign := dict.fromkeys(entry.backend for entry in held if not entry.runnable):
            gaps.append(f"{', '.join(foreign)}, which the library holds and this CPU cannot run")
        yield Findings(
            platform,
            divisions,
            {name: leaks[name] for name in ids if name in leaks},
            {name: stepped[name] for name in ids if name in stepped},
            {name: wiped[name] for name in ids},
            gaps,
        )
