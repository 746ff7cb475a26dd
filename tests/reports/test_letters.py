"""Names in any script reach each format as letters, or with a warning."""

import shutil
import subprocess

import pytest
from rich.cells import cell_len

from kemrank.errors import CONTROL
from kemrank.reports.render import latex_letters

NAMES = ("Łódź-KEM", "μSaber", "Кристалл", "我的算法")
HEADER = "platform,scheme,backend,operation,unit,median,level,note\n"
PLATFORM = "Bob\u2019s Pi in Tromsø"


def table(names, platform=PLATFORM, note=""):
    return HEADER + "".join(f"{platform},{name},neon,E,kc,99.3,1,{note}\n" for name in names)


def test_latex_spells_latin_and_greek_letters(call, saved):
    done = call("report", saved(table(NAMES[:2])), "--table=ranking", "--format=latex")
    for source in (r"Bob\textquoteright{}s Pi in Troms\o{}", r"\L{}\'{o}d\'{z}-KEM", r"$\mu$Saber"):
        assert source in done.stdout
    assert ("U+" in done.stdout, done.stderr) == (False, "")
    assert latex_letters.escape("i\u0304 \u03a9\u00a0ș") == r"\={\i} $\Omega$ \textcommabelow{s}"


def test_latex_warns_of_the_letters_that_it_lacks(call, saved):
    done = call("report", saved(table(NAMES)), "--table=ranking", "--format=latex")
    assert done.returncode == 0
    assert all(letter in done.stderr for letter in "".join(NAMES[2:]))
    assert "ø" not in done.stderr


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_pdflatex_knows_every_command(tmp_path):
    letters = " ".join(latex_letters.escape(chr(code)) for code in range(0x2300))
    source = tmp_path / "letters.tex"
    source.write_text(rf"\documentclass{{article}}\begin{{document}}{letters}\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", source.name]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)


def test_wide_letters_leave_a_text_table_level(call, saved):
    lines = call("report", saved(table(NAMES, "机器")), "--table=ranking").stdout.splitlines()
    assert lines[1] == "===="
    rows = [line for line in lines if "neon" in line]
    assert (len(rows), len(set(map(cell_len, rows)))) == (4, 1)


@pytest.mark.parametrize("form", ["html", "md", "text", "latex", "csv"])
def test_no_direction_mark_or_escape_reaches_a_report(call, saved, form):
    marks = "\u202e\u2066\x1b\x9b\x07"
    path = saved(table([f"My{marks}KEM"], f"P{marks}i", f"x{marks}y"))
    text = call("report", path, "--format", form).stdout
    text = text.partition("</main>")[0]  # Plotly's own script follows.
    assert "My     KEM" in text
    assert set(CONTROL.findall(text)) == {"\n"}
    assert not [mark for mark in marks if f"\\u{ord(mark):04x}" in text]
