"""The peers of a modelled run. The model loads no shared objects, so each is a static program."""

import os
import shlex
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from kemrank.cli import ui
from kemrank.cli.builds.builder import OPTIMISATION, Builder, run_step, tool_environment
from kemrank.cli.catalogue import Catalogue, Task
from kemrank.cli.checks.probe import Probe
from kemrank.cli.peers import aarch64, crates, own
from kemrank.cli.peers.linking import GLUE, Form, Guest, peer_id
from kemrank.cli.peers.party import SIZES, Guests
from kemrank.cli.setup import packages, paths
from kemrank.cores import Core
from kemrank.errors import UsageError

_ARCHIVES = ("harness/libkemrank_lone_peer.a", "harness/libkemrank_probe.a", "libkemrank.a")


class LonePeers(Guests):
    """The pinned peers are listed at once, and built only when they have been selected."""

    def __init__(
        self,
        builder: Builder,
        core: Core,
        emulator: Sequence[str],
        catalogue: Catalogue,
        pinned: bool,
        owns: Sequence[own.Own],
    ) -> None:
        super().__init__(catalogue, owns)
        self.builder, self.core, self.emulator = builder, core, emulator
        builder.build(*_ARCHIVES)
        flags = (*aarch64.core_flags(core), *builder.toolchain.cflags)
        self._build_own(replace(builder.toolchain, cflags=flags), owns)
        offered = crates.offers(catalogue.sets, "NEON") if pinned else []
        self.offers = {peer_id(name, offer.name): (name, offer) for name, offer in offered}
        self._list(list(self.offers), owns)

    def probe_of(self, guest: Guest) -> Probe:
        return Probe((*self.emulator, str(guest.file)))

    def is_portable(self, identifier: str) -> bool:
        return identifier in self.offers and self.offers[identifier][1].code == crates.PORTABLE

    def missing(self, tasks: Sequence[Task]) -> dict[Task, str]:
        wanted = list(dict.fromkeys(task.id for task in tasks if task.id in self.offers))
        if any(self.offers[each][1].name == "liboqs" for each in wanted):
            packages.offer([aarch64.CMAKE])
        if wanted:
            pool = ThreadPoolExecutor(os.cpu_count())
            try:
                title = f"Building the peers for the {self.core.title}"
                with ui.progress(title, len(wanted)) as advance:
                    for _ in pool.map(self._build_pinned, wanted):
                        advance(1)
            finally:
                pool.shutdown(cancel_futures=True)
        return super().missing(tasks)

    def _build_pinned(self, identifier: str) -> None:
        name, offer = self.offers[identifier]
        toolchain = self.builder.toolchain
        try:
            library = aarch64.build(offer, name, toolchain, self.core)
            self.guests[identifier] = crates.guest(
                toolchain,
                library.offer,
                name,
                self.catalogue.sets[name],
                self.folder,
                [*map(str, library.files), "-Wl,--gc-sections"],
                shlex.join(library.flags),
                self._form(name, offer.name),
            )
        except UsageError as error:
            self.unbuilt[identifier] = str(error)

    def _form(self, name: str, peer: str) -> Form:
        """Compiles peers/seat.c for the peer, apart from the flags and headers of its code."""
        runnable = [entry for entry in self.catalogue.implementations if entry.runnable]
        sibling = next((entry for entry in runnable if entry.set == name), runnable[0])
        info = self.catalogue.sets[sibling.set]
        sizes = {size: getattr(info, size) for size in SIZES}
        sizes["rank"] = 1 if info.family == "ntru" else 2  # only whether it has a matrix matters
        macros = {
            "ID": f'"{peer_id(name, peer)}"',
            "HWCAP": self.core.hwcap,
            "SIBLING": f'"{sibling.id}"',
            "SIZES": ",".join(f".{field}={value}" for field, value in sizes.items()),
        }
        seat = self.folder / f"seat-{peer}.{name}.o"
        command = [
            *(*self.builder.toolchain.cc, OPTIMISATION, "-c", str(GLUE / "seat.c"), f"-o{seat}"),
            *("-I.", "-Iinclude", *(f"-DKR_{key}={value}" for key, value in macros.items())),
        ]
        log = paths.cache() / "seat.log"
        run_step("building seat.c", command, paths.SOURCES, log, tool_environment())
        archives = (str(self.builder.folder / each) for each in _ARCHIVES)
        return Form(".elf", ("-static", "-Wl,--wrap=getauxval", str(seat), *archives))
