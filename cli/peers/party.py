"""The peers of one run: built, offered to the harness, listed and checked."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from kemrank.cli import paths, ui
from kemrank.cli.catalogue import Catalogue, Task
from kemrank.cli.peers import checks, crates, own
from kemrank.cli.peers.linking import Guest
from kemrank.cli.probe import Probe, job_count, verdict
from kemrank.cli.toolchain import Toolchain
from kemrank.errors import UsageError
from kemrank.reports.results import KEM_OPERATIONS, OTHER_FAMILY, Check, Row, SetInfo

_SIZES = ("pk_bytes", "sk_bytes", "ct_bytes", "keygen_coin_bytes", "encaps_coin_bytes")


class Party:
    """`probe` and `catalogue` are the platform's, with the peers added."""

    def __init__(
        self,
        toolchain: Toolchain,
        probe: Probe,
        catalogue: Catalogue,
        pinned: bool,
        owns: Sequence[own.Own],
    ) -> None:
        for each in owns:
            if (each.level is None) != (each.set in catalogue.sets):
                state = "lacks" if each.level is None else "already has"
                raise UsageError(f"{each.name}: this build {state} the set {each.set}")
        self._scratch = TemporaryDirectory(prefix="peers-", dir=paths.cache())
        folder = Path(self._scratch.name)
        guests = []
        for each in owns:
            with ui.progress(f"Building {each.name} for {each.set}", 1):
                guests.append(own.build(toolchain, each, folder))
        if pinned:
            guests += crates.build(toolchain, catalogue.sets, folder)
        self.guests = {guest.id: guest for guest in guests}
        options = [word for guest in guests for word in ("--peer", guest.id, str(guest.file))]
        self.probe = replace(probe, command=(*probe.command, *options))
        self._unfit: dict[str, str] = {}
        self.catalogue = replace(
            catalogue,
            sets=catalogue.sets | self._new_sets(),
            peers=_tasks([guest for guest in guests if guest.pinned]),
            own=_tasks([guest for guest in guests if not guest.pinned]),
        )

    def _new_sets(self) -> dict[str, SetInfo]:
        """As their first implementation describes them. One that cannot say has no sizes."""
        sets: dict[str, SetInfo] = {}
        unknown: dict[str, SetInfo] = {}
        for guest in self.guests.values():
            if guest.level is None:
                continue
            replies, ending = self.probe.collect(["describe", guest.id], [""], Event())
            sizes = dict.fromkeys(_SIZES, 0) if ending else replies[0]
            info = SetInfo(family=OTHER_FAMILY, level=guest.level, submitted_multiplier="", **sizes)
            if ending:
                self._unfit[guest.id] = f"first exchange: {ending}"
                unknown[guest.set] = info
            elif sets.setdefault(guest.set, info) != info:
                self._unfit[guest.id] = f"its sizes or coins differ from the first {guest.set}'s"
        return unknown | sets

    def rows(self, tasks: Sequence[Task]) -> list[Row]:
        """Checks each peer in a process of its own."""
        ids = list(dict.fromkeys(task.id for task in tasks))
        cancel = Event()

        def check(name: str) -> tuple[Check, list[str]]:
            if name in self._unfit:
                return verdict("round trips", 1, [self._unfit[name]]), []
            guest = self.guests[name]
            return checks.check(self.probe, guest, self.catalogue.sets[guest.set], cancel)

        found = {}
        pool = ThreadPoolExecutor(job_count(self.probe.host))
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


def _tasks(guests: Sequence[Guest]) -> list[Task]:
    return [Task("kem", guest.id, operation) for guest in guests for operation in KEM_OPERATIONS]
