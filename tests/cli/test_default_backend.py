"""Whether avx2 or avx512 is the default, in the library and in the command, on mocked CPUs."""

import platform
import shutil
import subprocess
from dataclasses import replace

import pytest
import synthetic

from kemrank.cli import catalogue
from kemrank.cli.hosts import cpu
from kemrank.cli.hosts.host import Host
from kemrank.cli.jobs import search, tuner
from kemrank.cli.main import main
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.selection.suites import SUITES
from kemrank.cli.setup import paths
from kemrank.manifest import library, tuning
from kemrank.manifest.contents import Contents
from kemrank.manifest.library import Cpu
from kemrank.manifest.ring import parse
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import from_run

ZEN_5, ZEN_4 = Cpu("AuthenticAMD", 26, 2), Cpu("AuthenticAMD", 25, 17)
SKYLAKE = Cpu("GenuineIntel", 6, 85)
CPUS = [
    (ZEN_5, "avx512", "avx512"),
    (ZEN_5._replace(model=68), "avx512", "avx512"),
    (ZEN_5, "avx2", "avx2"),  # A hypervisor hides AVX-512.
    (ZEN_4, "avx512", "avx2"),
    (SKYLAKE, "avx512", "avx2"),
    (ZEN_5._replace(vendor="GenuineIntel"), "avx512", "avx2"),
]
"""Each with the widest back end that it runs, and its default."""
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")


def listed(identity, widest="avx512", contents=None, **options):
    contents = contents or Contents("x86_64", {"sets": "lightsaber,saber"} | options)
    return catalogue.of(contents, library.load().backends[widest].needs, identity)


def compiled(folder, *arguments):
    includes = [f"-I{paths.SOURCES}", f"-I{paths.SOURCES / 'include'}"]
    program = folder / "program"
    subprocess.run(["cc", *includes, *arguments, "-o", program], cwd=paths.SOURCES, check=True)
    return program


def said(*command):
    return subprocess.check_output(list(map(str, command)), text=True).split()


def defaults_agree(native, folder, identity, widest):
    """It gives the library's defaults by set."""
    program = folder / "program"
    if not program.exists():
        compiled(folder, f"-I{native.builder.folder}", "tests/cli/mock_cpu.c", "schemes/api.c")
    ours = listed(identity, widest, native.contents)
    found = dict(zip(ours.sets, said(program, *identity, widest, *ours.sets), strict=True))
    assert found == {name: ours.default(name).id for name in ours.sets}
    named = ["saber/avx2", "saber/avx512", "sab", "saber/"]
    wide = "saber/avx512/ntt" if widest == "avx512" else "none"
    assert said(program, *identity, widest, *named) == ["saber/avx2/ntt", wide, "none", "none"]
    return {name: each.split("/")[1] for name, each in found.items()}


@on_x86
def test_the_library_and_the_command_prefer_avx512_only_where_it_was_measured(native, tmp_path):
    (zen_5,) = filter(lambda kind: kind.holds(ZEN_5), library.load().backends["avx512"].faster_on)
    for identity, widest, expected in CPUS:
        found = defaults_agree(native, tmp_path, identity, widest)
        assert found == {name: "avx2" if name in zen_5.but else expected for name in found}


@on_x86
@pytest.mark.long
def test_a_tuning_overrules_the_measured_kinds_in_the_library(monkeypatch, tmp_path):
    file = tmp_path / "t.toml"
    file.write_text('[preferred.avx512]\nsaber = "yes"\nlightsaber = "no"')
    monkeypatch.setenv("KEMRANK_MESON_OPTIONS", f"-Dsets=lightsaber,saber -Dtuning={file}")
    (native,) = registry.create(["native"], BuildOptions())
    native.builder.build("libapi.a")
    for identity, widest, _ in CPUS:
        found = defaults_agree(native, tmp_path, identity, widest)
        assert found == {"lightsaber": "avx2", "saber": widest}


@on_x86
def test_the_library_reads_the_kind_of_cpu_as_the_system_does(tmp_path):
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "common/cpu_kind.h"\n'
        "int main(void) { kr_cpu_kind(); struct kr_cpu_kind k = kr_cpu_kind();"
        ' printf("%s %u %u", k.vendor, k.family, k.model); }'
    )
    program = compiled(tmp_path, tmp_path / "main.c", "common/cpu_kind.c")
    assert said(program) == list(map(str, cpu.identity(Host())))
    for each in (ZEN_5, ZEN_4, SKYLAKE) if shutil.which("qemu-x86_64") else ():
        mock = f"qemu64,vendor={each.vendor},family={each.family},model={each.model}"
        assert said("qemu-x86_64", "-cpu", mock, program) == list(map(str, each))


def test_a_kind_can_be_limited_to_some_models_and_sets(monkeypatch):
    backends, ring = library.load().backends, parse("x^128+1 mod 3329", None).name
    assert {name for kind in backends["avx512"].faster_on for name in kind.but} <= {
        *library.load().sets
    }
    kind = library.CpuKind("GenuineIntel", 6, "", models=[85], but=["lightsaber"])
    monkeypatch.setitem(backends, "avx512", replace(backends["avx512"], faster_on=[kind]))
    found = listed(SKYLAKE, recipes=ring)
    assert {name: found.default(name).backend for name in found.sets} == {
        "lightsaber": "avx2",
        "saber": "avx512",
        ring: "avx2",
    }
    assert listed(SKYLAKE._replace(model=106)).default("saber").backend == "avx2"


def timed(suite, found):
    tasks = SUITES[suite].tasks(found)
    ids = {task.id for task in tasks if task.id.set == "saber" and task.id.backend != "ref"}
    return {each.partition("/")[2] for each in ids}


@pytest.mark.parametrize(("identity", "widest", "first"), CPUS[2:5] + CPUS[:1])
def test_the_suites_time_both_back_ends_wherever_both_run(identity, widest, first):
    found, both = listed(identity, widest), {"avx2/ntt", f"{widest}/ntt"}
    assert timed("quick", found) == both | {"avx2/toom", "avx2/tmvp"}
    assert timed("deploy", found) == both
    assert timed("nguyen-gaj", found) == {"avx2/ntt", "avx2/toom", "avx2/tmvp"}
    kernels = [t.id for t in found.tasks if t.is_kernel and t.id.set in ("keccak", "saber")]
    assert {next(i.backend for i in kernels if i.set == each.set) for each in kernels} == {first}


def test_simde_is_neither_preferred_nor_timed():
    found = listed(ZEN_5, simde="true", recipes="preferred.avx512.saber=yes")
    assert timed("quick", found) == {"avx2/ntt", "avx2/toom", "avx2/tmvp"}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"avx2": {"saber": "yes"}}, "only avx512 can be preferred"),
        ({"avx512": {"saber": True}}, 'neither "yes" nor "no"'),
    ],
)
def test_a_bad_preference_is_refused(table, cause):
    with pytest.raises(ValueError, match=cause):
        tuning.parse({"preferred": table})


@pytest.fixture
def skylake(monkeypatch):
    monkeypatch.setenv("KEMRANK_MESON_OPTIONS", "-Dsets=kyber512,lightsaber,saber")
    monkeypatch.setattr(cpu, "architecture", lambda host: "x86_64")
    monkeypatch.setattr(cpu, "features", lambda host: library.load().backends["avx512"].needs)
    monkeypatch.setattr(cpu, "identity", lambda host: SKYLAKE)
    return registry.create(["native"], BuildOptions())[0]


def test_tune_moves_a_set_to_the_back_end_that_clearly_wins(skylake, monkeypatch):
    wide = {"lightsaber": 800, "saber": 990}

    def race(platform, ids, sampling):
        times = {each: wide[each.set] if each.backend == "avx512" else 1000 for each in ids}
        rows = [synthetic.row(i, time, op) for i, time in times.items() for op in KEM_OPERATIONS]
        return from_run(synthetic.results(run := synthetic.run(rows)), run)

    monkeypatch.setattr(search, "race", race)
    monkeypatch.setattr(skylake, "prepare", lambda tasks: None)
    selected = tuner._selected(skylake, ["*saber", "kyber512/avx512"], "")
    backends, choices, failed = tuner._backends(skylake, selected)
    assert backends == {"kyber512": "avx512", "lightsaber": "avx512", "saber": "avx2"}
    words = tuning.words(choices)
    assert words == ["preferred.avx512.lightsaber=yes", "preferred.avx512.saber=no"]
    assert not failed

    (tuned,) = registry.create(["native"], replace(skylake.options, recipes=tuple(words)))
    assert [tuned.catalogue.default(name).backend for name in wide] == ["avx512", "avx2"]


def test_list_says_which_back_end_is_the_default(skylake, monkeypatch, capsys):
    monkeypatch.setenv("KEMRANK_MESON_OPTIONS", "-Drecipes=preferred.avx512.saber=yes")
    assert main(["list", "--only=*saber"]) == 0
    assert "an id without a back end means avx2; for saber, avx512." in capsys.readouterr().out
