"""Stepping finds the leaks that are planted in code that Valgrind cannot run, and shows that
`avx2` and `avx512` keep to their extensions."""

import re
import subprocess
import sys
from contextlib import closing
from threading import Event

import pytest
from elftools.elf.elffile import ELFFile

from kemrank.cli.builds import selection, toolchain
from kemrank.cli.hosts import cpu
from kemrank.cli.hosts.host import Host
from kemrank.cli.setup import paths
from kemrank.model.trials import TRIALS

if (sys.platform, cpu.architecture(Host())) != ("linux", "x86_64"):
    pytest.skip("stepping needs x86-64 Linux", allow_module_level=True)

import iced_x86 as iced

from kemrank.cli.constant_time import stepping

ROOT = paths.SOURCES
PLANTED = "tests/constant_time/planted_steps.c"
SKYLAKE = ("avx512f", "avx512bw", "avx512dq", "avx512vl")
VBMI = (*SKYLAKE, "avx512vbmi", "avx512_vbmi2", "gfni")
LAST = "tells a valid ciphertext from a secret key of random bytes"


def needs(*features):
    lacking = sorted({*features} - cpu.features(Host()))
    return pytest.mark.skipif(bool(lacking), reason=f"this CPU lacks {', '.join(lacking)}")


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    cc = [*toolchain.native(None, "").cc, "-O1", "-g1", "-D_GNU_SOURCE", f"-I{ROOT}"]
    flags = [f"-m{feature}" for feature in SKYLAKE]
    subprocess.run([*cc, *flags, "-c", ROOT / PLANTED, "-o", folder / "planted.o"], check=True)
    sources = ("harness/secrets/steps.c", "harness/steps/stepper.c", "common/cpu.c")
    sources += ("harness/probe/features.c", "harness/support/text.c")
    link = ["-no-pie", "-Wl,-z,now", "-o", folder / "steps", folder / "planted.o"]
    subprocess.run([*cc, *link, *(ROOT / name for name in sources)], check=True)
    return folder / "steps"


def examine(program, name, under_valgrind=False):
    return stepping.examine(program, f"{name}/avx512/ntt", under_valgrind, Event()).check


def without_lines(check):
    return [re.sub(rf" \({PLANTED}:\d+\)", "", failure) for failure in check.failures]


@needs(*SKYLAKE)
def test_secrets_in_registers_pass(planted):
    check = examine(planted, "clean")
    assert (check.passed, check.cases) == (True, sum(map(len, TRIALS.values())))


@needs(*SKYLAKE)
@pytest.mark.parametrize(
    ("name", "what"),
    [
        ("branch", "a branch"),
        *((f"{name}_mask", "a mask") for name in ("stored", "loaded", "operand", "vector")),
        *((name, "an address") for name in ("address", "low_gather", "high_gather", "prefetch")),
        ("library", "an address"),
        ("string", "a length"),
    ],
)
def test_a_planted_leak_is_named(planted, name, what):
    assert without_lines(examine(planted, name)) == [f"decaps: {what} in {name} {LAST}"]


@pytest.mark.parametrize(
    ("name", "what"), [("plain_branch", "a branch"), ("plain_address", "an address")]
)
def test_a_leak_in_plain_code_is_named_on_any_cpu(planted, name, what):
    assert without_lines(examine(planted, name)) == [f"decaps: {what} in {name} {LAST}"]
    needing = dict(strays(planted.with_name("planted.o"), "avx2", {}))
    assert not [each for each in needing if each.startswith(("plain_", "kr_trials_"))]


@needs(*SKYLAKE)
def test_the_line_is_that_which_uses_the_intrinsic(planted):
    (failure,) = examine(planted, "address").failures
    number = int(re.search(rf"{PLANTED}:(\d+)", failure)[1])
    assert "storeu_si512(table + (odd()" in (ROOT / PLANTED).read_text().splitlines()[number - 1]


@needs(*VBMI)
@pytest.mark.parametrize("under_valgrind", [False, True])
def test_a_leak_on_one_path_alone(planted, under_valgrind):
    assert without_lines(examine(planted, "optional_path", under_valgrind)) == [
        f"decaps: a mask in with_vbmi {LAST}, with vbmi"
    ]
    assert without_lines(examine(planted, "base_path", under_valgrind)) == [
        f"decaps: an address in address {LAST}"
    ]


@needs(*SKYLAKE)
def test_what_valgrind_has_seen_is_not_stepped(planted):
    assert examine(planted, "branch", under_valgrind=True) is None


@needs(*SKYLAKE)
def test_a_crash_fails(planted):
    assert examine(planted, "crash").failures == ["decaps ended the program: Illegal instruction"]


@pytest.mark.long
@needs(*VBMI, "vaes", "vpclmulqdq", "sha_ni")
def test_the_command_names_leaks_planted_in_the_library(kemrank):
    root = kemrank.use_copy("-Dsets=kyber512-90s -Dbackends=avx2,avx512 -Dmultipliers=ntt")
    source = root / "schemes/kyber/kem.c"
    anchor = "    kr_copy_if(key,"
    leak = 'if (kr_cpu_features() & KR_CPU_VAES) if (reject) __asm__ volatile("nop");\n'
    source.write_text(
        '#include "common/cpu.h"\n' + source.read_text().replace(anchor, leak + anchor)
    )
    done = kemrank("check", "--constant-time")
    assert done.returncode == 1, done.stderr
    found = r"FAILED native (\S+) stepping: decaps: a branch in \w+ \(schemes/kyber/kem.c:\d+\) "
    failed = re.findall(found + "tells [^;]* rejected [^;]*, with vaes;", done.stdout)
    assert sorted(failed) == ["kyber512-90s/avx2/ntt", "kyber512-90s/avx512/ntt"]
    assert "1 of 1 implementations pass (no branch or address" in done.stdout
    assert "NOT CHECKED" not in done.stdout


# Extensions, by the decoder's names.
HASWELL = {
    *("INTEL8086", "INTEL186", "INTEL286", "INTEL386", "INTEL486", "X64", "CMOV", "MULTIBYTENOP"),
    *("SSE", "SSE2", "SSE3", "SSSE3", "SSE4_1", "SSE4_2", "AVX", "AVX2", "BMI1", "BMI2", "POPCNT"),
    *("AES", "PCLMULQDQ"),
    "CET_IBT",  # whose one instruction does nothing on older CPUs
}
BASE = {"avx2": HASWELL, "avx512": HASWELL | {feature.upper() for feature in SKYLAKE}}
MARKED = {
    "SHA_NI": {"SHA"},
    "VAES": {"VAES", "VPCLMULQDQ"},
    "VBMI": {"AVX512_VBMI", "AVX512_VBMI2", "GFNI"},
}
MARK = re.compile(r"(?m)^([^#(;\n]*KR_WITH_[^(;]*?)(?:KR_\w*NAME\()?(\w+)[()]")
NAMES = {value: name for name, value in vars(iced.CpuidFeature).items() if name.isupper()}


def beyond(instructions, backend):
    kinds = {each.code: each for each in instructions}
    return {NAMES[f] for each in kinds.values() for f in each.cpuid_features()} - BASE[backend]


def marked_functions(sources):
    """The extensions that each may use."""
    found = {}
    for source in sources:
        for head, name in MARK.findall(source.read_text()):
            allowed = (MARKED[mark] for mark in re.findall(r"KR_WITH_(\w+)", head))
            found.setdefault(name, set()).update(*allowed)
    return found


def strays(file, backend, marked):
    """The object's functions that use an extension which they may not."""
    with file.open("rb") as stream:
        elf = ELFFile(stream)
        for index, section in enumerate(elf.iter_sections()):
            code = section.data() if section.name.startswith(".text") else b""
            if not beyond(iced.Decoder(64, code), backend):
                continue
            symbols = elf.get_section_by_name(".symtab").iter_symbols()
            own = (s for s in symbols if s["st_shndx"] == index and s.name)
            starts = {0: file.name} | {symbol["st_value"]: symbol.name for symbol in own}
            bounds = sorted(starts)
            for start, end in zip(bounds, [*bounds[1:], len(code)], strict=True):
                name = starts[start].partition(".")[0]
                allowed = (marked[each] for each in marked if f"_{name}".endswith(f"_{each}"))
                if extra := beyond(iced.Decoder(64, code[start:end]), backend).difference(*allowed):
                    yield name, extra


def executed_without_options(program, identifier):
    with closing(stepping.Stepper(program, identifier, Event())) as stepper:
        last = 2 ** len(stepper.run("watch", 0, "keygen", 0).features) - 1
        for operation in TRIALS:
            assert stepper.run("digest", last, operation, 0).features == []
            stepper.run("watch", last, operation, 1)  # for the later operations' inputs
        # The C library chooses its own code.
        ours = (start for start in stepper.strides if stepper.is_ours(start))
        return [each for start in ours for each in stepper.strides[start].instructions]


@pytest.mark.parametrize("backend", BASE)
def test_the_objects_use_an_option_only_in_marked_functions(native, backend):
    ids = [entry.id for entry in native.catalogue.implementations if entry.backend == backend]
    folders = ("common", "polymul", "schemes")
    marked = marked_functions(file for top in folders for file in (ROOT / top).rglob("*.[ch]"))
    with native.builder.holding(ids):
        objects = selection.Selection(native.builder.folder, ids).own_objects
        assert len(objects) > 50
        commands = selection.compilations(native.builder.folder)
        # One source is compiled a second time, as a whole, for VAES.
        wide = {native.builder.folder / c.output for c in commands if "KR_AES_WIDE" in c.command}
        for file in objects:
            allowed = MARKED["VAES"] if file in wide else set()
            assert [each for each in strays(file, backend, marked) if each[1] - allowed] == []
        assert any(extra == {"SHA"} for file in objects for _, extra in strays(file, backend, {}))


@pytest.mark.parametrize("backend", ["avx2", pytest.param("avx512", marks=needs(*SKYLAKE))])
def test_with_the_options_hidden_none_runs(native, pytestconfig, backend):
    ids = [entry.id for entry in native.catalogue.implementations if entry.backend == backend]
    if not pytestconfig.getoption("--long"):
        ids = [each for each in ids if re.match(r"(ml-kem-512|.*-90s|saber|.*701)/.*/ntt", each)]
    program = native.builder.program(stepping.PROGRAM, ids)
    for each in ids:
        executed = executed_without_options(program, each)
        assert len(executed) > 1000
        assert beyond(executed, backend) == set(), each


def test_an_extension_outside_its_function_is_caught(planted):
    file, marked = planted.with_name("planted.o"), marked_functions([ROOT / PLANTED])
    assert list(strays(file, "avx512", marked)) == []
    assert list(strays(file, "avx512", {"with_vbmi": MARKED["VAES"]})) == [
        ("with_vbmi", {"AVX512_VBMI2"})
    ]
    assert "AVX512F" in dict(strays(file, "avx2", marked))["address"]


@needs(*VBMI)
def test_a_call_that_does_not_ask_for_its_option_is_caught(planted):
    guarded, unguarded = (
        beyond(executed_without_options(planted, f"{name}/avx512/ntt"), "avx512")
        for name in ("optional_path", "unguarded")
    )
    assert (guarded, unguarded) == (set(), {"AVX512_VBMI2"})
