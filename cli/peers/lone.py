"""The peers of a modelled run. The model loads no shared objects, so each is a static program."""

import shlex
import shutil
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from kemrank.cli import ui
from kemrank.cli.builds.builder import OPTIMISATION, Builder
from kemrank.cli.builds.toolchain import TRIPLET
from kemrank.cli.builds.tools import job_count, run_step, tool_environment
from kemrank.cli.catalogue import Catalogue, Task
from kemrank.cli.checks.probe import Probe
from kemrank.cli.hosts.parallel import in_parallel
from kemrank.cli.peers import aarch64, crates, own
from kemrank.cli.peers.linking import GLUE, SHARED, Form, Guest, peer_id
from kemrank.cli.peers.party import SIZES, Guests
from kemrank.cli.setup import packages, paths
from kemrank.cores import Core
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.manifest.contents import Contents

_LINKING = "-Wl,--wrap=getauxval,--undefined=kr_workload_bytes"  # Only the model calls that.
_ARCHIVES = ("harness/libkemrank_lone_peer.a", "harness/libkemrank_probe.a")


class LonePeers(Guests):
    def __init__(
        self,
        builder: Builder,
        core: Core,
        emulator: Sequence[str],
        contents: Contents,
        catalogue: Catalogue,
        pinned: bool,
        owns: Sequence[own.Own],
    ) -> None:
        offered = crates.offers(catalogue.sets, "NEON") if pinned else []
        self.offers = {
            peer_id(name, offer.name): (name, aarch64.as_built(offer)) for name, offer in offered
        }
        super().__init__(catalogue, list(self.offers.values()), owns)
        self.builder, self.core, self.emulator, self.contents = builder, core, emulator, contents
        flags = (*aarch64.core_flags(core), *builder.toolchain.cflags)
        self._for_this_core = replace(builder.toolchain, cflags=flags)
        self._library = self.folder / "ours.a"

    def rehearse(self, each: own.Own) -> str | None:
        """Why the code does not compile, if it does not. This needs none of the library."""
        try:
            own.build(self._for_this_core, each, self.folder, SHARED)
        except UsageError as error:
            return str(error)
        return None

    def probe_of(self, guest: Guest) -> Probe:
        return Probe((*self.emulator, str(guest.file)))

    def is_portable(self, identifier: str) -> bool:
        return identifier in self.offers and self.offers[identifier][1].code == crates.PORTABLE

    def build(self, tasks: Sequence[Task]) -> None:
        """Builds the peers among the tasks."""
        ids = dict.fromkeys(task.id for task in tasks)
        owns = [each for each in self.owns if each.id in ids]
        public = [each for each in ids if each in self.offers]
        siblings = {
            self.catalogue.default(Id(each).set).id for each in (*public, *(o.id for o in owns))
        }
        with self.builder.holding(siblings, *_ARCHIVES) as objects:
            archiver = shutil.which(f"{TRIPLET}-ar") or "ar"
            command = [archiver, "rcsD", str(self._library), *map(str, objects)]
            run_step("gathering the library", command, self.folder, paths.cache() / "seat.log")
        self._build_own(self._for_this_core, owns)
        self._size_new_sets()
        if any(self.offers[each][1].name == "liboqs" for each in public):
            packages.offer([aarch64.CMAKE])
        if public:
            with (
                ui.progress(
                    f"Building the peers for the {self.core.title}", len(public)
                ) as advance,
                closing(in_parallel(self._build_pinned, public, jobs=job_count())) as finished,
            ):
                for _ in finished:
                    advance(1)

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
        sibling = self.catalogue.default(name)
        shake = self.contents.shake_of(self.contents.library.backends[sibling.backend])
        if not shake:
            raise UsageError("this build has no Keccak to expand a peer's coins")
        info = self.catalogue.sets[sibling.set]
        sizes = {size: getattr(info, size) for size in SIZES}
        sizes["rank"] = 1 if info.family == "ntru" else 2  # only whether it has a matrix matters
        macros = {
            "ID": f'"{peer_id(name, peer)}"',
            "HWCAP": self.core.hwcap,
            "SIBLING": f'"{sibling.id}"',
            "SHAKE": f"kr_common_{shake.name.replace('-', '_')}_keccak",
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
        return Form(".elf", ("-static", _LINKING, str(seat), *archives, str(self._library)))
