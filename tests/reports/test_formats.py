"""Every table in every format, with labels that must stay text."""

import csv
import io
import json
import re
from functools import cache
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from synthetic import EVERY_LABEL, LABELS, hostile

from kemrank.reports import output
from kemrank.reports.rank.ranking import rank_all
from kemrank.reports.render import latex
from kemrank.reports.render.text import grid
from kemrank.reports.series import from_run
from kemrank.reports.tables import index
from kemrank.reports.tables.styles import count
from kemrank.reports.tables.table import Column, Table

FIXED_COLUMNS = (
    "platform,id,scheme,backend,multiplier,operation,unit,median,ci_low,ci_high,level,rank,ratio,"
    "machine,build,counter,origin,"
)
HOSTILE = [EVERY_LABEL, *(pytest.param(label, marks=pytest.mark.long) for label in LABELS)]


@cache
def ranked(label):
    results = hostile(label)
    return rank_all([from_run(results, run) for run in results.runs])


@cache
def render(label, form, *names):
    return output.render(ranked(label), form, names)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.texts, self.figures, self.attributes = [], [], [], {}
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, *(name for name, _ in attributes if name != "class")))
        self.attributes = dict(attributes)

    def handle_data(self, data):
        if self.attributes.get("type") == "application/json" and data.strip():
            self.figures.append(json.loads(data))
        self.texts.append(data)


@pytest.fixture(scope="module")
def plain_page():
    return render("plain", "html")


@pytest.mark.parametrize(
    "form",
    ["md", *(pytest.param(f, marks=pytest.mark.long) for f in ("text", "csv", "latex", "html"))],
)
def test_each_table_renders_alone_and_among_all(form):
    whole = set(render("plain", form, "all").splitlines())
    own_suites = ("nguyen-gaj", "prepared")
    names = [name for name in index.NAMES if name not in own_suites]
    alone = [render("plain", form, name) for name in names]
    assert len(set(alone)) == len(names)
    for text in alone:
        lines = [line for line in text.splitlines() if "saber" in line or "shake128" in line]
        assert whole.issuperset(lines)


def test_a_run_writes_three_reports(tmp_path):
    output.write_reports(hostile("plain"), tmp_path)
    assert (tmp_path / "results.csv").read_text().startswith(FIXED_COLUMNS)
    for name in ("report.md", "report.html"):
        text = (tmp_path / name).read_text()
        assert all(each in text for each in ("Ranking", "Speed-up over ref", "NTT against Toom"))


def test_the_page_opens_with_the_winners_and_needs_nothing_else(plain_page):
    page = Page(plain_page)
    assert plain_page.index("The fastest at each") < plain_page.index("<figure")
    assert len(page.figures) == 2 * 7
    assert not [tag for tag in page.tags if "src" in tag]
    assert re.findall('<link[^>]*href="([^"]*)', plain_page[: plain_page.index("<body")]) == [
        "data:,"
    ]


@pytest.mark.parametrize("label", HOSTILE)
def test_html_keeps_a_label_as_text(plain_page, label):
    page = Page(render(label, "html"))
    assert page.tags == Page(plain_page).tags
    assert label in page.texts
    assert not re.search("<(?!br>)", json.dumps([p["data"] for f in page.figures for p in f[0]]))


@pytest.mark.parametrize("label", HOSTILE)
def test_markdown_keeps_a_label_as_text(label):
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page, plain = (Page(markdown.render(render(each, "md", "all"))) for each in (label, "plain"))
    assert page.tags == plain.tags
    assert label in page.texts


@pytest.mark.parametrize("label", HOSTILE)
@pytest.mark.parametrize("names", [(), ("all",)])
def test_csv_holds_no_formula(label, names):
    cells = {
        cell for line in csv.reader(io.StringIO(render(label, "csv", *names))) for cell in line
    }
    assert cells & {label, f"'{label}"}
    texts = [cell for cell in cells if not re.fullmatch(r"-[0-9.]+(e-[0-9]+)?", cell)]
    assert not [cell for cell in texts if cell.lstrip().startswith(("=", "+", "-", "@"))]


def test_latex_keeps_a_label_as_text():
    sources = {
        "a_b & 5%": r"a\_b \& 5\%",
        "<script>": r"\textless{}script\textgreater{}",
        r"\input{x}$#": r"\textbackslash{}input\{x\}\$\#",
        "--fast\nmode": "-{}-fast mode",
        "é中": r"\'{e}(U+4E2D)",
    }
    text = render(" ".join(sources), "latex", "all")
    for label, source in sources.items():
        assert latex.escape(label) == source
        assert source in text
        assert label not in text


def test_text_holds_no_terminal_escape_and_obeys_no_markup():
    text = render("\x1b[2J[red]:smile:", "text", "all")
    assert "\x1b" not in text
    assert text.count("[2J") == text.count("[2J[red]:smile:") > 0


def test_text_keeps_its_columns_level_around_wide_letters_and_gaps():
    first, second = Column("a", group="one"), Column("b", count, "two")
    lines = [{first: "中文字", second: 1}, {second: 22}, {first: "x"}]
    assert grid(Table("", lines), compact=True) == [
        "- one -  - two -",
        "a              b",
        "中文字         1",
        "              22",
        "x",
    ]
