"""The text that `compare` prints."""

from kemrank.reports.rank.comparison import Comparison, Match
from kemrank.reports.render import one_line, text
from kemrank.reports.tables.styles import change, figure
from kemrank.reports.tables.table import OPERATION, Column, Line, Table


def describe(comparison: Comparison) -> str:
    blocks = [_describe_match(match) for match in comparison.matches]
    for heading, rows in (("Vanished:", comparison.vanished), ("Only in NEW:", comparison.added)):
        if rows:
            blocks.append([heading, *(f"  {one_line(row)}" for row in rows)])
    counts = ", ".join(f"{number} {verdict}" for verdict, number in comparison.verdicts.items())
    outcome = "Regression" if comparison.regressed else "No regression"
    if comparison.judged:
        blocks.append([f"{outcome} at a threshold of {comparison.threshold * 100:g}%: {counts}."])
    return "\n\n".join("\n".join(block) for block in blocks)


def _describe_match(match: Match) -> list[str]:
    lines: list[Line] = [
        {
            Column("id"): entry.id,
            OPERATION: entry.operation,
            Column("old", figure): old,
            Column("new", figure): new,
            Column("change", change): ratio.value - 1,
            Column("from", change, "interval"): ratio.low and ratio.low - 1,
            Column("to", change, "interval"): ratio.high and ratio.high - 1,
            Column("verdict"): verdict,
        }
        for entry, old, new, ratio, verdict in sorted(match.changes, key=lambda c: -c.ratio.value)
    ]
    sides = (("OLD", match.old), ("NEW", match.new))
    heading = text.paragraphs(f"{side} {run.name}: {run.conditions}" for side, run in sides)
    return heading + (text.grid(Table("", lines)) if lines else []) + text.paragraphs(match.notes)
