"""The cycle model of one core. QEMU checks the very binary that the model then runs."""

import threading
from collections import Counter as Tally
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cache, cached_property, partial
from pathlib import Path
from statistics import fmean
from typing import cast

from kemrank import cores
from kemrank.cli import ui
from kemrank.cli.builds.tools import job_count
from kemrank.cli.catalogue import Task
from kemrank.cli.checks.probe import Depth
from kemrank.cli.measure import phases
from kemrank.cli.measure.row_cache import RowCache
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.peers import aarch64, crates
from kemrank.cli.peers.linking import Guest
from kemrank.cli.peers.lone import LonePeers
from kemrank.cli.peers.own import Own
from kemrank.cli.platforms.qemu import EMULATOR, Qemu
from kemrank.cli.profiles import modelled
from kemrank.cli.profiles.profile import Profile
from kemrank.cli.setup import paths
from kemrank.manifest.ring import names_a_ring
from kemrank.model import profile
from kemrank.model.bench import Bench, PeerBench
from kemrank.model.image import Image, ModelError
from kemrank.model.pipeline import Trace
from kemrank.reports.results import Counter, Row, Run, Skipped

PIPELINE = "model/pipeline.so"
MOST_THREADS = 8  # each holds two emulators
_image = cache(Image)


class Modelled(Qemu):
    measures = profiles = runs_public_peers = runs_own_code = has_x25519 = True
    has_counters = False
    party: LonePeers | None = None

    @property
    def model(self) -> cores.Core:
        return cores.load(self.name.removeprefix("model:"))

    @cached_property
    def pipeline(self) -> Path:
        return self.builder.program(PIPELINE)

    @property
    def image(self) -> Image:
        return _image(self.binary)

    def bench(self) -> Bench:
        return Bench(self.image, self.model, self.pipeline)

    def _bench_of(self, task: Task, core: cores.Core) -> Bench:
        if guest := self.party and self.party.guests.get(task.id):
            return PeerBench(_image(guest.file), core, self.pipeline)
        return Bench(self.image, core, self.pipeline)

    def profile(self, task: Task, row: Row, figure: float) -> Profile:
        return modelled.explain(partial(self._bench_of, task), self.model, task)

    def fetch_peers(self, names: Collection[str]) -> None:
        if aarch64.RECIPES.keys() & names:
            crates.fetch()

    def invite(self, names: Collection[str], owns: Sequence[Own]) -> None:
        """Adds peers, built for this core."""
        self.party = LonePeers(
            self.builder, self.model, EMULATOR, self.contents, self.catalogue, names, owns
        )
        self.catalogue = self.party.catalogue

    def refusal(self, own: Own) -> str | None:
        return self.party.rehearse(own) if self.party else None

    def missing(self, tasks: Sequence[Task]) -> dict[Task, str]:
        if not self.party:
            return {}
        self.party.build(tasks)
        self.catalogue = self.party.catalogue
        return self.party.missing(tasks)

    def too_slow(self, task: Task) -> str | None:
        if self.party and self.party.is_portable(task.id):
            return "has no NEON code; the suite `schemes` has it"
        if task.kind == "kem" and task.id.backend == "ref":
            family = self.catalogue.sets[task.id.set].family
            # Even checking NTRU Prime's takes seconds in the emulator.
            if family == "ntruprime" or (family, task.operation) == ("ntru", "keygen"):
                return "slow to model; the suite `schemes` has it"
        return None

    def start(self, sampling: Sampling) -> Run:
        return Run(
            platform=self.name,
            machine=f"{self.model.title} (model)",
            build=self.builder.record(self.binary),
            unit="modelled-cycles",
            origin="modelled",
            counter=Counter(name="model"),
            coins=sampling.coins,
        )

    def _cache(self, sampling: Sampling, guest: Guest | None) -> RowCache:
        """Of our rows, or of a peer's, which outlast most changes to the library."""
        patterns = ["model/*.py", "cores/*.*", "vectors/**/*.json", "cli/peers/checks.py"]
        patterns.append("cli/measure/phases.py")
        inputs = [path for pattern in patterns for path in paths.SOURCES.glob(pattern)]
        inputs += [guest.file if guest else self.binary, self.pipeline, Path(__file__)]
        label = guest and (guest.record([]), guest.pinned, guest.level)
        return RowCache(f"{self.name} {sampling.coins} {label}", inputs)

    def _checked(self, tasks: Sequence[Task]) -> dict[Task, Row]:
        """Rows without figures."""
        theirs = [task for task in tasks if self.party and task.id in self.party.guests]
        ours = [task for task in tasks if task not in theirs]
        checks = self.check(ours, Depth.QUICK) if ours else {}
        rows = {t: Row(kind=t.kind, id=t.id, operation=t.operation, check=checks[t]) for t in ours}
        if self.party:
            rows |= zip(theirs, self.party.rows(theirs), strict=True)
        return rows

    def measure(
        self, run: Run, tasks: Sequence[Task], sampling: Sampling, save: Callable[[], None]
    ) -> None:
        guests = self.party.guests if self.party else {}
        ours = self._cache(sampling, None)
        caches = {name: self._cache(sampling, guest) for name, guest in guests.items()}
        rows = {task: row for task in tasks if (row := caches.get(task.id, ours).get(task))}
        threads = threading.local()
        coin_times: dict[tuple[str, str, str], int | None] = {}  # Multipliers share them.

        def bench_for(task: Task) -> Bench:
            if task.id in guests:
                return self._bench_of(task, self.model)
            if not hasattr(threads, "bench"):
                threads.bench = self.bench()
            return cast(Bench, threads.bench)

        def model_row(task: Task, row: Row) -> Row:
            if row.check.passed:
                bench = bench_for(task)
                add_figures(row, bench.measure(str(task), sampling.coins == "shake"))
                if row.kind == "kem" and not row.peer:
                    draw = (task.id.set, task.id.backend, task.operation)
                    row.coin_time = coin_times[draw] = coin_times.get(draw) or bench.coins()
                caches.get(task.id, ours).put(task, row)
            return row

        pool = ThreadPoolExecutor(min(job_count(), MOST_THREADS))
        try:
            if checked := self._checked([task for task in tasks if task not in rows]):
                _ = self.image  # once, before the threads ask
                futures = {pool.submit(model_row, task, row): task for task, row in checked.items()}
                with ui.progress(f"Modelling the {self.model.title}", len(futures)) as advance:
                    for future in as_completed(futures):
                        task = futures[future]
                        try:
                            rows[task] = future.result()
                        except ModelError as error:
                            run.skipped.append(
                                Skipped(id=task.id, operation=task.operation, reason=str(error))
                            )
                            ui.warn(f"{task.id} {task.operation} was not modelled: {error}")
                        advance(1)
        finally:
            run.rows = [rows[task] for task in tasks if task in rows]
            save()
            pool.shutdown(cancel_futures=True)


def add_figures(row: Row, traces: Sequence[Trace]) -> None:
    row.samples = [[trace.cycles for trace in traces]]
    if row.peer or not (row.kind == "kem" or names_a_ring(row.id.set)):
        return
    row.stack_bytes = max(trace.stack_bytes for trace in traces)
    row.code_bytes = max(map(profile.code_bytes, traces))
    if not profile.share(traces[0], "schemes"):  # It is a product, or -g0 hid the sources.
        return
    folders = ("common", "polymul")
    hashing, multiplying = (fmean(profile.share(each, top) for each in traces) for top in folders)
    functions = sum((profile.functions_outside(each, folders) for each in traces), Tally[str]())
    row.shares = phases.with_phases(hashing, multiplying, functions, row.operation)
