"""The npm packages of --peers, and the benchmark that judges the race."""

import json
import runpy
import subprocess
import sys

import pytest

from kemrank.cli.catalogue import Task
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.peers.names import NPM
from kemrank.cli.platforms import registry
from kemrank.cli.setup import paths
from kemrank.ids import Id
from kemrank.reports.results import KEM_OPERATIONS

pytestmark = pytest.mark.xdist_group("webassembly")

BENCHMARK = paths.SOURCES / "benchmarks/against_npm.py"
FIPS, ROUND_3 = "gives the known answers of FIPS 203", "gives the known answers of round-3 Kyber"
ONE_EACH = {
    "kyber512/peer-crystals-kyber/own": ("crystals-kyber 5.1.0", ROUND_3),
    "ml-kem-512/peer-noble/own": ("@noble/post-quantum 0.8.0", FIPS),
    "ml-kem-512/peer-mlkem/own": ("mlkem 2.7.0", FIPS),
    "ml-kem-512/peer-liboqs-js/own": ("@oqs/liboqs-js 0.15.1", FIPS),
}


@pytest.fixture
def with_peers(unbuilt, meson_options, monkeypatch):
    """Makes a platform that has the peers, and as yet none of our implementations."""
    monkeypatch.setenv("KEMRANK_MESON_OPTIONS", meson_options)

    def make(name, names=NPM):
        platform = unbuilt(name)
        registry.prepare([platform])
        platform.invite(names, owns=[])
        return platform

    return make


@pytest.mark.long
def test_peers_are_chosen_by_name(with_peers):
    assert {t.id.backend for t in with_peers("node", ["noble"]).catalogue.peers} == {"peer-noble"}
    assert set(NPM) == {Id(each).backend.removeprefix("peer-") for each in ONE_EACH}


def differences(row):
    return [note for note in row.peer.notes if note.startswith(("skips", "differs"))]


@pytest.mark.parametrize(
    "name", ["node", *(pytest.param(b, marks=pytest.mark.long) for b in ("chromium", "firefox"))]
)
def test_each_peer_is_checked_described_and_timed(with_peers, name):
    platform = with_peers(name)
    tasks = [Task("kem", id, "decaps") for id in ONE_EACH]
    platform.select(tasks)
    sampling = Sampling(processes=1, rounds=2)
    run = platform.start(sampling)
    platform.measure(run, tasks, sampling, lambda: None)
    for row, (version, revision) in zip(run.rows, ONE_EACH.values(), strict=True):
        assert row.check.passed, row.check.failures
        assert (row.peer.version, len(row.samples[0])) == (version, 2)
        assert row.peer.notes[0].startswith(revision)
        lax = "peer-mlkem" in row.id
        assert differences(row) == (["skips FIPS 203's hash check of sk"] if lax else [])


def test_a_peer_of_another_revision_fails_and_other_bytes_are_noted(with_peers, plant):
    platform = with_peers("node")
    adapters = platform.folder / "peers/index.js"
    plant(adapters, '"Kyber" : "MLKEM"', '"MLKEM" : "MLKEM"')
    shortcut = "ciphertext.some(Boolean) ? kem.decap(ciphertext, key) : new Uint8Array(32)"
    plant(adapters, "kem.decap(ciphertext, key)", shortcut)
    ids = "kyber512/peer-liboqs-js/own", "ml-kem-512/peer-mlkem/own"
    other, odd = platform.party.rows(platform.probe, [Task("kem", id, "decaps") for id in ids])
    assert not other.check.passed
    assert not any("known answers" in note for note in other.peer.notes)
    assert "differs on the corner cases ct-all-00" in odd.peer.notes


@pytest.mark.long
def test_every_set_of_every_peer_gives_our_bytes(with_peers):
    platform = with_peers("node")  # Its folder lasts only as long as it does.
    party = platform.party
    rows = party.rows(platform.probe, [task for task in party.tasks if task.operation == "decaps"])
    assert len(rows) == 21
    assert {row.id: row.check.failures for row in rows if not row.check.passed} == {}
    assert {row.id: differences(row) for row in rows if differences(row)} == {
        f"ml-kem-{size}/peer-mlkem/own": ["skips FIPS 203's hash check of sk"]
        for size in (512, 768, 1024)
    }


def test_the_benchmark_fails_on_a_ratio_that_is_short_or_absent(node, kemrank, tmp_path):
    targets = runpy.run_path(str(BENCHMARK))["TARGETS"]
    times = {f"{name}/wasm-simd/ntt": 1000 for _, name in targets}
    times |= {f"{name}/peer-{peer}/own": 1010 * ratio for (peer, name), ratio in targets.items()}
    results = json.loads((paths.SOURCES / "tests/reports/data/format-1.json").read_text())
    results["sets"] = {name: node.catalogue.sets["kyber512"].model_dump() for _, name in targets}
    run = node.start(Sampling()).model_dump()

    def judge(times):
        """Most of the peers' samples are interrupted, which must not count for us."""
        check = {"passed": True, "method": "none", "cases": 1}
        rows = [
            {
                "kind": "kem",
                "id": id,
                "operation": operation,
                "check": check,
                "samples": [[time, *[time * (3 if "peer" in id else 1)] * 2]],
            }
            for id, time in times.items()
            for operation in KEM_OPERATIONS
        ]
        runs = [run | {"rows": rows}]
        (tmp_path / "results.json").write_text(json.dumps(results | {"runs": runs}))
        command = [sys.executable, BENCHMARK, tmp_path / "results.json"]
        return subprocess.run(command, env=kemrank.env, capture_output=True, text=True)

    done = judge(times)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "| crystals-kyber | kyber768 | 40.4 | 40.4 | 40.4 |" in done.stdout
    del times["ml-kem-512/peer-noble/own"]
    done = judge(times | {"kyber768/peer-crystals-kyber/own": 39_000})
    assert (done.returncode, done.stdout.count("MISSED")) == (1, 6)
    assert "kyber768 decaps against crystals-kyber: 39.00; target 40" in done.stdout
    assert "ml-kem-512 keygen against noble: not measured" in done.stdout
