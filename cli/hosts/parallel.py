"""Spreads work over a machine's cores."""

import re
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event
from typing import TypeVar

from kemrank.cli.hosts.host import Host

_MAX_JOBS = 8
"""Below the ten sessions that an SSH server allows by default."""

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count(host: Host) -> int:
    cores = host.output("nproc") or host.output("getconf", "_NPROCESSORS_ONLN") or ""
    return min(int(cores), _MAX_JOBS) if re.fullmatch("[1-9][0-9]{0,5}", cores) else 1


def in_parallel(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    cancel: Event | None = None,
    jobs: int | None = None,
) -> Generator[tuple[Item, Result], None, None]:
    """Each item with its result, as they finish. `cancel` is set on leaving."""
    pool = ThreadPoolExecutor(jobs or core_count(Host()))
    try:
        started = {pool.submit(work, item): item for item in items}
        for job in as_completed(started):
            yield started[job], job.result()
    finally:
        if cancel:
            cancel.set()
        pool.shutdown(cancel_futures=True)
