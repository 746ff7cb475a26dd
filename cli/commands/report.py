"""Rank and tabulate results files, typed CSV or other tools' results."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from kemrank.errors import UsageError

if TYPE_CHECKING:
    from kemrank.reports.rank.ranking import Standings
    from kemrank.reports.render.sending import Link

FORMATS = {
    **{".txt": "text", ".md": "md", ".html": "html", ".csv": "csv"},
    **{".tex": "latex", ".bib": "bibtex", ".svg": "svg", ".pdf": "pdf"},
}
PICTURES = ("svg", "pdf")
MOST_WARNINGS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="results.json or its folder; CSV; or the output of Google Benchmark, speed_kem, "
        "openssl speed, mlkem-native or pqm4",
    )
    parser.add_argument(
        "--format", choices=list(FORMATS.values()), help="default: by --out's suffix, or text"
    )
    parser.add_argument(
        "--table",
        action="append",
        default=[],
        metavar="NAME",
        help="only this table, such as ranking, exchange, speedup or ntt-vs-toom; or all",
    )
    parser.add_argument(
        "--chart",
        action="append",
        default=[],
        metavar="NAME[:VIEW]",
        help="for svg and pdf: ranking (the default), multipliers, recipes, speedup, shares, "
        "traffic, roles or memory, with words of a view, such as ranking:encaps; repeatable",
    )
    parser.add_argument(
        "--bandwidth", type=float, metavar="MBITS", help="for --chart roles (default: 100 Mbit/s)"
    )
    parser.add_argument(
        "--clock", type=float, metavar="GHZ", help="for --chart roles of cycles (default: 2 GHz)"
    )
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="PATTERN",
        help="only the rows that match SET/BACKEND/MULTIPLIER or family:NAME",
    )
    parser.add_argument(
        "--run",
        action="append",
        default=[],
        metavar="PATTERN",
        help="only the runs or papers with this number or these words, such as 2, model:a72 or "
        "'nguyen-gaj m1'; repeatable",
    )
    parser.add_argument("--published", action="store_true", help="add five papers' figures")
    parser.add_argument(
        "--ntru-levels",
        choices=["non-local", "local"],
        default="non-local",
        help="the cost model that gives NTRU's levels (default: %(default)s)",
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: standard output")


def execute(args: argparse.Namespace) -> int:
    from kemrank.reports import files, output
    from kemrank.reports.rank import ranking
    from kemrank.reports.read import inputs
    from kemrank.reports.render import bibtex

    form = _format(args)
    link = _link(args)
    output.check_table_names(args.table)
    if args.out:
        files.protect_results(args.out, args.files)
    if form == "bibtex":
        if args.out and not bibtex.may_replace(args.out):
            raise UsageError(f"--out {args.out} holds other entries; choose another name")
        _write(bibtex.render(), args.out)
        return 0
    if not (args.files or args.published or args.run):
        raise UsageError("give a results file or CSV, or --published")
    found = inputs.gather(args.files, args.only, args.ntru_levels, args.published, args.run)
    if not (runs := ranking.rank_all(found)):
        raise UsageError("the results hold no run, so there is nothing to report")
    is_picture = form in PICTURES
    made = _charts(runs, form, args.chart, link) if is_picture else _tables(runs, form, args.table)
    _write(made, args.out)
    if form == "latex" and args.out and args.out.is_file():
        _write_bibliography(args.out)
    return 0


def _format(args: argparse.Namespace) -> str:
    usual = "svg" if args.chart and not args.out else "text"
    form: str = args.format or FORMATS.get(args.out.suffix.lower() if args.out else "", usual)
    if args.chart and form not in PICTURES:
        raise UsageError("--chart needs --out FILE.svg or FILE.pdf, or such a --format")
    if args.table and form in PICTURES:
        raise UsageError(f"{form} holds charts; choose one with --chart in place of --table")
    if form == "pdf" and not args.out and sys.stdout.isatty():
        raise UsageError("a PDF needs --out FILE")
    return form


def _link(args: argparse.Namespace) -> "Link":
    from kemrank.reports.render.sending import LEAST, MOST, UNITS, Link

    given = {name: value for name in Link._fields if (value := getattr(args, name)) is not None}
    for name, value in given.items():
        if not any(wish.strip().casefold().startswith("roles") for wish in args.chart):
            raise UsageError(
                f"--{name} needs --chart roles; in report.html, set it above the chart"
            )
        least, most = getattr(LEAST, name), getattr(MOST, name)
        if not least <= value <= most:
            raise UsageError(f"--{name} must be from {least} to {most:,} {UNITS[name]}")
    return Link(**given)


def _tables(runs: "list[Standings]", form: str, names: list[str]) -> str | bytes:
    from kemrank.cli import ui
    from kemrank.reports import output
    from kemrank.reports.rank import notes
    from kemrank.reports.render import latex_letters, one_line

    report = output.render(runs, form, names)
    if form == "csv":  # The other formats hold their warnings.
        for series in (run.series for run in runs):
            for alert in notes.alerts(series):
                ui.warn(one_line(f"{series.name}: {alert}"))
    if form == "latex" and (lost := latex_letters.missing(report)):
        letters = one_line(" ".join(lost[:20])) + (" ..." if lost[20:] else "")
        ui.warn(f"LaTeX's standard fonts lack {letters}; each is written as its (U+XXXX) code")
    return report


def _charts(runs: "list[Standings]", form: str, wishes: list[str], link: "Link") -> str | bytes:
    from kemrank.cli import ui
    from kemrank.cli.setup import extras
    from kemrank.reports.render import export, one_line

    chosen = export.choose(runs, wishes, link)
    extras.ensure("charts", "matplotlib", "SVG and PDF charts")
    from kemrank.reports.render import drawing

    picture, warnings = drawing.render(chosen, form)
    for warning in warnings[:MOST_WARNINGS]:
        ui.warn(one_line(warning))
    return picture


def _write(report: str | bytes, out: Path | None) -> None:
    from kemrank.reports import files

    if out:
        files.write(out, report)
    else:  # UTF-8 in any locale.
        data = report.encode(errors="replace") if isinstance(report, str) else report
        sys.stdout.buffer.write(data)


def _write_bibliography(tables: Path) -> None:
    from kemrank.cli import ui
    from kemrank.reports.render import bibtex

    if tables.parent in (Path("/dev"), Path("/dev/fd")):  # Standard output, sent to a file.
        return
    if (path := tables.with_name(bibtex.NAME)) != tables and bibtex.may_replace(path):
        _write(bibtex.render(), path)
    else:
        ui.warn(f"{path} is left as it is; `kemrank report --format bibtex` prints the entries")
