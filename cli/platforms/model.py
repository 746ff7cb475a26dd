"""The cycle model of one core. QEMU checks the very binary that the model then runs."""

import dataclasses
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cached_property
from pathlib import Path
from statistics import fmean

from kemrank import cores
from kemrank.cli import paths, ui
from kemrank.cli.catalogue import Catalogue, Task
from kemrank.cli.platforms.qemu import Qemu
from kemrank.cli.probe import Depth, Probe
from kemrank.cli.row_cache import RowCache
from kemrank.cli.sampling import Sampling
from kemrank.model import profile
from kemrank.model.bench import Bench
from kemrank.model.image import Image, ModelError
from kemrank.reports.results import Check, Counter, Row, Run, Shares, Skipped

PIPELINE = "model/pipeline.so"
MOST_THREADS = 8  # each holds two emulators


class Modelled(Qemu):
    measures = True

    @property
    def model(self) -> cores.Core:
        return cores.load(self.name.removeprefix("model:"))

    def build(self) -> Probe:
        probe = super().build()
        _ = self.pipeline
        return probe

    @cached_property
    def pipeline(self) -> Path:
        return self.builder.program(PIPELINE)

    @cached_property
    def image(self) -> Image:
        return Image(Path(self.probe.command[-1]))

    def bench(self) -> Bench:
        return Bench(self.image, self.model, self.pipeline)

    @cached_property
    def catalogue(self) -> Catalogue:
        """QEMU has every extension, so the library is asked again with this core's features."""
        whole, bench = self.probe.catalogue(), self.bench()
        examples = {task.id.split("/")[1]: task for task in whole.tasks}
        backends = {name for name, task in examples.items() if bench.can_run(str(task))}
        return dataclasses.replace(
            whole,
            implementations=[
                dataclasses.replace(entry, runnable=entry.backend in backends)
                for entry in whole.implementations
            ],
            tasks=[task for task in whole.tasks if task.id.split("/")[1] in backends],
        )

    def too_slow(self, task: Task) -> str | None:
        scheme, backend = task.id.split("/")[:2]
        ntru = task.kind == "kem" and self.catalogue.sets[scheme].family == "ntru"
        if ntru and backend == "ref" and task.operation == "keygen":
            return "slow to model; the suite `schemes` has it"
        return None

    def start(self, sampling: Sampling) -> Run:
        return Run(
            platform=self.name,
            machine=f"{self.model.title} (model)",
            build=self.builder.record(self.image.path),
            unit="modelled-cycles",
            origin="modelled",
            counter=Counter(name="model"),
            coins=sampling.coins,
        )

    def measure(
        self, run: Run, tasks: Sequence[Task], sampling: Sampling, save: Callable[[], None]
    ) -> None:
        inputs = [*paths.SOURCES.glob("model/*.py"), *paths.SOURCES.glob("vectors/**/*.json")]
        inputs += [*paths.SOURCES.glob("cores/*.*"), self.binary, self.pipeline, Path(__file__)]
        cache = RowCache(f"{self.name} {sampling.coins}", inputs)
        rows = {task: row for task in tasks if (row := cache.get(task))}
        threads = threading.local()

        def model_row(task: Task, check: Check) -> Row:
            if not hasattr(threads, "bench"):
                threads.bench = self.bench()
            row = _model_row(threads.bench, task, check, sampling)
            if check.passed:
                cache.put(task, row)
            return row

        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
        try:
            if missing := [task for task in tasks if task not in rows]:
                checks = self.check(missing, Depth.QUICK)
                futures = {pool.submit(model_row, task, checks[task]): task for task in missing}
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


def _model_row(bench: Bench, task: Task, check: Check, sampling: Sampling) -> Row:
    row = Row(kind=task.kind, id=task.id, operation=task.operation, check=check)
    if not check.passed:
        return row
    traces = bench.measure(str(task), sampling.coins == "shake")
    row.samples = [[trace.cycles for trace in traces]]
    if task.kind == "kem":
        row.stack_bytes = max(trace.stack_bytes for trace in traces)
        row.code_bytes = max(map(profile.code_bytes, traces))
    # Every KEM hashes, so no share of it means that flags such as -g0 hid the sources.
    if task.kind == "kem" and profile.share(traces[0], "common"):
        row.shares = Shares(
            hashing=round(fmean(profile.share(trace, "common") for trace in traces), 4),
            multiplying=round(fmean(profile.share(trace, "polymul") for trace in traces), 4),
        )
    return row
