"""The text that `compare` prints."""

from kemrank.reports.rank.comparison import Comparison
from kemrank.reports.rank.verdicts import Match
from kemrank.reports.render import one_line, text
from kemrank.reports.tables.styles import change, figure
from kemrank.reports.tables.table import OPERATION, Column, Line, Table


def describe(comparison: Comparison) -> str:
    blocks = [_describe_match(match) for match in comparison.matches]
    lists = {
        "Now FAILING:": comparison.broken,
        "Still FAILING:": comparison.still_broken,
        "Vanished:": comparison.vanished,
        "Only in NEW:": comparison.added,
    }
    for heading, rows in lists.items():
        if rows:
            blocks.append([heading, *(f"  {one_line(row)}" for row in rows)])
    if comparison.outcome != "nothing compared":
        blocks.append([one_line(_last_line(comparison))])
    return "\n\n".join("\n".join(block) for block in blocks)


def _last_line(comparison: Comparison) -> str:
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


def _describe_match(match: Match) -> list[str]:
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
        for entry, old, new, ratio, verdict in sorted(match.changes, key=lambda c: -c.ratio.value)
    ]
    sides = (("OLD", match.old), ("NEW", match.new))
    heading = text.paragraphs(f"{side} {run.name}: {run.conditions}" for side, run in sides)
    return heading + (text.grid(Table("", lines)) if lines else []) + text.paragraphs(match.notes)
