"""What each way of looking for leaks offers."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from kemrank.cli.builds.binutils import Binutils, Place
from kemrank.cli.checks.probe import PATIENCE, verdict
from kemrank.cli.constant_time import divisions
from kemrank.cli.hosts.child import ChildError, replies
from kemrank.cli.platforms.native import Native
from kemrank.cli.platforms.qemu import Qemu
from kemrank.cli.setup.packages import Need
from kemrank.cli.ui import Advance
from kemrank.model.trials import TRIALS, Residue
from kemrank.reports.results import Check

TRIALS_PROGRAM = "harness/secrets/kemrank-trials"
WHOLE_LIBRARY = "harness/secrets/whole.so"
WIPED = "no secret left on the stack"


def _describe(residue: Residue) -> str:
    remedy = (
        f"it declares {residue.declared} bytes and needs {residue.needed}"
        if residue.needed
        else "no deeper wipe would reach them"
    )
    return f"{residue.operation} leaves secrets in {residue.length} bytes of the stack: {remedy}"


def describe_leak(operation: str, trial: str, what: str, place: Place) -> str:
    return f"{operation}: {what} in {place} tells {TRIALS[operation][0]} from {trial}"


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
        self.held: Collection[str] = ()
        """The ids that its programs hold. Set this before any check."""

    def program(self, target: str) -> Path:
        return self.platform.builder.program(target, self.held)

    @abstractmethod
    def needs(self) -> list[Need]: ...

    @abstractmethod
    def leaks(self, ids: Sequence[str], advance: Advance) -> dict[str, Check]:
        """Whether secrets steer a branch or an address. It leaves out ids that it cannot run."""

    def stepped(self, ids: Sequence[str], unchecked: Sequence[str]) -> dict[str, Check]:
        """The same, for the ids with code that `leaks` could not run."""
        return {}

    @abstractmethod
    def wiping(self, identifier: str) -> Check: ...

    def gaps(self, ids: Sequence[str], unchecked: Sequence[str]) -> list[str]:
        """What a user should know that neither `leaks` nor `stepped` saw."""
        return []

    def divisions(self) -> Check:
        return divisions.check(self.binutils, self.program(WHOLE_LIBRARY))
