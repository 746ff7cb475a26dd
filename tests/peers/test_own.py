"""A user's own implementations, from the suite file to the report."""

import csv
import json

import pytest

from kemrank.cli.checks import probe
from kemrank.cli.main import main
from kemrank.cli.selection import suite_file
from kemrank.cli.setup import paths
from kemrank.errors import UsageError
from kemrank.reports.read import store

pytestmark = pytest.mark.xdist_group("own")

EXAMPLE = paths.SOURCES / "examples" / "plain-saber"
CLAIMED = {"set": "lightsaber"}
NEW = {"set": "mine", "level": 1}
FAULTS = {
    "crash": (CLAIMED, "known answer 0: encaps crashed with SIG"),
    "hang": (CLAIMED, "known answer 0: encaps hung"),
    "wrong": (CLAIMED, "the 100-case digest of the known answers is wrong"),
    "overrun": (CLAIMED, "encaps wrote outside ct"),
    "chatty": (CLAIMED, "printed 'making a key'"),
    "wrong_rejection": (CLAIMED, "corner case ct-first-byte: decaps gave the wrong ss"),
    "at_load": ({"set": "unloadable", "level": 1}, "first exchange: crashed with SIGABRT"),
    "constant": (NEW, "different coins give the same ss"),
    "wrong-trip": (NEW, "round trip 0: decaps and encaps give different secrets"),
    "none-misnamed": ({"set": "saber"}, "CRYPTO_PUBLICKEYBYTES is 672, but the set that it claims"),
}


def write_suite(folder, *tables, head='measure = "quick"\nsets = "lightsaber"\nseconds = 0.1'):
    lines = [head]
    for table in tables:
        lines += ["[[implementations]]", *(f"{k} = {json.dumps(v)}" for k, v in table.items())]
    (folder / "suite.toml").write_text("\n".join(lines))
    return folder / "suite.toml"


def planted(name, claim):
    """The name's first word is the fault."""
    flags = ["-O1", f"-DFAULT={name.split('-')[0].upper()}"]
    sources = ["sha3.c", "../../tests/peers/planted.c"]
    return {"name": name, "path": str(EXAMPLE), "sources": sources, "cflags": flags, **claim}


def run(suite, folder, *options):
    return main(["run", str(suite), "--platform", "native", "--out", str(folder / "out"), *options])


@pytest.fixture(scope="module")
def mixed(native, tmp_path_factory):
    """One run with sound and faulty implementations side by side: its folder and its rows."""
    folder = tmp_path_factory.mktemp("mixed")
    tables = [planted(name, claim) for name, (claim, _) in FAULTS.items()]
    tables += [planted(name, CLAIMED) for name in ("none", "late_crash", "late_exit")]
    tables += [planted("none", NEW), planted("greedy", {"set": "greedy", "level": 3})]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(probe, "PATIENCE", 8.0)
        assert run(write_suite(folder, *tables), folder, "--coins", "shake") == 1
    return folder / "out", store.load(folder / "out" / "results.json")


def rows(results, name):
    return [row for row in results.runs[0].rows if row.id == name]


def test_the_example_is_checked_and_ranked(native, tmp_path, capsys):
    assert run(paths.SOURCES / "examples" / "own-implementation.toml", tmp_path) == 0
    assert "peer-plain for lightsaber: sources " in capsys.readouterr().out
    found = rows(store.load(tmp_path / "out" / "results.json"), "lightsaber/peer-plain/own")
    assert [row.check.method for row in found] == ["100-case digest, corner cases"] * 3
    assert all(row.samples and row.peer.notes == [] for row in found)
    assert "lightsaber/peer-plain/own" in (tmp_path / "out" / "report.md").read_text()


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_and_not_timed(mixed, name):
    claim, message = FAULTS[name]
    found = rows(mixed[1], f"{claim['set']}/peer-{name}/own")
    assert len(found) == 3
    for row in found:
        assert not row.check.passed and not row.samples
        assert message in row.check.failures[0]


def test_a_fault_while_timed_costs_only_that_row(mixed):
    assert {(each.id, each.operation, each.reason) for each in mixed[1].runs[0].skipped} == {
        ("lightsaber/peer-late_crash/own", "decaps", "when timed, it crashed with SIGABRT"),
        ("lightsaber/peer-late_exit/own", "decaps", "when timed, it ended the process"),
    }


def test_the_sound_rows_survive(mixed):
    ours = [row for row in mixed[1].runs[0].rows if not row.peer]
    sound = ["lightsaber/peer-none/own", "mine/peer-none/own", "greedy/peer-greedy/own"]
    theirs = [row for name in sound for row in rows(mixed[1], name)]
    assert ours and len(theirs) == 9
    assert all(row.samples for row in ours + theirs)


def test_a_new_set_ranks_at_its_stated_level(mixed):
    folder, results = mixed
    info = results.sets["mine"]
    assert (info.pk_bytes, info.keygen_coin_bytes, info.encaps_coin_bytes) == (672, 96, 32)
    with (folder / "results.csv").open() as file:
        lines = [line for line in csv.DictReader(file) if line["id"] == "mine/peer-none/own"]
    assert len(lines) == 3
    for line in lines:
        assert (line["level"], line["tier"]) == ("1", "tuned") and line["rank"]
        assert "round trips only" in line["peer_notes"]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ([{"set": "lightsabre"}], "did you mean 'lightsaber'"),
        ([{"set": "kyber-512", "level": 5}], "kyber512 is a set of ours"),
        ([{**CLAIMED, "path": "absent"}], "absent is no folder"),
        ([{**CLAIMED, "path": "."}], "has no C or assembly file"),
        ([{**CLAIMED, "header": "kem.h"}], "has no file 'kem.h'"),
        ([{**CLAIMED, "exclude": "old"}], "exclude: nothing in"),
        ([{**CLAIMED, "functions": ["a", "b"]}], "at least 3 items"),
        ([{**CLAIMED, "sizes": [1, 2, 3, "4;"]}], r"sizes\[4\]"),
        ([{**CLAIMED, "sources": ["*.cpp"]}], "matches '\\*.cpp'"),
        ([{**CLAIMED, "sources": ["/a.c"]}], "is no pattern relative to"),
        ([{**CLAIMED, "name": "a/b"}], r"implementations\[1\].name"),
        ([{**CLAIMED, "name": "pqclean"}], "belongs to one of --peers"),
        ([{**CLAIMED, "flags": "-O2"}], "did you mean 'cflags'"),
        ([CLAIMED, CLAIMED], r"\[2\]: lightsaber already has one named 'a'"),
        ([NEW, {**NEW, "name": "b", "level": 3}], "mine already has level 1"),
    ],
)
def test_a_bad_entry_is_explained(tmp_path, tables, message):
    full = [{"name": "a", "path": str(EXAMPLE), **table} for table in tables]
    with pytest.raises(UsageError, match=message):
        suite_file.load(write_suite(tmp_path, *full))


def test_code_that_does_not_link_exits_2(native, tmp_path, capsys):
    table = {"name": "half", "path": str(EXAMPLE), "sources": ["kem.c"], **CLAIMED}
    assert run(write_suite(tmp_path, table), tmp_path) == 2
    assert "building half.lightsaber failed" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
