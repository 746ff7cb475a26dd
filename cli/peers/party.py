"""The peers of one run: built, offered to the harness, listed and checked."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from kemrank.cli import ui
from kemrank.cli.builds.toolchain import Toolchain
from kemrank.cli.catalogue import Catalogue, Task
from kemrank.cli.checks.probe import Probe, job_count, verdict
from kemrank.cli.hosts.host import Host
from kemrank.cli.peers import checks, crates, own
from kemrank.cli.peers.linking import SHARED, Form, Guest
from kemrank.cli.setup import paths
from kemrank.errors import UsageError
from kemrank.reports.results import KEM_OPERATIONS, OTHER_FAMILY, Check, Row, SetInfo

SIZES = ("pk_bytes", "sk_bytes", "ct_bytes", "keygen_coin_bytes", "encaps_coin_bytes")


class Guests(ABC):
    """What the platforms that run C peers share. `catalogue` is theirs, with the peers added."""

    def __init__(self, catalogue: Catalogue, owns: Sequence[own.Own]) -> None:
        for each in owns:
            if (each.level is None) != (each.set in catalogue.sets):
                state = "lacks" if each.level is None else "already has"
                raise UsageError(f"{each.name}: this build {state} the set {each.set}")
        self._scratch = TemporaryDirectory(prefix="peers-", dir=paths.cache())
        self.folder = Path(self._scratch.name)
        self.catalogue = catalogue
        self.guests: dict[str, Guest] = {}
        self.unbuilt: dict[str, str] = {}
        """Why a peer is not among the guests, by its id."""
        self._unfit: dict[str, str] = {}

    @abstractmethod
    def probe_of(self, guest: Guest) -> Probe:
        """The program that holds the guest."""

    @abstractmethod
    def _form(self, name: str, peer: str) -> Form:
        """How to link a peer of the named set."""

    def missing(self, tasks: Sequence[Task]) -> dict[Task, str]:
        """The tasks whose peers cannot be built, with the reasons."""
        return {task: self.unbuilt[task.id] for task in tasks if task.id in self.unbuilt}

    def _build_own(self, toolchain: Toolchain, owns: Sequence[own.Own]) -> None:
        for each in owns:
            form = self._form(each.set, each.name)
            try:
                with ui.progress(f"Building {each.name} for {each.set}", 1):
                    self.guests[each.id] = own.build(toolchain, each, self.folder, form)
            except UsageError as error:
                self.unbuilt[each.id] = str(error)

    def _list(self, pinned: Sequence[str], owns: Sequence[own.Own]) -> None:
        self.catalogue = replace(
            self.catalogue,
            sets=self.catalogue.sets | self._new_sets(),
            peers=_tasks(pinned),
            own=_tasks([each.id for each in owns]),
        )

    def _new_sets(self) -> dict[str, SetInfo]:
        """As their first implementation describes them. One that cannot say has no sizes."""
        sets: dict[str, SetInfo] = {}
        unknown: dict[str, SetInfo] = {}
        for guest in self.guests.values():
            if guest.level is None:
                continue
            replies, ending = self.probe_of(guest).collect(["describe", guest.id], [""], Event())
            sizes = dict.fromkeys(SIZES, 0) if ending else replies[0]
            info = SetInfo(family=OTHER_FAMILY, level=guest.level, submitted_multiplier="", **sizes)
            if ending:
                self._unfit[guest.id] = f"first exchange: {ending}"
                unknown[guest.set] = info
            elif sets.setdefault(guest.set, info) != info:
                self._unfit[guest.id] = f"its sizes or coins differ from the first {guest.set}'s"
        return unknown | sets

    def rows(self, tasks: Sequence[Task]) -> list[Row]:
        """Checks each peer in a process of its own."""
        if not tasks:
            return []
        ids = list(dict.fromkeys(task.id for task in tasks))
        cancel = Event()

        def check(name: str) -> tuple[Check, list[str]]:
            if name in self._unfit:
                return verdict("round trips", 1, [self._unfit[name]]), []
            guest = self.guests[name]
            return checks.check(self.probe_of(guest), guest, self.catalogue.sets[guest.set], cancel)

        found = {}
        pool = ThreadPoolExecutor(job_count(Host()))
        try:
            with ui.progress("Checking the peers", len(ids)) as advance:
                for name, (outcome, notes) in zip(ids, pool.map(check, ids), strict=True):
                    found[name] = outcome, self.guests[name].record(notes)
                    advance(1)
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)
        return [
            Row(
                kind="kem",
                id=t.id,
                operation=t.operation,
                check=found[t.id][0],
                peer=found[t.id][1],
            )
            for t in tasks
        ]


class Party(Guests):
    """Shared objects, all offered to one harness. `probe` is the platform's, with them added."""

    def __init__(
        self,
        toolchain: Toolchain,
        probe: Probe,
        catalogue: Catalogue,
        pinned: bool,
        owns: Sequence[own.Own],
    ) -> None:
        super().__init__(catalogue, owns)
        self._build_own(toolchain, owns)
        public = crates.build(toolchain, catalogue.sets, self.folder) if pinned else []
        self.guests |= {guest.id: guest for guest in public}
        options = [("--peer", guest.id, str(guest.file)) for guest in self.guests.values()]
        self.probe = replace(probe, command=sum(options, probe.command))
        self._list([guest.id for guest in public], owns)

    def probe_of(self, guest: Guest) -> Probe:
        return self.probe

    def _form(self, name: str, peer: str) -> Form:
        return SHARED


def _tasks(ids: Sequence[str]) -> list[Task]:
    return [Task("kem", each, operation) for each in ids for operation in KEM_OPERATIONS]
