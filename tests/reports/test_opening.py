"""A report opens with the answer and its contents, and says each thing once."""

import re
from functools import cache

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from synthetic import FAILED, results, row, run

from kemrank.reports import output
from kemrank.reports.rank.ranking import rank_all
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import from_run


def kem(name, time, coins=1):
    return [row(name, time, each, coin_time=coins) for each in KEM_OPERATIONS]


ROWS = [
    *kem("ml-kem-768/neon/ntt", 50e3),
    *kem("ntru-hps4096821/neon/tmvp", 40e3, coins=30e3),
    *kem("ml-kem-512/neon/ntt", 30e3),
    *kem("kyber512/neon/ntt", 31e3),
]
RESULTS = results(run(ROWS), run(kem("saber/ref/toom", 9e3), "measured", unit="ns"))


@cache
def report(form):
    return output.render(rank_all([from_run(RESULTS, each) for each in RESULTS.runs]), form)


def as_read(form):
    """The text that a reader sees."""
    source = MarkdownIt().enable("table").render(report(form)) if form == "md" else report(form)
    if form != "text":
        source = BeautifulSoup(source.partition("</main>")[0], "html.parser").get_text(" ")
    return " ".join(source.split())


def test_the_answer_gives_ties_the_standard_and_the_winner_that_coins_decide():
    lines = report("md").splitlines()
    assert lines[2:9] == [
        "## The fastest at each security level",
        "",
        "| platform | unit | operation | level 1 | level 3 |",
        "| --- | --- | --- | --- | --- |",
        r"| model:a72 | modelled-cycles | exchange | ml-kem-512 90.0k | ntru-hps4096821 120k \* |",
        "|  |  |  | = kyber512 93.0k | (ml-kem-768 150k) |",
        "| native on Test CPU | ns, measured | exchange, reference code |  | saber 27.0k |",
    ]


@pytest.mark.parametrize("form", ["text", "md", "html"])
def test_the_answer_comes_first_and_each_note_and_term_once(form):
    text = as_read(form).partition("The fastest at each security level")[2]
    opening, found, rest = text.partition("Contents")
    assert found
    assert "ML-KEM (FIPS 203) is the standard" in opening
    assert "level 3: With the coins expanded from a seed, ml-kem-768 (150,002) wins" in opening
    for note in ("favours NTRU", "An exchange is", "A level is", "Modelled means"):
        assert (opening.count(note), rest.count(note)) == (1, 0), note
    for note in ("Rows tie under 5%", "A ratio is to the fastest of its level", "tmvp multiplies"):
        assert (opening.count(note), rest.count(note)) == (0, 1), note
    assert rest.index("ns, measured; counter") < rest.index("toom multiplies")
    number = re.search(r"(\[\d+\]) Coin bytes", opening)[1]
    assert f"Also see {number}" in rest


def test_every_link_of_the_markdown_meets_a_heading():
    links = set(re.findall(r"\]\(#(.*?)\)", report("md")))
    assert len(links) == len(re.findall("(?m)^###? ", report("md"))) - 1  # All but the contents.
    assert {"run-2-native-on-test-cpu", "ranking-reference-code-ns-measured"} < links
    assert {"machine-and-build", "machine-and-build-1"} < links


def test_a_paper_without_keygen_answers_with_encaps(call):
    text = call("report", "--run=huang artix", "--table=answer").stdout
    assert text.startswith("The fastest at each security level: encaps\n")
    assert re.search(r"Huang et al\., FPGA.* cycles, published +kyber512 49\.0k", text)
    assert "is the standard, and is not ranked here" in text


def test_the_terminal_gives_units_and_flags_a_run_that_lost_a_row():
    for each, unit in zip(RESULTS.runs, ("cycles", "ns"), strict=True):
        assert len(re.findall(f"# +{unit} ratio", output.summary(RESULTS, each))) == 3
    table = " ".join(output.summary(RESULTS, RESULTS.runs[0]).split())
    assert table.count("1 40.0k 1.00 *") == 2  # Decapsulation takes no coins.
    assert "first place changes: level 3 keygen, ml-kem-768; level 3 encaps, ml-kem-768." in table
    assert "ntru-hps4096821 120k *" in output.conclusion(RESULTS)
    assert "warnings of model" not in output.conclusion(RESULTS)
    broken = results(run([*ROWS, row("saber/neon/ntt", [], check=FAILED)]))
    assert "Mind the warnings of model:a72." in " ".join(output.conclusion(broken).split())
    assert output.conclusion(results(run([row("saber/neon/ntt", 1, "ntt", "kernel")]))) == ""
