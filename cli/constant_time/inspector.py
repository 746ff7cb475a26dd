"""What each way of looking for leaks offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event
from typing import TypeVar

from kemrank.cli.checks.probe import PATIENCE, job_count, verdict
from kemrank.cli.constant_time import divisions
from kemrank.cli.constant_time.binutils import Binutils
from kemrank.cli.hosts.child import ChildError, replies
from kemrank.cli.hosts.host import Host
from kemrank.cli.platforms.native import Native
from kemrank.cli.platforms.qemu import Qemu
from kemrank.cli.setup.packages import Need
from kemrank.cli.ui import Advance
from kemrank.model.trials import TRIALS, Residue
from kemrank.reports.results import Check

TRIALS_PROGRAM = "harness/secrets/kemrank-trials"
WHOLE_LIBRARY = "harness/secrets/whole.so"
WIPED = "no secret left on the stack"

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], cancel: Event | None = None
) -> Iterator[tuple[Item, Result]]:
    """Each item with its result, as they finish. `cancel` is set on leaving."""
    pool = ThreadPoolExecutor(job_count(Host()))
    try:
        jobs = {pool.submit(work, item): item for item in items}
        for job in as_completed(jobs):
            yield jobs[job], job.result()
    finally:
        if cancel:
            cancel.set()
        pool.shutdown(cancel_futures=True)


def _describe(residue: Residue) -> str:
    remedy = (
        f"it declares {residue.declared} bytes and needs {residue.needed}"
        if residue.needed
        else "no deeper wipe would reach them"
    )
    return f"{residue.operation} leaves secrets in {residue.length} bytes of the stack: {remedy}"


def wiping_verdict(residues: Iterable[Residue]) -> Check:
    return verdict(WIPED, len(TRIALS), [_describe(residue) for residue in residues])


def wiping_by(command: Sequence[str], identifier: str) -> Check:
    """The verdict of the trials' program, which `command` starts."""
    try:
        found = list(replies([*command, identifier], (), PATIENCE))
    except ChildError as error:
        return verdict(WIPED, 0, [str(error)])
    if [each["operation"] for each in found] != list(TRIALS):
        return verdict(WIPED, 0, ["the trials ended early"])
    return wiping_verdict(
        Residue(each["operation"], each["residue"], each["declared"], each["needed"])
        for each in found
        if each["residue"]
    )


class Inspector(ABC):
    def __init__(self, platform: Native | Qemu, binutils: Binutils) -> None:
        self.platform, self.binutils = platform, binutils

    @abstractmethod
    def needs(self) -> list[Need]: ...

    @abstractmethod
    def families(self) -> dict[str, str]:
        """Builds, and gives the family of each id that the platform runs."""

    @abstractmethod
    def foreign(self) -> list[str]:
        """The ids in the library that the platform cannot run."""

    @abstractmethod
    def leaks(self, ids: Sequence[str], advance: Advance) -> dict[str, Check]:
        """Whether secrets steer a branch or an address. It leaves out ids that it cannot run."""

    @abstractmethod
    def wiping(self, identifier: str) -> Check: ...

    def gaps(self, ids: Sequence[str], unchecked: Sequence[str]) -> list[str]:
        """What a user should know that `leaks` did not see."""
        return []

    def divisions(self) -> Check:
        return divisions.check(self.binutils, self.platform.builder.program(WHOLE_LIBRARY))
