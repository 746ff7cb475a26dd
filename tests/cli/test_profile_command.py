"""`kemrank profile`, as a user runs it."""

import csv
import json
import os
import re
import shutil
import subprocess

import pytest

from kemrank.cli.main import main
from kemrank.reports.rank.phases import TITLES

ID = "lightsaber/neon/ntt"


@pytest.fixture
def profile(capfd):
    def run(*arguments):
        status = main(["profile", *arguments])
        return (status, *capfd.readouterr())

    return run


def rows_of(profile, *arguments):
    status, out, err = profile(*arguments, "--format=csv")
    assert status == 0, err
    assert out.startswith("function,cycles,share,")
    return list(csv.DictReader(out.splitlines()))


def test_the_functions_add_up_to_the_figure_that_run_gives(profile, tmp_path):
    """Kyber's key generation takes a different time on each input."""
    rows = rows_of(profile, "kyber512", "--operation=keygen", "--platform=model:a72")
    only = f"--only={rows[0]['id']}"
    assert main(["run", only, "--platform=model:a72", f"--out={tmp_path / 'out'}"]) == 0
    with (tmp_path / "out/results.csv").open() as file:
        (keygen,) = (row for row in csv.DictReader(file) if row["operation"] == "keygen")
    assert sum(int(row["cycles"]) for row in rows) == int(keygen["figure"])
    assert "keccak" in rows[0]["function"]


def test_the_page_has_lines_loops_and_a_flame_chart_of_all_the_cycles(profile):
    status, page, _ = profile(ID, "--platform=model:a72", "--format=html")
    assert status == 0
    total = int(re.search(rf"{ID} encaps: ([\d,]+)", page)[1].replace(",", ""))
    ((panel,),) = json.loads(re.search('application/json">(.*?)</script>', page)[1])
    (flame,) = panel["data"]
    roots = [v for v, parent in zip(flame["values"], flame["parents"], strict=True) if not parent]
    assert roots == [total]
    assert re.search(r"polymul/ntt/neon/\w+\.[ch]:\d+", page)
    assert "arm_neon.h" not in page
    assert "multiply pipe" in page


def test_without_perf_a_machine_gives_phases(profile, tmp_path, monkeypatch):
    (tmp_path / "perf").write_text("#!/bin/sh\necho 'No permission' >&2; exit 255\n")
    (tmp_path / "perf").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    rows = rows_of(profile, "lightsaber")
    assert {"hashing", "multiplying"} < {row["function"] for row in rows} <= set(TITLES.values())
    assert sum(float(row["share"]) for row in rows) == pytest.approx(1, abs=1e-4)
    assert all(bool(row["ns"]) == (row["unit"] == "ns") != bool(row["cycles"]) for row in rows)


@pytest.mark.long
def test_perf_names_the_multiplier(profile, tmp_path):
    trial = ["perf", "record", "-e", "cpu-clock:u", "-o", tmp_path / "data", "true"]
    if not shutil.which("perf") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("needs perf, and the right to sample")
    assert "dot" in rows_of(profile, "lightsaber/ref/schoolbook")[0]["function"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sabre"], "saber"),
        (["ml-kem-*"], "several sets"),
        (["saber", "--operation=encap"], "encaps"),
        (["saber/Peer-mine"], "name your own code with --suite"),
        (["saber", "--platform=qemu"], "has no profiles"),
    ],
)
def test_a_mistake_is_refused_before_any_build(profile, arguments, cause):
    status, out, err = profile(*arguments)
    assert (status, out) == (2, "")
    assert cause in err
    assert "Building" not in err
