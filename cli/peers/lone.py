"""The peers of a modelled run. The model loads no shared objects, so each is a static program."""

import shlex
import shutil
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from kemrank.cli import ui
from kemrank.cli.builds.builder import OPTIMISATION, Builder
from kemrank.cli.builds.toolchain import TRIPLET
from kemrank.cli.builds.tools import job_count, run_step, tool_environment
from kemrank.cli.catalogue import Catalogue, Task
from kemrank.cli.checks.probe import Probe
from kemrank.cli.hosts.parallel import in_parallel
from kemrank.cli.peers import aarch64, crates, offers, own, x25519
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
        peers: Collection[str],
        owns: Sequence[own.Own],
    ) -> None:
        offered = offers.of_sets(catalogue.sets, aarch64.RECIPES.keys() & peers, "NEON")
        self.offers = {
            peer_id(name, offer.name): (name, aarch64.as_built(offer)) for name, offer in offered
        }
        super().__init__(catalogue, list(self.offers.values()), owns)
        self.builder, self.core, self.emulator, self.contents = builder, core, emulator, contents
        flags = (*aarch64.core_flags(core), *builder.toolchain.cflags)
        self._for_this_core = replace(builder.toolchain, cflags=flags)
        self._library = self.folder / "ours.a"
        self._table = self.folder / "table.o"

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
        return identifier in self.offers and self.offers[identifier][1].code == offers.PORTABLE

    def build(self, tasks: Sequence[Task]) -> None:
        """Builds the peers among the tasks."""
        ids = dict.fromkeys(task.id for task in tasks)
        owns = [each for each in self.owns if each.id in ids]
        public = [each for each in ids if each in self.offers]
        siblings = {
            self.catalogue.default(Id(each).set).id for each in (*public, *(o.id for o in owns))
        }
        halves = {each: half for each, half in self.catalogue.with_x25519.items() if each in ids}
        with self.builder.holding({*siblings, *halves.values()}, *_ARCHIVES) as objects:
            archiver = shutil.which(f"{TRIPLET}-ar") or "ar"
            command = [archiver, "rcsD", str(self._library), *map(str, objects)]
            run_step("gathering the library", command, self.folder, paths.cache() / "seat.log")
            if halves:
                table = paths.SOURCES / "schemes" / "table.c"
                self._compile(table, self._table, ["-DKR_SELECTED", f"-I{self.builder.folder}"])
        variant = partial(x25519.Variant.of_core, self.core)
        self._build_x25519(self.builder.toolchain, variant, tasks, self._form_with_library)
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
        sibling = self.catalogue.default(name)
        info = self.catalogue.sets[sibling.set]
        sizes = {size: getattr(info, size) for size in SIZES}
        # Only whether it has a matrix matters.
        sizes["rank"] = 1 if info.family in ("ntru", "ntruprime") else 2
        fields = ",".join(f".{field}={value}" for field, value in sizes.items())
        return self._seated(peer_id(name, peer), sibling.id, SIZES=fields)

    def _form_with_library(self, identifier: Id) -> Form:
        """For X25519, whose program also holds the other half of a hybrid."""
        return self._seated(identifier, self.catalogue.with_x25519[identifier], self._table)

    def _seated(self, identifier: str, sibling: Id, *objects: Path, **macros: object) -> Form:
        """Compiles peers/seat.c for the peer, apart from the flags and headers of its code."""
        shake = self.contents.shake_of(self.contents.library.backends[sibling.backend])
        if not shake:
            raise UsageError("this build has no Keccak to expand a peer's coins")
        macros |= {
            "ID": f'"{identifier}"',
            "HWCAP": self.core.hwcap,
            "SIBLING": f'"{sibling}"',
            "SHAKE": f"kr_common_{shake.name.replace('-', '_')}_keccak",
        }
        seat = self.folder / f"seat-{identifier.replace('/', '.')}.o"
        self._compile(GLUE / "seat.c", seat, [f"-DKR_{k}={value}" for k, value in macros.items()])
        files = (seat, *objects, *(self.builder.folder / each for each in _ARCHIVES), self._library)
        return Form(".elf", ("-static", _LINKING, *map(str, files)))

    def _compile(self, source: Path, target: Path, flags: Sequence[str]) -> None:
        command = [*self.builder.toolchain.cc, OPTIMISATION, "-c", str(source), f"-o{target}"]
        command += ["-I.", "-Iinclude", *flags]
        log = paths.cache() / "seat.log"
        run_step(f"building {source.name}", command, paths.SOURCES, log, tool_environment())
