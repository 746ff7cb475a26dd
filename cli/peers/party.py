"""The peers of one run: built, offered to the harness, listed and checked."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from kemrank.cli import ui
from kemrank.cli.builds.toolchain import Toolchain
from kemrank.cli.catalogue import Catalogue, Task, kem_tasks
from kemrank.cli.checks.probe import Depth, Probe, verdict
from kemrank.cli.hosts.host import Host
from kemrank.cli.hosts.parallel import in_parallel
from kemrank.cli.peers import checks, native, own, x25519
from kemrank.cli.peers.linking import SHARED, Form, Guest, peer_id
from kemrank.cli.peers.offers import Offer
from kemrank.cli.setup import paths
from kemrank.errors import CONTROL, UsageError
from kemrank.ids import Id
from kemrank.reports.results import OTHER_FAMILY, Check, Row, SetInfo

SIZES = ("pk_bytes", "sk_bytes", "ct_bytes", "keygen_coin_bytes", "encaps_coin_bytes")


class Guests(ABC):
    """What the platforms that run C peers share. `catalogue` is theirs, with the peers added.

    Peers are listed at once, and built only when they have been selected."""

    def __init__(
        self,
        catalogue: Catalogue,
        pinned: Sequence[tuple[str, Offer]],
        owns: Sequence[own.Own],
    ) -> None:
        for each in owns:
            if (each.level is None) != (each.set in catalogue.sets):
                state = "lacks" if each.level is None else "already has"
                raise UsageError(f"{each.name}: this build {state} the set {each.set}")
        self._scratch = TemporaryDirectory(prefix="peers-", dir=paths.cache())
        self.folder = Path(self._scratch.name)
        self.owns = owns
        new = {each.set: _new_set(each.level, {}) for each in owns if each.level is not None}
        self.catalogue = replace(
            catalogue,
            sets=catalogue.sets | new,
            peers=[
                task for name, offer in pinned for task in offer.tasks(peer_id(name, offer.name))
            ],
            own=kem_tasks(each.id for each in owns),
        )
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
                    self.guests[each.id], account = own.build(toolchain, each, self.folder, form)
                ui.note(CONTROL.sub("?", account))
            except UsageError as error:
                self.unbuilt[each.id] = str(error)

    def _build_x25519(
        self,
        toolchain: Toolchain,
        variant: Callable[[], x25519.Variant],
        tasks: Sequence[Task],
        form_of: Callable[[Id], Form],
    ) -> None:
        if ids := [*dict.fromkeys(t.id for t in tasks if t.id in self.catalogue.with_x25519)]:
            guests, unbuilt = x25519.build(toolchain, variant(), ids, self.folder, form_of)
            self.guests |= guests
            self.unbuilt |= unbuilt

    def _size_new_sets(self) -> None:
        """As their first implementation describes them. One that cannot say has no sizes."""
        sets: dict[str, SetInfo] = {}
        for guest in self.guests.values():
            if guest.level is None:
                continue
            replies, ending = self.probe_of(guest).collect(["describe", guest.id], [""], Event())
            if ending:
                self._unfit[guest.id] = f"first exchange: {ending}"
                continue
            info = _new_set(guest.level, replies[0])
            if sets.setdefault(guest.set, info) != info:
                self._unfit[guest.id] = f"its sizes or coins differ from the first {guest.set}'s"
        self.catalogue = replace(self.catalogue, sets=self.catalogue.sets | sets)

    def rows(self, tasks: Sequence[Task]) -> list[Row]:
        """Checks each peer in a process of its own."""
        if not tasks:
            return []
        ids = list(dict.fromkeys(task.id for task in tasks))
        prepared = {task.id for task in tasks if task.is_prepared}
        cancel = Event()

        def check(name: str) -> tuple[Check, list[str]]:
            if name in self._unfit:
                return verdict("round trips", 1, [self._unfit[name]]), []
            guest = self.guests[name]
            if name in self.catalogue.with_x25519:  # Held to the same rules as our own code.
                its = [task for task in tasks if task.id == name]
                return self.probe_of(guest).check(its, Depth.QUICK)[its[0]], []
            info = self.catalogue.sets[guest.set]
            return checks.check(self.probe_of(guest), guest, info, cancel, name in prepared)

        found = {}
        with (
            ui.progress("Checking the peers", len(ids)) as advance,
            closing(in_parallel(check, ids, cancel)) as finished,
        ):
            for name, (outcome, notes) in finished:
                guest = self.guests[name]
                records = guest.record(notes), guest.record([*notes, *guest.prepared_notes])
                found[name] = outcome, records
                advance(1)
        return [
            Row(
                kind="kem",
                id=t.id,
                operation=t.operation,
                check=found[t.id][0],
                peer=found[t.id][1][t.is_prepared],
            )
            for t in tasks
        ]


class Party(Guests):
    """Shared objects, all offered to one harness."""

    probe: Probe

    def __init__(
        self,
        toolchain: Toolchain,
        catalogue: Catalogue,
        peers: Collection[str],
        owns: Sequence[own.Own],
    ) -> None:
        self.target = native.target_of(toolchain)
        self.offered = native.offered(self.target, catalogue.sets, peers)
        super().__init__(catalogue, self.offered, owns)
        self.toolchain = toolchain
        self._build_own(toolchain, owns)

    def join(self, harness: Probe, tasks: Sequence[Task]) -> Probe:
        """Builds the peers among the tasks, and gives the harness with them added."""
        ids = {task.id for task in tasks}
        if chosen := [
            (name, each) for name, each in self.offered if peer_id(name, each.name) in ids
        ]:
            built = native.build(self.target, chosen, self.catalogue.sets, self.folder)
            self.guests |= {guest.id: guest for guest in built}
        variant = partial(x25519.Variant.of_host, Host())
        self._build_x25519(self.toolchain, variant, tasks, lambda _: SHARED)
        self.guests = {name: guest for name, guest in self.guests.items() if name in ids}
        options = [("--peer", guest.id, str(guest.file)) for guest in self.guests.values()]
        self.probe = replace(harness, command=sum(options, harness.command))
        self._size_new_sets()
        return self.probe

    def probe_of(self, guest: Guest) -> Probe:
        return self.probe

    def _form(self, name: str, peer: str) -> Form:
        return SHARED


def _new_set(level: int, sizes: Mapping[str, int]) -> SetInfo:
    known = dict.fromkeys(SIZES, 0) | dict(sizes)
    return SetInfo(family=OTHER_FAMILY, level=level, submitted_multiplier="", **known)
