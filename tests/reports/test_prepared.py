"""Rows with prepared keys have a table of their own, and change no ranking."""

import io
import re

import pandas as pd
import synthetic

import kemrank
from kemrank.reports import output
from kemrank.reports.rank.ranking import rank_all
from kemrank.reports.results import Peer
from kemrank.reports.series import from_run

OURS, SLOW, PEER = "ml-kem-768/neon/ntt", "ml-kem-768/neon/toom", "ml-kem-768/peer-a/own"
PLAIN = [
    synthetic.row(name, time, operation)
    for name, time in ((OURS, 1000), (SLOW, 3000), ("saber/neon/ntt", 2000))
    for operation in ("keygen", "encaps", "decaps")
]
PREPARED = [
    synthetic.row(OURS, 700, "prepare-pk"),
    synthetic.row(OURS, 400, "encaps-prepared"),
    synthetic.row(SLOW, 2400, "encaps-prepared"),
    synthetic.row(
        PEER, 800, "encaps-prepared", peer=Peer(version="a 1", flags="-O3", binary_sha256="")
    ),
]


def results(rows):
    return synthetic.results(synthetic.run(rows, "modelled"))


def render(rows, *names):
    found = results(rows)
    return output.render(rank_all([from_run(found, found.runs[0])]), "csv", names)


def test_they_change_no_ranking():
    for name in ("ranking", "exchange", "winners", "strategies"):
        assert render(PLAIN + PREPARED, name) == render(PLAIN, name)


def test_each_is_set_against_its_plain_call_and_its_peers():
    table = pd.read_csv(io.StringIO(render(PLAIN + PREPARED, "prepared")))
    share = next(column for column in table if "of plain" in column.replace("_", " "))
    assert table[share].fillna(0).tolist() == [0.4, 0.8, 0]
    peers = pd.read_csv(io.StringIO(render(PLAIN + PREPARED, "peers")))
    assert peers[["id", "ratio"]].to_numpy().tolist() == [[OURS, 1], [PEER, 2]]


def test_the_summary_has_our_fastest_even_without_plain_rows():
    found = results(PREPARED)
    text = output.summary(found, found.runs[0])
    assert "neon/ntt" in text and "neon/toom" not in text
    assert re.search(r"peer-a +800 +0.50", text)


def test_their_csv_has_coins_and_no_rank_and_is_read_back(tmp_path):
    (tmp_path / "results.csv").write_text(text := render(PLAIN + PREPARED))
    rows = pd.read_csv(io.StringIO(text)).set_index(["id", "operation"])
    assert rows["coin_bytes"][OURS][["prepare-pk", "encaps-prepared"]].tolist() == [0, 32]
    assert pd.isna(rows["rank"][OURS, "encaps-prepared"])
    again = kemrank.load(tmp_path / "results.csv").set_index(["id", "operation"])
    assert again["figure"].to_dict() == rows["figure"].to_dict()
