"""X25519 and its hybrids, in the suite `deploy`."""

import csv
import io
import re
import runpy
import shlex
import shutil
from pathlib import Path
from statistics import median

import pytest

from kemrank import cores
from kemrank.cli.checks import vectors
from kemrank.cli.checks import x25519 as answers
from kemrank.cli.hosts.host import Host
from kemrank.cli.main import main
from kemrank.cli.peers import crates, x25519
from kemrank.cli.peers.x25519 import Variant
from kemrank.cli.selection import suites
from kemrank.cli.setup import paths
from kemrank.errors import UnavailableError
from kemrank.reports import hybrids
from kemrank.reports.read import store
from kemrank.reports.results import KEM_OPERATIONS, PREPARED_OPERATIONS

HYBRID = "x25519-ml-kem-768"
needs_cargo = pytest.mark.skipif(not shutil.which("cargo"), reason="needs cargo")


def test_openssl_gives_the_stored_answers():
    text = runpy.run_path(str(Path(__file__).with_name("x25519_answers.py")))["text"]()
    assert (vectors.VECTORS / "edge" / "x25519.json").read_text() == text
    assert sum(call.refused for call in answers.batch("x25519").calls) == 10


@pytest.mark.parametrize("name", hybrids.PROTOCOLS)
def test_a_hybrid_meets_every_case_of_both_halves(name):
    calls = answers.batch(name).calls
    for half, part in ((hybrids.half(name), slice(-64)), ("x25519", slice(-64, None))):
        met = {(call.operation, *(each[part] for each in call.inputs)) for call in calls}
        assert met == {(c.operation, *c.inputs) for c in vectors.corner_cases(half).calls}


def test_only_deploy_has_them(unbuilt):
    plain = unbuilt("model:a72").catalogue
    assert not [task for task in plain.tasks if "x25519" in task.id]
    catalogue = x25519.added_to(plain)
    tasks = suites.SUITES["deploy"].tasks(catalogue)
    assert len({task.id for task in tasks}) == len(plain.sets) + 3
    operations = [task.operation for task in tasks if task.id.set == HYBRID]
    assert operations == [*KEM_OPERATIONS, *PREPARED_OPERATIONS]
    sizes = {
        name: (s.pk_bytes, s.ct_bytes) for name, s in catalogue.sets.items() if "25519" in name
    }
    assert sizes == {"x25519": (32, 32), HYBRID: (1216, 1120), "x25519-sntrup761": (1190, 1071)}


def test_a_hybrid_follows_the_multiplier_of_its_half(unbuilt):
    catalogue = x25519.added_to(unbuilt("model:a72").catalogue)
    (tasks,) = suites.narrow(suites.SUITES["deploy"], [catalogue], {"kyber": ["toom"]}, ["x*768"])
    assert {task.id for task in tasks} == {f"{HYBRID}/neon/toom"}


class Machine(Host):
    def __init__(self, architecture, cpuinfo):
        vars(self).update(architecture=architecture, cpuinfo=cpuinfo)

    def output(self, *command):
        return f"Linux {self.architecture}" if command[0] == "uname" else "64"

    def read(self, path):
        return self.cpuinfo


ARM = "CPU implementer\t: {}\nCPU architecture: 8\nCPU variant\t: 0x1\nCPU part\t: {}\n"


@pytest.mark.parametrize(
    ("architecture", "cpuinfo", "system", "file"),
    [
        ("x86_64", "flags : bmi2 adx", "linux", "curve25519_x25519.S"),
        ("x86_64", "flags : bmi2", "linux", "curve25519_x25519_alt.S"),
        ("aarch64", ARM.format("0x41", "0xd0b"), "linux", "curve25519_x25519_byte.S"),
        ("aarch64", ARM.format("0x41", "0xd40"), "linux", "curve25519_x25519_byte_alt.S"),
        ("aarch64", ARM.format("0x48", "0xd40"), "linux", "curve25519_x25519_byte.S"),
        ("arm64", None, "darwin", "curve25519_x25519_byte_alt.S"),
    ],
)
def test_it_takes_the_routines_that_aws_lc_would(architecture, cpuinfo, system, file):
    assert Path(Variant.of_host(Machine(architecture, cpuinfo), system).files[0]).name == file


def test_of_the_models_only_the_m1_has_a_wide_multiplier():
    found = [Variant.of_core(cores.load(name)).alternative for name in ("a72", "a76", "m1")]
    assert found == [False, False, True]


def deploy(folder, *options):
    """The exit status and the run."""
    (suite := folder / "suite.toml").write_text('measure = "deploy"\nseconds = 0.2')
    status = main(["run", str(suite), f"--out={folder}/out", *options])
    return status, store.load(folder / "out" / "results.json").runs[0]


def backends(run):
    """How many of ours it timed: two where avx512 runs."""
    return len({row.id.backend for row in run.rows if row.id != x25519.ID})


def test_without_the_library_only_its_rows_are_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(crates, "tool_environment", lambda: {"PATH": str(tmp_path)})
    with pytest.raises(UnavailableError):
        crates.fetch()
    status, run = deploy(tmp_path, "--platform=native", "--only=x25519", "--only=ml-kem-512")
    assert (status, backends(run) in (1, 2)) == (0, True)
    assert [row.id.set for row in run.rows if row.samples] == ["ml-kem-512"] * 7 * backends(run)
    assert [each.id for each in run.skipped] == [x25519.ID] * 3
    assert run.skipped[0].reason.startswith("X25519 needs cargo")


@pytest.mark.long
@needs_cargo
@pytest.mark.parametrize("core", ["a72", "m1"])
def test_a_modelled_hybrid_costs_both_halves(tmp_path, core):
    options = ("--only=x25519", "--only=*ml-kem-768")
    status, run = deploy(tmp_path, f"--platform=model:{core}", *options)
    assert (status, run.skipped) == (0, [])
    cycles = {(row.id.set, row.operation): median(row.samples[0]) for row in run.rows}
    for operation in (*KEM_OPERATIONS, "encaps-prepared", "decaps-prepared"):
        both = cycles["ml-kem-768", operation] + cycles["x25519", operation.partition("-")[0]]
        assert cycles[HYBRID, operation] == pytest.approx(both, rel=0.05)


@pytest.mark.long
@needs_cargo
@pytest.mark.parametrize(
    ("right", "wrong", "failure"),
    [
        ("KR_MULTIPLY(ss, scalar, point)", "KR_MULTIPLY(ss, point, scalar)", "gave the wrong ss"),
        ("bits ? 0 : INVALID_KEY", "0", "did not refuse"),
    ],
)
def test_a_planted_fault_is_not_timed(tmp_path, monkeypatch, right, wrong, failure):
    text = (x25519.GLUE / "x25519.c").read_text().replace('"peer.h"', f'"{x25519.GLUE}/peer.h"')
    (tmp_path / "x25519.c").write_text(text.replace(right, wrong))
    monkeypatch.setattr(x25519, "GLUE", tmp_path)
    status, run = deploy(tmp_path, "--platform=native", "--only=x25519", f"--only={HYBRID}")
    assert (status, len(run.rows)) == (1, 3 + 7 * backends(run))
    assert all(failure in row.check.failures[0] and not row.samples for row in run.rows)


@pytest.mark.long
@needs_cargo
def test_a_hybrid_may_follow_a_recipe(tmp_path):
    choices = ("--multiplier=kyber=toom", "--multiplier=kyber=toom:T4.K2.K2.S16")
    status, run = deploy(tmp_path, "--platform=native", f"--only={HYBRID}", *choices)
    assert (status, len(run.rows)) == (0, 14 * backends(run))
    assert {row.id.multiplier for row in run.rows} == {"toom", "toom:T4.K2.K2.S16"}


@pytest.mark.long
@needs_cargo
def test_the_other_variant_for_this_machine_passes_too(tmp_path, monkeypatch):
    other = Variant.of_host(Host())._replace(alternative=True)
    monkeypatch.setattr(Variant, "of_host", lambda host: other)
    status, run = deploy(tmp_path, "--platform=native", "--only=x25519", "--coins=shake")
    assert status == 0
    assert all("_alt" in row.peer.version and row.samples for row in run.rows)


@pytest.mark.long
@needs_cargo
def test_the_manual_leads_to_a_choice(kemrank):
    page = (paths.SOURCES / "docs/choosing-a-kem.md").read_text().replace("\\\n", "")
    for line in page.splitlines():
        if line.startswith("./kemrank"):
            done = kemrank(*shlex.split(line, comments=True)[1:])
            assert done.returncode == 0, done.stderr
    assert "It assumes 10 Mbit/s and 1.8 GHz." in " ".join(
        re.findall(r">([^<]*)</text>", (kemrank.folder / "link.svg").read_text())
    )
    said = kemrank("report", "choice", "--run=model:a72", "--table=roles", "--format=csv").stdout
    lines = {(each["set"], each["role"]): each for each in csv.DictReader(io.StringIO(said))}
    quoted = re.findall(r"(?m)^\| `([\w-]+)` \| \w+ " + r"\| ([\d,]+) [^|]*" * 4, page)
    assert len(quoted) >= 7
    for name, *figures in quoted:
        for role, figure in zip(("client", "server", "sender", "holder"), figures, strict=True):
            found = float(lines[name, role]["figure"])
            assert found == pytest.approx(int(figure.replace(",", "")), rel=0.1), (name, role)
