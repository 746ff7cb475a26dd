"""The static page in a real browser, its saved file, and its rules for ranking."""

import json
import random
import shutil
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import jsonschema
import pytest
from browsing import open_tab

from kemrank.cli.publish import page
from kemrank.cli.setup import paths
from kemrank.cli.wasm import tools
from kemrank.cli.wasm.build import SOURCES
from kemrank.cli.wasm.server import serve
from kemrank.reports import calm, stats
from kemrank.reports.rank.ranking import OPERATIONS, Standings
from kemrank.reports.read import store
from kemrank.reports.series import from_run

pytestmark = pytest.mark.xdist_group("webassembly")

MACHINE = '<b>Zoë\'s "phone"</b>'
SOUND = ["ml-kem-512/wasm-simd/ntt", "kyber512/wasm-simd/ntt", "kyber512/ref/ntt"]
SPOILT = "ml-kem-512/ref/ntt"


def build(kemrank, *arguments):
    command = [sys.executable, "-m", "kemrank.cli.publish", *map(str, arguments)]
    return subprocess.run(command, env=kemrank.env, capture_output=True, text=True)


def visit(program, site, saved):
    """What wasm/test/visitor.js saw. The file that it downloads goes to `saved`."""
    with open_tab(program, site, SOURCES / "test/visitor.js") as tab:
        seen = tab("visit", MACHINE)
        download, deadline = tab.browser.home / "downloads/results.json", time.monotonic() + 60
        while not (download.exists() and download.stat().st_size):
            assert time.monotonic() < deadline, "the page saved no file"
            time.sleep(0.1)
        shutil.copy(download, saved)
    return seen


def places(file, operation):
    """The report's ranking of the tuned code."""
    results = store.load(file)
    rankings = Standings(from_run(results, results.runs[0])).rankings
    chosen = [
        each for (tier, _, op), each in rankings.items() if (tier, op) == ("tuned", operation)
    ]
    return [place for ranking in chosen for place in ranking]


@pytest.mark.parametrize(
    "program",
    [tools.CHROMIUM, pytest.param(tools.FIREFOX, marks=pytest.mark.long)],
    ids=lambda program: program.name,
)
def test_a_visitor_checks_ranks_and_saves(node, kemrank, spoil_keccak, tmp_path, program):
    site, saved = tmp_path / "site", tmp_path / "results.json"
    done = build(kemrank, "page", site)
    assert done.returncode == 0, done.stderr
    plan = json.loads((site / "plan.json").read_text())
    assert {id.split("/")[0] for id in plan["ids"]} == set(node.catalogue.sets)
    assert {*SOUND, SPOILT} <= set(plan["ids"])
    rules = plan["rules"] | {"workers": 3, "rounds": 2}
    (site / "plan.json").write_text(json.dumps(plan | {"ids": [*SOUND, SPOILT], "rules": rules}))
    spoil_keccak(site / "modules/ml-kem.ref.wasm")

    seen = visit(program, site, saved)
    assert f"Checking {SPOILT}" in seen["statuses"]
    assert "Timing 9 rows, pass 2 of 3: 1 of 2 rounds done" in seen["statuses"]
    assert seen["statuses"][-1] == "Done. 3 of 4 implementations passed their checks."
    assert seen["alerts"][0].startswith(f"{SPOILT} FAILED its check")
    assert not seen["overflows"]
    for operation in OPERATIONS:
        shown = [
            (int(row[0]), row[1], float(row[2].replace(",", "")))
            for row in seen["tables"][operation]
        ]
        assert shown == [
            (
                rank,
                f"{entry.set} ntt",
                pytest.approx(entry.figure.value / 1000, abs=0.06, rel=0.006),
            )
            for entry, rank, _ in places(saved, operation)
        ]

    schema = json.loads((paths.SOURCES / "docs/results.schema.json").read_text())
    results = json.loads(saved.read_text())
    jsonschema.validate(results, schema)
    (run,) = results["runs"]
    assert (run["platform"], run["machine"]) == (f"wasm:{program.name.lower()}", MACHINE)
    assert program.version().startswith(run["state"]["engine"].split(".")[0])
    assert {row["id"] for row in run["rows"] if row["samples"]} == set(SOUND)
    report = kemrank("report", saved)
    assert report.returncode == 0, report.stderr
    assert all(text in report.stdout for text in (MACHINE, "kyber512", SPOILT))


@pytest.mark.parametrize("workers", [1, 2, page.WORKERS])
def test_the_page_ranks_close_rows_as_the_report_does(node, tmp_path, workers):
    results = json.loads((paths.SOURCES / "tests/reports/data/format-1.json").read_text())
    noise = random.Random(workers)

    def row(id, operation):
        typical = noise.uniform(1000, 1150 if workers > 1 else 1400)
        samples = [[noise.gauss(typical, 10) for _ in range(5)] for _ in range(workers)]
        check = {"passed": True, "method": "none", "cases": 1}
        return {"kind": "kem", "id": id, "operation": operation, "check": check, "samples": samples}

    known = node.catalogue.sets
    ids = [f"{name}/wasm-simd/{multiplier}" for name in known for multiplier in ("ntt", "toom")]
    rows = [row(id, operation) for id in ids for operation in OPERATIONS[:3]]
    results["sets"] = {name: info.model_dump() for name, info in known.items()}
    results["runs"] = [results["runs"][0] | {"rows": rows, "controls": None, "origin": "measured"}]
    file = tmp_path / "results.json"
    file.write_text(json.dumps(results))

    script = """
        import { readFileSync } from "node:fs";
        import { rank } from "./page/ranking.js";
        const { rows, plan, operations } = JSON.parse(readFileSync(0));
        const places = (operation) => rank(rows, operation, plan).flatMap((each) => each.places);
        console.log(JSON.stringify(operations.map(places)));
    """
    plan = {"levels": page.levels(known), "rules": page.RULES}
    given = {"rows": rows, "plan": plan, "operations": OPERATIONS}
    command = [tools.NODE.path, "--input-type=module", "-e", script]
    output = subprocess.check_output(command, cwd=SOURCES, input=json.dumps(given).encode())
    for operation, theirs in zip(OPERATIONS, json.loads(output), strict=True):
        ours = {place.entry.id: place.rank for place in places(file, operation)}
        assert {place["id"]: place.get("rank") for place in theirs} == ours
        assert len(set(ours.values())) > 2
        times = {p.entry.id: p.entry.figure.value for p in places(file, operation)}
        assert {place["id"]: place["time"] for place in theirs} == pytest.approx(times)
        ratios = {p.entry.id: p.ratio.value for p in places(file, operation) if p.ratio}
        assert {p["id"]: p["ratio"] for p in theirs if "rank" in p} == pytest.approx(ratios)


def test_the_page_finds_the_same_runs_disturbed_as_the_report(unbuilt):
    unbuilt("node")  # Skips where there is no Node.
    noise = random.Random(0)

    def workload(busy):
        def sample():
            return noise.uniform(1.4, 2.2) if noise.random() < busy else noise.gauss(1, 0.01)

        return [[sample() for _ in range(5)] for _ in range(page.WORKERS)]

    runs = [workload(step / 60) for step in range(60)]
    script = """
        import { readFileSync } from "node:fs";
        import { disturbed } from "./page/doubts.js";
        const { runs, rules } = JSON.parse(readFileSync(0));
        console.log(JSON.stringify(runs.map((fixed) => disturbed(fixed, rules))));
    """
    command = [tools.NODE.path, "--input-type=module", "-e", script]
    given = json.dumps({"runs": runs, "rules": page.RULES}).encode()
    theirs = json.loads(subprocess.check_output(command, cwd=SOURCES, input=given))
    assert theirs == [not calm.enough(stats.grid(fixed)) for fixed in runs]
    assert set(theirs) == {True, False}


def test_the_page_overwrites_nothing(kemrank, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    done = build(kemrank, "page", tmp_path)
    assert (done.returncode, (tmp_path / "index.html").read_text()) == (2, "mine")
    assert "is not an empty folder" in done.stderr


def test_the_server_offers_its_folder_only_on_loopback_and_under_its_own_path(tmp_path):
    (tmp_path / "site").mkdir()
    for name in ("site/inside", "outside"):
        (tmp_path / name).write_text("text")
    with serve(tmp_path / "site") as address:
        parts = urlsplit(address)
        assert parts.hostname == "127.0.0.1"

        def status(path):
            connection = HTTPConnection(parts.netloc)
            connection.request("GET", path)
            with connection.getresponse() as response:
                return response.status

        asked = [f"{parts.path}inside", "/inside", f"{parts.path}../outside"]
        assert list(map(status, asked)) == [200, 404, 404]
