"""What a source says of a figure stays with that figure."""

import pytest

import kemrank
from kemrank.reports.read import inputs
from kemrank.reports.render import latex

HEADER = "platform,scheme,backend,operation,unit,median,note\n"
NOTED = HEADER + (
    "A72,Kyber512,neon,encaps,kc,95.3,estimated\n"
    "A72,LightSaber,neon,encaps,kc,118.3,excludes hashing\n"
)


@pytest.mark.parametrize("form", ["text", "md", "html", "latex"])
def test_a_note_is_a_footnote_on_its_row(call, saved, form):
    text = call("report", saved(NOTED), "--table=ranking", "--format", form).stdout
    for mark, name, note in (
        ("a", "kyber512", "estimated"),
        ("b", "lightsaber", "excludes hashing"),
    ):
        row = next(line for line in text.splitlines() if name in line)
        assert row.removesuffix("</td></tr>").rstrip(" |\\").endswith(mark)
        assert text.index(row) < text.index(f"{mark} ({name}): {note}")
        assert text.count(note) == 1


def test_a_note_names_its_figure_where_a_line_has_several(call, saved):
    path = saved(NOTED + "A72,Kyber512,neon,decaps,kc,94.1,\nA72,Kyber512,C,encaps,kc,184.5,at -O2")
    text = call("report", path, "--table=speedup", "--table=figures", "--table=ranking").stdout
    assert "a (kyber512): estimated (encaps)\nb (kyber512): at -O2 (ref encaps)\n" in text
    assert "a (kyber512/neon): estimated\n" in text
    table = call("report", path, "--table=ranking", "--format=csv").stdout
    assert "estimated (encaps)" in next(row for row in table.splitlines() if ",kyber512," in row)


def test_a_mean_among_medians_is_marked(call, saved):
    path = saved("set,enc (kc) mean,dec (kc) median\nsaber,1,2\nkyber768,3,4")
    text = call("report", path, "--table=ranking").stdout
    assert "\na: a mean, not a median (encaps)\n" in text
    assert "The figures are means" not in text


def test_each_float_of_a_long_latex_table_has_only_its_own_notes(call, saved):
    rows = (f"A72,kem{n},neon,encaps,kc,1,remark {n}!\n" for n in range(latex.LINES_PER_FLOAT + 1))
    text = call("report", saved(HEADER + "".join(rows)), "--table=figures", "--format=latex").stdout
    assert [part.count("remark") for part in text.split(r"\begin{table}")] == [0, 40, 1]
    assert "ao (kem40/neon): remark 40!" in text


def test_the_winners_carry_their_notes(call, saved):
    path = saved(NOTED)
    assert "\na: estimated\n" in call("report", path, "--table=winners").stdout
    assert "<small>estimated</small>" in call("report", path, "--format=html").stdout


def test_notes_and_means_survive_in_our_csv(call, saved):
    written = call("report", saved(NOTED.replace("median", "mean")), "--format=csv").stdout
    frame = kemrank.load(saved(written))
    assert list(frame.statistic + ": " + frame.notes) == [
        "mean: estimated",
        "mean: excludes hashing",
    ]


def test_a_repeated_line_keeps_both_notes(saved):
    (series,) = inputs.read(saved(NOTED + "A72,Kyber512,neon,encaps,kc,95.3,from a plot\n"))
    assert series.entries[0].notes == ("estimated; from a plot",)
