"""LaTeX tables that need only the booktabs package."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from kemrank.reports.render import one_line
from kemrank.reports.tables.document import Section
from kemrank.reports.tables.table import Table

LINES_PER_FLOAT = 40
FLOATS_PER_FLUSH = 12
"""LaTeX can hold back only so many floats."""
LONG_TEXT = 36
FIT = (
    r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi"
    r"\usebox0"
)
"""Shrinks a wide table to the line, if the document has graphicx."""

_SYMBOLS = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # They would be read as options of \\.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "µ": r"$\mu$",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    "ß": r"\ss{}",
    "®": r"\textregistered{}",
    "™": r"\texttrademark{}",
    "°": r"\textdegree{}",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def escape(text: str) -> str:
    return re.sub("-(?=-)", "-{}", "".join(map(_character, one_line(text))))


def _character(char: str) -> str:
    if char in _SYMBOLS or char.isascii():
        return _SYMBOLS.get(char, char)
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isascii() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return f"(U+{ord(char):04X})"  # pdfLaTeX stops at a character that its fonts lack.


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _header(table: Table) -> Iterator[str]:
    if groups := table.groups:
        yield _row(f"\\multicolumn{{{span}}}{{c}}{{{escape(name)}}}" for name, span in groups)
        start = 1
        for name, span in groups:
            if name:
                yield f"\\cmidrule(lr){{{start}-{start + span - 1}}}"
            start += span
    yield _row(escape(column.label) for column in table.columns)


def _layout(table: Table) -> tuple[str, str]:
    """The font size and the column specification."""
    widths = [
        max(len(column.label), *(len(row[index]) for row in table.cells))
        for index, column in enumerate(table.columns)
    ]
    long = sum(width > LONG_TEXT for width in widths)
    paragraph = f"p{{{0.6 / max(long, 1):.2f}\\linewidth}}"
    spec = "".join(
        paragraph if width > LONG_TEXT else "r" if column.style else "l"
        for column, width in zip(table.columns, widths, strict=True)
    )
    total = sum(min(width, LONG_TEXT) + 1 for width in widths)
    return "small" if total <= 75 else "scriptsize" if total <= 125 else "tiny", spec


def _floats(section: Section, table: Table) -> Iterator[str]:
    size, spec = _layout(table)
    remarks = " ".join(
        escape(text.rstrip(".") + ".") for text in (*section.about, *table.notes, *section.alerts)
    )
    step = LINES_PER_FLOAT // (3 if "p" in spec else 1)
    for start in range(0, len(table.lines), step):
        caption = f"{table.heading}. {section.title}{', continued' if start else ''}."
        lines = [
            r"\begin{table}[htbp]",
            f"\\caption{{{escape(caption)}}}\\smallskip",
            f"\\centering\\{size}\\setlength{{\\tabcolsep}}{{3pt}}",
            f"\\sbox0{{\\begin{{tabular}}{{{spec}}}",
            r"\toprule",
            *_header(table),
        ]
        for index, row in enumerate(table.cells[start : start + step], start):
            if index == start or table.starts_block(index):
                lines.append(r"\midrule")
            lines.append(_row(map(escape, row)))
        lines += [r"\bottomrule", r"\end{tabular}}", FIT]
        lines += [f"\\par\\smallskip{{\\scriptsize\\raggedright {remarks}\\par}}", r"\end{table}"]
        yield "\n".join(lines)


def fragment(sections: Sequence[Section]) -> str:
    """Tables for a paper to \\input."""
    blocks = [r"% Needs \usepackage{booktabs}. With graphicx too, wide tables shrink to fit."]
    floats = (text for each in sections for _, t in each.tables for text in _floats(each, t))
    for index, text in enumerate(floats):
        if index and index % FLOATS_PER_FLUSH == 0:
            blocks.append(r"\clearpage")
        blocks.append(text)
    return "\n\n".join(blocks) + "\n"


def render(sections: Sequence[Section]) -> str:
    """A whole document."""
    return (
        "\\documentclass{article}\n\\usepackage[margin=15mm]{geometry}\n\\usepackage{booktabs}\n"
        f"\\usepackage{{graphicx}}\n\\begin{{document}}\n{fragment(sections)}\\end{{document}}\n"
    )
