"""Numerals, typed CSV and results files: each is read rightly, or refused in one line."""

import csv
import io
import json
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from zlib import crc32

from hypothesis import strategies as st

from kemrank.reports import output
from kemrank.reports.rank import ranking
from kemrank.reports.read import inputs, numerals, store, typed
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import FIGURE_RANGE, from_run

RESULTS = (Path(__file__).parents[1] / "reports" / "data" / "format-1.json").read_bytes()
CSV = Path("a.csv")
SHEET = b"""Table 3
platform,scheme,backend,multiplier,operation,unit,median,level,note
M1,Kyber-512,neon,ntt,keygen,kc,"1,012.5",1,
M1,lightsaber,neon,toom,keygen,cycles,31200,,typed in
M1,frodo,ref,,decaps,us,n/a,3,
"""
NOTATIONS = [(".", ""), (".", ","), (",", "."), (",", ""), (".", " "), (",", " "), (".", "'")]
FIGURES = st.builds(Decimal.scaleb, st.integers(1, 10**9).map(Decimal), st.integers(-4, 0))


def spell(figure, point, separator):
    return f"{figure:,f}".translate({ord("."): point, ord(","): separator})


def report(all_series, data):
    """Whatever was accepted must also rank and print. Tables are slow, so one in six has them."""
    for entry in (entry for series in all_series for entry in series.entries):
        assert FIGURE_RANGE[0] <= entry.figure.value <= FIGURE_RANGE[1]
    assert output.render(ranking.rank_all(all_series), "csv" if crc32(data) % 6 else "md")


def test_a_numeral_is_read_rightly_or_not_at_all(fuzz):
    @fuzz(200, FIGURES, st.sampled_from(NOTATIONS))
    def check(figure, notation):
        text = spell(figure, *notation)
        assert numerals.parse(text, {notation[0]}) == float(figure)
        assert numerals.decimal_marks([text]) <= {notation[0]}
        with suppress(ValueError):
            assert numerals.parse(text, set()) == float(figure)


def test_other_text_is_no_numeral(fuzz):
    @fuzz(200, fuzz.text | st.text("0123456789.,e+-' _", max_size=12))
    def check(text):
        for value in numerals.readings(text).values():
            assert value == value
            assert all(c.isdecimal() or c.isspace() or c in ".,eE+-−'\u2019_" for c in text)


def test_a_sheet_reads_the_same_however_it_was_saved(fuzz):
    @fuzz(
        40,
        st.lists(FIGURES, min_size=3, max_size=3),
        st.sampled_from(NOTATIONS),
        st.permutations(typed.REQUIRED),
        st.sampled_from(",;\t|"),
        st.sampled_from(["\n", "\r\n", "\r"]),
        st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    )
    def check(figures, notation, columns, delimiter, ending, encoding):
        text, figures = io.StringIO(), [Decimal("1.5"), *figures[1:]]  # 1.5 shows the decimal mark
        writer = csv.DictWriter(text, columns, delimiter=delimiter, lineterminator=ending)
        writer.writeheader()
        for operation, figure in zip(KEM_OPERATIONS, figures, strict=True):
            cells = ["Zoë; a,b|c", "saber", "neon", operation, "ns", spell(figure, *notation)]
            writer.writerow(dict(zip(typed.REQUIRED, cells, strict=True)))
        (series,) = inputs.parse(text.getvalue().encode(encoding), CSV)
        assert series.platform == "Zoë; a,b|c"
        assert [entry.figure.value for entry in series.entries] == list(map(float, figures))


def test_a_damaged_sheet(fuzz):
    rows = list(csv.reader(SHEET.decode().splitlines()))

    def written(tree):
        text = io.StringIO()
        csv.writer(text).writerows(row if isinstance(row, list) else [row] for row in tree)
        return text.getvalue().encode()

    assert len(inputs.parse(SHEET, CSV)) == 2

    @fuzz(120, fuzz.damaged_bytes(SHEET) | fuzz.damaged_tree(rows).map(written))
    def check(data):
        if found := fuzz.attempt(inputs.parse, data, CSV):
            report(found, data)


def test_a_damaged_results_file(fuzz):
    def read(data):
        results = store.parse(data, "results.json")
        assert store.parse(results.model_dump_json().encode(), "again") == results
        return [from_run(results, run) for run in results.runs]

    assert read(RESULTS)
    trees = fuzz.damaged_tree(json.loads(RESULTS)).map(lambda tree: json.dumps(tree).encode())

    @fuzz(150, trees | fuzz.damaged_bytes(RESULTS))
    def check(data):
        if found := fuzz.attempt(read, data):
            report(found, data)
