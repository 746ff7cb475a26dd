"""The text and the Markdown that `compare` prints."""

from collections import Counter
from collections.abc import Iterable

from kemrank.reports.rank.comparison import Comparison
from kemrank.reports.rank.differences import Differences
from kemrank.reports.rank.verdicts import Change, Match
from kemrank.reports.render import markdown, one_line, templating, text
from kemrank.reports.tables.styles import change, figure
from kemrank.reports.tables.table import OPERATION, Column, Line, Table

QUIET = ("within threshold", "within noise")
FEW_ROWS = 3


def _lists(comparison: Comparison) -> dict[str, list[str]]:
    lists = {
        "Now FAILING": comparison.broken,
        "Still FAILING": comparison.still_broken,
        "Vanished": comparison.vanished,
        "Only in NEW": comparison.added,
    }
    return {heading: rows for heading, rows in lists.items() if rows}


def _commit(name: str) -> str:
    return "an unknown commit" if name in ("", "unknown") else f"commit {name}"


def as_markdown(comparison: Comparison) -> str:
    """The outcome comes first, and the rows that did not change are folded away."""
    old, new = map(_commit, comparison.commits)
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
        outcome=_last_line(comparison) if compared else "Nothing was compared.",
        warnings=comparison.warnings,
        lists=[Table("", [{Column(heading): row} for row in rows]) for heading, rows in lists],
        matches=matches,
    )


def describe(comparison: Comparison) -> str:
    blocks = [_describe_match(match) for match in comparison.matches]
    for heading, rows in _lists(comparison).items():
        blocks.append([f"{heading}:", *(f"  {one_line(row)}" for row in rows)])
    if comparison.outcome != "nothing compared":
        blocks.append([one_line(_last_line(comparison))])
    return "\n\n".join("\n".join(block) for block in blocks)


def describe_repeat(differences: Differences, original: str) -> str:
    """What `run --like` ends with."""
    conditions, figures = differences
    lines = [f"Against {original}:", *(f"  {each}" for each in conditions)]
    lines += [] if conditions else ["  Nothing differs in the request, the build or the machine."]
    if isinstance(figures, str):
        lines.append(f"  The figures cannot be compared: {figures}.")
    else:
        lines += [f"  {_repeated(match)}" for match in figures.matches]
        for heading, rows in _lists(figures).items():
            more = f", and {len(rows) - FEW_ROWS} more" if rows[FEW_ROWS:] else ""
            lines.append(f"  {heading}: {', '.join(rows[:FEW_ROWS])}{more}")
    return "\n".join(map(one_line, lines)) + "\n"


def _repeated(match: Match) -> str:
    name, number = match.new.name, len(match.changes)
    moved = [each.new / each.old - 1 for each in match.changes if each.new != each.old]
    if not moved:
        finding = f"{number} of {number} figures are identical" if number else "no row is in both"
        return f"{name}: {finding}."
    verdicts = Counter(each.verdict for each in match.changes)
    return (
        f"{name}: {len(moved)} of {number} figures differ, by {min(moved):+z.2%} to "
        f"{max(moved):+z.2%} ({', '.join(f'{n} {verdict}' for verdict, n in verdicts.items())}); "
        "`kemrank compare` lists them."
    )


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
