"""A command builds only what it runs, and knows what there is without building."""

import json
import subprocess
from operator import attrgetter
from types import SimpleNamespace

import psutil
import pytest

from kemrank.cli import ui
from kemrank.cli.builds import tools
from kemrank.cli.hosts import cpu, remote
from kemrank.cli.hosts.host import Host
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.setup import packages, paths
from kemrank.manifest.contents import Contents

BRIEF = 'sets = "{}"\nbackends = "ref"\nmultipliers.saber = "schoolbook"\nmeasure = "schemes"\n'


def objects(cache, kind):
    """The time of each object of the library, by its path."""
    found = cache.glob(f"build/{kind}-*/lib*.a.p/*.o")
    return {f"{path.parent.name}/{path.name}": path.stat().st_mtime_ns for path in found}


def test_each_command_adds_only_its_own_parts_and_platforms_report_in_turn(kemrank):
    cache = kemrank.folder / "cache"
    kemrank.env["KEMRANK_CACHE"] = str(cache)
    (kemrank.folder / "a.toml").write_text(BRIEF.format("saber") + "seconds = 0.1")
    platforms = ["--platform=native", "--platform=model:a72"]
    with kemrank.start("run", "a.toml", *platforms) as process:
        assert "native" in process.stdout.readline()
        assert not objects(cache, "aarch64")
        process.terminate()
        process.communicate()

    first = objects(cache, "native")
    units = {name.partition(".")[0].removeprefix("lib") for name in first}
    common = {"api", "keccak_ref", "wipe_stack_ref", "ring_saber"}
    assert units == {*common, "scheme_saber_ref", "schoolbook_saber_ref"}

    done = kemrank("check", "--only", "lightsaber/ref/schoolbook")
    assert done.returncode == 0, done.stdout + done.stderr
    second = objects(cache, "native")
    assert first.items() < second.items()
    assert all(name.startswith("libscheme_lightsaber_ref.") for name in second.keys() - first)


def test_a_changed_object_reaches_a_program_whose_selection_is_the_same(native):
    target, parts = "harness/kemrank-probe", ["saber/ref/schoolbook"]
    made = native.builder.folder / f"{target}-selected"
    with native.builder.holding(parts, f"{target}-selected") as built:
        before = made.stat().st_mtime_ns
        built[-1].touch()
    with native.builder.holding(parts, f"{target}-selected"):
        assert made.stat().st_mtime_ns > before


@pytest.mark.parametrize("name", ["native", "qemu"])
def test_the_manifest_describes_what_is_built(request, name):
    built = request.getfixturevalue(name)
    (fresh,) = registry.create([name], BuildOptions())
    described, found = fresh.catalogue, built.probe.catalogue()
    assert found.sets == described.sets
    runnable = [each for each in described.implementations if each.runnable]
    by_backend = attrgetter("backend")  # The program's table has one order on every CPU.
    assert sorted(found.implementations, key=by_backend) == sorted(runnable, key=by_backend)
    said = {e["implementation"]: e["method"] for e in built.probe.listing() if "method" in e}
    methods = fresh.methods()
    assert all(f"{methods[name]},".startswith(f"{method},") for name, method in said.items())
    kernels = {task for task in found.tasks if task.is_kernel}
    assert kernels <= set(described.tasks)
    assert {task for task in described.tasks if not task.is_kernel} <= set(found.tasks)


def test_the_features_that_a_machine_states_are_those_that_the_library_finds(native):
    every = [entry.id for entry in native.catalogue.implementations if entry.set == "saber"]
    program = native.builder.program("harness/kemrank-probe", every)
    lines = subprocess.check_output([program, "list"], text=True).splitlines()
    found = {e["implementation"]: e["runnable"] for e in map(json.loads, lines) if "runnable" in e}
    assert found == {e.id: e.runnable for e in native.catalogue.implementations if e.id in every}


class Described(Host):
    def __init__(self, uname, bits="64", cpuinfo=None, sysctl=None):
        self.cpuinfo, self.answers = cpuinfo, {"uname": uname, "getconf": bits, "sysctl": sysctl}

    def read(self, path):
        return self.cpuinfo

    def output(self, *argv):
        return self.answers[argv[0]]


PI_5 = "Features\t: fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics asimdrdm lrcpc"
SKYLAKE = "popcnt aes pclmulqdq bmi1 avx2 bmi2 avx512f avx512dq avx512cd avx512bw avx512vl"


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        (Described("Linux aarch64", cpuinfo="Features\t: fp asimd crc32"), "neon ref"),
        (Described("Linux aarch64", cpuinfo=PI_5), "neon-rdm neon-aes neon ref"),
        (Described("Linux aarch64", "32", PI_5), "ref"),
        (Described("Darwin arm64"), "neon-sha3 neon-rdm neon-aes neon ref"),
        (Described("Darwin x86_64", sysctl="POPCNT AES PCLMULQDQ\nBMI1 AVX2 BMI2"), "avx2 ref"),
        (Described("Darwin x86_64", sysctl=SKYLAKE.upper()), "avx2 ref"),
        (Described("Linux x86_64", cpuinfo=f"flags\t\t: {SKYLAKE}"), "avx2 avx512 ref"),
        (Described("Linux x86_64", cpuinfo="flags\t\t: sse2 popcnt aes pclmulqdq avx"), "ref"),
    ],
)
def test_a_machines_back_ends_are_known_without_a_build(host, expected):
    backends = Contents(cpu.architecture(host), {}).backends
    assert [
        each.name for each in backends if set(each.needs) <= cpu.features(host)
    ] == expected.split()


def test_a_back_end_that_the_program_cannot_run_is_left_out_with_the_reason(monkeypatch, qemu):
    monkeypatch.setattr(
        "kemrank.cli.platforms.qemu.EMULATOR", ("qemu-aarch64", "-cpu", "cortex-a72")
    )
    (platform,) = registry.create(["qemu"], BuildOptions())
    tasks = [t for t in platform.catalogue.tasks if t.id.set == "saber" and t.kind == "kem"]
    ready, missing = platform.prepare(tasks)
    assert {task.id.backend for task in ready} == {"neon", "ref"}
    assert "cannot run neon-sha3" in missing[tasks[0]]


@pytest.mark.parametrize(("mebibytes", "jobs"), [(100, 1), (700, 2), (7000, 4)])
def test_jobs_fit_the_cores_and_the_memory(monkeypatch, mebibytes, jobs):
    monkeypatch.setattr(
        psutil, "virtual_memory", lambda: SimpleNamespace(available=mebibytes << 20)
    )
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: range(4), raising=False)
    monkeypatch.setattr("os.cpu_count", lambda: 4)
    assert tools.job_count() == jobs


def test_without_a_terminal_progress_comes_as_occasional_lines(monkeypatch, capsys):
    clock = iter(range(0, 1000, 10))
    monkeypatch.setattr(ui, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    with ui.progress("Building", 6) as advance:
        for _ in range(6):
            advance(1)
    assert capsys.readouterr().err.splitlines() == [
        "Building (0/6) ...",
        "Building (2/6), about 0:00:40 left",
        "Building (4/6), about 0:00:20 left",
    ]


PROGRAM = """
#include <kemrank.h>
int main(void) { return !kemrank_find("saber"); }
"""


def test_a_plain_build_honours_default_library(tmp_path):
    def run(*command, **options):
        env = tools.tool_environment() | {"LD_LIBRARY_PATH": ".", "DYLD_LIBRARY_PATH": "."}
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True, **options)

    subset = ["-Dsets=saber", "-Dbackends=ref", "-Dmultipliers=schoolbook", "-Dharness=disabled"]
    run("meson", "setup", ".", paths.SOURCES, "-Ddefault_library=both", *subset)
    run("ninja")
    assert (tmp_path / "libkemrank.a").is_file()
    (shared,) = (
        path for path in tmp_path.glob("libkemrank.[sd]*") if path.suffix in (".so", ".dylib")
    )
    names = [
        line.split()[-1].lstrip("_")
        for line in run("nm", "-g", "--defined-only", shared).splitlines()
    ]
    assert "kemrank_find" in names and all(name.startswith("kemrank_") for name in names)
    include = f"-I{paths.SOURCES}/include"
    run("cc", include, "-x", "c", "-", "-L.", "-lkemrank", "-o", "program", input=PROGRAM)
    run("./program")


@pytest.mark.parametrize("option", ["-Dsets=saber", "-D sets=['saber']", "-D:sets=saber,"])
def test_each_spelling_of_a_meson_option_narrows_the_catalogue(monkeypatch, option):
    monkeypatch.setenv("KEMRANK_MESON_OPTIONS", option)
    assert list(registry.create(["qemu"], BuildOptions())[0].catalogue.sets) == ["saber"]


def test_a_named_kernel_that_no_back_end_has_is_reported(kemrank, a72):
    suite = 'measure = "keccak"\nbackends = "neon"\noperations = ["permute-x1", "permute-x8"]'
    (kemrank.folder / "a.toml").write_text(suite)
    done = kemrank("run", "a.toml", "--platform=model:a72")
    assert (done.returncode, "model:a72 has no kernel permute-x8" in done.stderr) == (0, True)


def test_a_board_with_a_32_bit_system_gets_neon_from_a_harness_built_here(monkeypatch, qemu):
    if packages.is_arm_board():
        pytest.skip("an Arm machine gets no cross compiler")
    host = Described("Linux aarch64", "32", "Features\t: half thumb neon")
    host.script = lambda *arguments: "Linux aarch64"
    monkeypatch.setattr(remote, "connect", lambda destination: host)
    for place, backends in ("here", {"neon", "ref"}), ("board", {"ref"}):
        (board,) = registry.create(["ssh:pi"], BuildOptions(ssh_build=place))
        assert {task.id.backend for task in board.catalogue.tasks} == backends
