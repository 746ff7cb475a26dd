"""What goes into a paper: LaTeX with its bibliography, and charts as files."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from synthetic import EVERY_LABEL, hostile, results, row, run

import kemrank
from kemrank.cli.setup import extras
from kemrank.reports.read import papers
from kemrank.reports.render import bibtex

LABEL = f"{EVERY_LABEL} $x^2$ \\frac{{"
PAPER = r"""\documentclass{article}\usepackage{booktabs}\begin{document}
\ref{tab:ranking-model-a72}\input{tables}\nocite{*}
\bibliographystyle{plain}\bibliography{kemrank}\end{document}"""


@pytest.fixture
def small(saved):
    rows = [
        row("ml-kem-768/neon/ntt", 54e3, coin_time=1e3),
        row("ntru-hps4096821/neon/tmvp", 44e3, coin_time=30e3),
    ]
    return saved(
        results(run(rows, machine="Cortex-A72 (model)"), run(rows, "measured", machine=LABEL))
    )


def test_tables_have_labels_captions_and_entries_to_cite(call, small, tmp_path):
    out = tmp_path / "tables.tex"
    call("report", small, "--run=a72", "--run=sanal a75", "--table=ranking", "--out", out)
    text = out.read_text()
    assert re.findall(r"\\label\{(.*)\}", text) == [
        "tab:ranking-model-a72",
        "tab:ranking-sanal-cortex-a75-google-pixel-3",
        "tab:ranking-ref-sanal-cortex-a75-google-pixel-3",
    ]
    assert r"a model of the Cortex-A72. Times are in modelled cycles, from kemrank~\cite{" in text
    assert r"in cycles, as published by Sanal et al.~\cite{kemrank:sanal}.}" in text
    keys = re.findall(r"(?m)^@\w+\{(.*),", (tmp_path / "kemrank.bib").read_text())
    call("report", small, "--run=a72", "--run=gaj a72", "--table=side-by-side", "--out", out)
    assert r"\label{tab:side-by-side-model-a72-nguyen-gaj-cortex-a72}" in out.read_text()
    assert keys == ["kemrank", *map(bibtex.key, papers.known().values())]


def test_an_authors_own_bibliography_is_kept(call, refusal, small, tmp_path):
    (own := tmp_path / "kemrank.bib").write_text("@misc{mine}")
    done = call("report", small, "--table=ranking", "--out", tmp_path / "tables.tex")
    assert (done.returncode, "is left as it is" in done.stderr) == (0, True)
    assert "holds other entries" in refusal("report", "--out", own)
    assert own.read_text() == "@misc{mine}"


def test_the_citation_file_names_this_version():
    text = (Path(__file__).parents[2] / "CITATION.cff").read_text()
    assert f"\nversion: {kemrank.__version__}\n" in text


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX, with booktabs and geometry")
@pytest.mark.parametrize("whole", [True, False])
def test_tex_compiles_every_table_with_its_citations(call, saved, tmp_path, whole):
    given = ("report", saved(hostile(LABEL)), "--published")
    if whole:  # From standard output, so the document must bring its own bibliography.
        source = call(*given, "--format=latex", "--table=all").stdout
    else:
        tables = (f"--table={name}" for name in ("answer", "ranking", "side-by-side"))
        assert call(*given, *tables, "--out", tmp_path / "tables.tex").returncode == 0
        source = PAPER
    (tmp_path / "paper.tex").write_text(source)
    tex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    logs = [
        subprocess.run(step, cwd=tmp_path, capture_output=True, check=True).stdout.decode("latin-1")
        for step in (tex, ["bibtex", "paper"], tex, tex)
    ]
    assert "undefined" in logs[0]
    assert "Warning" not in logs[1]
    assert not re.search("undefined|multiply.defined", logs[-1])
    assert (tmp_path / "paper.bbl").read_text().count(r"\bibitem") == 1 + len(papers.known())


def texts_of(svg):
    texts = ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")
    return " ".join(each.text for each in texts)


@pytest.mark.long
def test_a_chart_names_its_run_unit_and_doubtful_winner(call, small):
    text = texts_of(call("report", small, "--chart=ranking:encaps").stdout)
    assert "model:a72 on Cortex-A72 (model); modelled-cycles" in text
    assert "1. ntru-hps4096821 44.0k, 1.00×, tmvp 2. ml-kem-768 54.0k, 1.23×, ntt" in text
    assert "With the coins expanded from a seed, ml-kem-768 (55,000) wins" in text
    assert LABEL in text


@pytest.mark.long
def test_every_chart_gets_a_page_of_the_pdf(call, saved, tmp_path):
    names = ("ranking", "multipliers", "recipes", "speedup", "shares", "traffic", "memory")
    wishes, out = (f"--chart={name}" for name in names), tmp_path / "charts.pdf"
    done = call("report", saved(hostile("plain")), "--run=1", *wishes, "--out", out)
    assert (done.returncode, done.stderr) == (0, "")
    assert len(re.findall(rb"/Type /Page\b", out.read_bytes())) == len(names)
    assert b"/Type3" not in out.read_bytes()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--chart=pie"], "no 'pie' chart; choose from ranking"),
        (["--chart=ranking:keygen"], "choose from encaps, fastest tuned code"),
        (["--chart=ranking", "--format=md"], "--chart needs"),
        (["--table=ranking", "--format=pdf"], "in place of --table"),
    ],
)
def test_a_chart_that_cannot_be_had_is_refused(refusal, small, options, cause):
    assert cause in refusal("report", small, *options)


def test_an_extra_is_installed_only_into_a_clones_own_environment(monkeypatch, tmp_path):
    asked = []
    monkeypatch.setattr(extras.bootstrap, "environment", asked.extend)
    monkeypatch.setenv("KEMRANK_CACHE", str(tmp_path))
    with pytest.raises(kemrank.UsageError, match="pipx inject kemrank absent"):
        extras.ensure("charts", "absent", "Charts")
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "python3.11"))
    extras.ensure("charts", "json", "Charts")
    assert not asked
    extras.ensure("charts", "absent", "Charts")
    assert [line for line in asked if line not in extras.bootstrap.declared()] == [
        "matplotlib>=3.8"
    ]
