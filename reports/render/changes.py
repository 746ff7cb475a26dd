"""The text and the Markdown that `compare` prints."""

from collections.abc import Iterable

from kemrank.reports.rank.comparison import Comparison
from kemrank.reports.rank.verdicts import Change, Match
from kemrank.reports.render import markdown, one_line, templating, text
from kemrank.reports.tables.styles import change, figure
from kemrank.reports.tables.table import OPERATION, Column, Line, Table

QUIET = ("within threshold", "within noise")


def _lists(comparison: Comparison) -> dict[str, list[str]]:
    lists = {
        "Now FAILING": comparison.broken,
        "Still FAILING": comparison.still_broken,
        "Vanished": comparison.vanished,
        "Only in NEW": comparison.added,
    }
    return {heading: rows for heading, rows in lists.items() if rows}


def as_markdown(comparison: Comparison) -> str:
    """The outcome comes first, and the rows that did not change are folded away."""
    old, new = (f"commit {each}" if each else "an unknown commit" for each in comparison.commits)
    matches = [
        (
            match,
            _table(match, (each for each in match.changes if each.verdict not in QUIET)),
            _table(match, (each for each in match.changes if each.verdict in QUIET)),
        )
        for match in comparison.matches
    ]
    lists = _lists(comparison).items()
    compared = comparison.outcome != "nothing compared"
    template = templating.escaping(markdown.escape).get_template("changes.md.jinja")
    return template.render(
        old=old,
        new=new,
        outcome=last_line(comparison) if compared else "Nothing was compared.",
        warnings=comparison.warnings,
        lists=[Table("", [{Column(heading): row} for row in rows]) for heading, rows in lists],
        matches=matches,
    )


def describe(comparison: Comparison) -> str:
    blocks = [_describe_match(match) for match in comparison.matches]
    for heading, rows in _lists(comparison).items():
        blocks.append([f"{heading}:", *(f"  {one_line(row)}" for row in rows)])
    if comparison.outcome != "nothing compared":
        blocks.append([one_line(last_line(comparison))])
    return "\n\n".join("\n".join(block) for block in blocks)


def last_line(comparison: Comparison) -> str:
    found = [("now FAILING", len(comparison.broken)), *comparison.verdicts.items()]
    counts = ", ".join(f"{number} {verdict}" for verdict, number in found if number) or "no rows"
    left = max(comparison.rows - comparison.compared, 0)
    rest = f"{left} {'row' if left == 1 else 'rows'} not compared."
    if comparison.outcome == "no verdict":
        reasons = [f"the {side} run is unfinished" for side in comparison.unfinished]
        causes = " and ".join(dict.fromkeys(reasons + comparison.doubts))
        return f"No verdict, as {causes}: {counts}. {rest}"
    outcome = "Regression" if comparison.outcome == "regression" else "No regression"
    return f"{outcome} at a threshold of {comparison.threshold * 100:g}%: {counts}. {rest}"


def _table(match: Match, changes: Iterable[Change]) -> Table:
    lines: list[Line] = [
        {
            Column("id"): entry.id,
            OPERATION: entry.operation,
            Column("old", figure): old,
            Column("new", figure): new,
            Column("change", change): new / old - 1,
            Column("net", change): ratio.value - 1 if match.drift != 1 else None,
            Column("from", change, "interval"): ratio.low and ratio.low - 1,
            Column("to", change, "interval"): ratio.high and ratio.high - 1,
            Column("verdict"): verdict,
        }
        for entry, old, new, ratio, verdict in sorted(changes, key=lambda c: -c.ratio.value)
    ]
    return Table("", lines)


def _describe_match(match: Match) -> list[str]:
    grid = text.grid(_table(match, match.changes)) if match.changes else []
    sides = (("OLD", match.old), ("NEW", match.new))
    heading = text.paragraphs(f"{side} {run.name}: {run.conditions}" for side, run in sides)
    return heading + grid + text.paragraphs(match.notes)
