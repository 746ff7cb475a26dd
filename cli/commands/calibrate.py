"""Hold the cycle model's instruction costs against measurements of real cores."""

import argparse

from kemrank import cores
from kemrank.errors import UsageError, unknown


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--core",
        action="append",
        default=[],
        help=f"{', '.join(cores.names())}; repeatable (default: all)",
    )


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli.jobs import calibrator
    from kemrank.cli.platforms import registry
    from kemrank.cli.platforms.base import BuildOptions
    from kemrank.cli.platforms.model import Modelled
    from kemrank.model.image import ModelError
    from kemrank.reports.render import text
    from kemrank.reports.tables.document import Section

    names = [name.lower().removeprefix("model:") for name in args.core or cores.names()]
    for name in names:
        if name not in cores.names():
            raise unknown("core", name, cores.names())
    platforms = [Modelled(f"model:{name}", BuildOptions()) for name in dict.fromkeys(names)]
    registry.prepare(platforms)
    summaries, faults = [], []
    for platform in platforms:
        title = platform.model.title
        try:
            calibration = calibrator.calibrate(platform)
        except ModelError as error:
            raise UsageError(f"the {title} could not be calibrated: {error}") from error
        tables = [("", table) for table in calibrator.tables(calibration)]
        print(text.render([Section(f"{title} ({platform.name})", [], [], tables)]))
        summaries.append(f"{title}: {calibration.summary()}.")
        faults += [f"FAILED on the {title}: {fault}." for fault in calibration.faults()]
    print(*text.paragraphs([*summaries, *faults]), sep="\n")
    return 1 if faults else 0
