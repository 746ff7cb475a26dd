"""Runs the calibration of a modelled core, and tabulates it."""

from collections.abc import Container, Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from kemrank.cli import ui
from kemrank.cli.builds.tools import run_step
from kemrank.cli.catalogue import kem_tasks
from kemrank.cli.platforms.model import Modelled
from kemrank.cli.setup import paths
from kemrank.cores import Core
from kemrank.model import loops
from kemrank.model.bench import Bench
from kemrank.model.calibration import Calibration, Share, shares
from kemrank.model.forms import Form
from kemrank.model.image import Image
from kemrank.model.pipeline import Trace
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.tables.styles import change, percent, ratio
from kemrank.reports.tables.table import Column, Line, Table

FORM, SHARE = Column("form"), Column("share", percent)
HEADINGS = {"latency": "latency", "interval": "1 / throughput"}


@cache
def _program(cc: tuple[str, ...]) -> Image:
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "loops.s").write_text(loops.assembly(loops.load()))
        command = [*cc, "-static", "-nostdlib", "loops.s", "-o", "loops"]
        run_step("assembling the loops", command, folder, paths.cache() / "calibrate.log")
        return Image(folder / "loops")


def time_loops(platform: Modelled, core: Core) -> list[loops.Result]:
    bench = Bench(_program(platform.builder.toolchain.cc), core, platform.pipeline)
    return list(loops.run(bench, core, loops.load()))


def default_shares(platform: Modelled, sets: Container[str]) -> dict[Form, Share]:
    defaults = [
        platform.catalogue.default(name).id for name in platform.catalogue.sets if name in sets
    ]
    platform.select(kem_tasks(defaults))
    bench = platform.bench()

    def traces(advance: ui.Advance) -> Iterator[tuple[str, Trace]]:
        for identifier in defaults:
            for operation in KEM_OPERATIONS:
                bench.open(f"kem:{identifier}:{operation}", pool=1)
                yield f"{identifier} {operation}", bench.round()
            advance(1)

    with ui.progress(f"Calibrating the {platform.model.title}", len(defaults)) as advance:
        return shares(traces(advance))


def calibrate(platform: Modelled) -> Calibration:
    results = time_loops(platform, platform.model)
    return Calibration(results, default_shares(platform, platform.catalogue.sets))


def tables(calibration: Calibration) -> Iterator[Table]:
    lines = []
    for result in calibration.results:
        line: Line = {FORM: result.loop.step(), SHARE: calibration.share(result)}
        for what, heading in HEADINGS.items():
            timing = result.timings.get(what)
            line[Column("model", ratio, heading)] = timing and timing.modelled
            line[Column("real", ratio, heading)] = timing and timing.measured
            line[Column("error", change, heading)] = timing and timing.error
        remark = f"as {result.loop.borrows}" if result.loop.borrows else ""
        lines.append(line | {Column("note"): "disputed" if result.dispute else remark})
    notes = [
        f"The real figures were measured by {loops.credit()}. A form that nobody measured is held "
        "to the figures of a relative, where the last column names one.",
        "A share is the form's largest part of the instructions or cycles of any set's default "
        "keygen, encaps or decaps. A negative error means that the model is too fast.",
        *{f"Disputed: {result.dispute}" for result in calibration.results if result.dispute},
    ]
    yield Table("Modelled against measured cycles", lines, None, notes)
    if unmeasured := calibration.unmeasured():
        lines = [
            {FORM: share.example, SHARE: share.fraction, Column("of"): share.operation}
            for share in unmeasured
        ]
        yield Table("Forms in use whose costs are estimates", lines)
