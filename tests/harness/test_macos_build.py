"""The library and the harness, built for Apple silicon with Zig's Clang, headers and linker.

Nothing here runs on macOS, and Apple's own compiler and linker may differ.
"""

import importlib.util
import json
import platform
import re
import shlex
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from kemrank.cli.builds import benchmark_source
from kemrank.cli.setup import packages, paths

pytestmark = pytest.mark.xdist_group("macos")

TARGET = "aarch64-macos.11.0"
PROGRAMS = ["harness/kemrank-harness", "harness/kemrank-probe", "tests/harness/mocked-harness"]
FOLDERS = ("common", "polymul", "schemes", "harness")
SOURCES = [path for name in FOLDERS for path in (paths.SOURCES / name).rglob("*.c*")]
SOURCES = [path for path in SOURCES if path.suffix in (".c", ".cpp")]
ELF_NAME = 'int f(void); __asm__(".globl f\\nf: ret"); int main() { return f(); }'
MACH_O_ARM64_PROGRAM = (0xFEEDFACF, 0x0100000C, 2)

# `zig cc` takes -march in a syntax of its own, so C goes to the plain Clang inside Zig.
COMPILER = """#!/bin/sh
for word; do
    case $word in -c|-E) exec {clang} "$@";; esac
done
exec {linker} "$@"
"""
CROSS_FILE = """
[binaries]
c = '''{cc}'''
cpp = ['''{zig}''', 'c++', '-target', '{target}']
ar = ['''{zig}''', 'ar']
ranlib = ['''{zig}''', 'ranlib']

[host_machine]
system = 'darwin'
subsystem = 'macos'
kernel = 'xnu'
cpu_family = 'aarch64'
cpu = 'arm64'
endian = 'little'
"""


@pytest.fixture(scope="module")
def zig():
    """Zig's folder."""
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        pytest.skip("only x86-64 Linux gets Zig")
    return Path(importlib.util.find_spec("ziglang").origin).parent


@pytest.fixture(scope="module")
def cc(zig):
    headers = [zig / "lib/include", zig / "lib/libc/include/any-darwin-any"]
    clang = [f"{zig}/zig", "clang", "--target=arm64-apple-macos11", "-nostdinc"]
    script = paths.cache() / "clang-for-macos"
    script.write_text(
        COMPILER.format(
            clang=shlex.join([*clang, *(f"-isystem{each}" for each in headers)]),
            linker=shlex.join([f"{zig}/zig", "cc", "-target", TARGET]),
        )
    )
    script.chmod(0o755)
    return script


@pytest.fixture(scope="module")
def built(zig, cc, cross_build):
    if packages.manager() != "apt-get":
        pytest.skip("needs apt, for Google Benchmark's source")
    text = CROSS_FILE.format(cc=cc, zig=zig / "zig", target=TARGET)
    options = [f"-Dbenchmark_source={benchmark_source.fetch()}"]
    return cross_build("macos", text, options, ["libkemrank.a", *PROGRAMS])


def test_each_source_that_asks_for_its_system_compiles(zig, cc, tmp_path):
    asking = [path for path in SOURCES if re.search("__APPLE__|__linux__", path.read_text())]
    assert {"cpu.c", "this_system.cpp", "perf.cpp"} <= {path.name for path in asking}
    flags = ["-c", "-Wall", "-Wextra", "-Werror", "-I.", "-Iinclude", "-o", tmp_path / "a.o"]
    cxx = [zig / "zig", "c++", "-target", TARGET, "-std=c++17", "-DKR_HAVE_PAPI=0", "-DKR_STATIC=0"]
    for path in asking:
        compiler = cxx if path.suffix == ".cpp" else [cc]
        subprocess.run([*compiler, *flags, path], cwd=paths.SOURCES, check=True)


@pytest.mark.long
@pytest.mark.parametrize("name", PROGRAMS)
def test_each_program_links(built, name):
    magic, cpu, _, kind = struct.unpack_from("<4I", (built / name).read_bytes())
    assert (magic, cpu, kind) == MACH_O_ARM64_PROGRAM


@pytest.mark.long
def test_the_harness_has_macos_code_and_none_for_linux(built):
    data = (built / PROGRAMS[0]).read_bytes()
    wanted = [b"kperf.framework", b"thread_selfcounts", b"_pthread_set_qos_class_self_np"]
    assert all(word in data for word in [*wanted, b"_dlopen", b"hw.optional.arm.FEAT_SHA3"])
    assert not any(word in data for word in (b"perf_event_open", b"PAPI_start", b"getauxval"))


@pytest.mark.long
def test_every_source_file_was_compiled(built):
    """All of the harness but its programs for Linux, and the AArch64 library."""
    entries = json.loads((built / "compile_commands.json").read_text())
    objects = {entry["output"]: (built / entry["file"]).resolve() for entry in entries}
    wanted = {path for path in SOURCES if path.is_relative_to(paths.SOURCES / "harness")}
    wanted = {p for p in wanted if p.parent.name != "secrets" and p.name != "lone_peer.c"}
    unified = (paths.SOURCES / "harness/timing/UnifiedSource.cpp").read_text()
    wanted -= {paths.SOURCES / name for name in re.findall('#include "(.+)"', unified)}
    wanted |= set(SOURCES) & set(objects.values())
    assert len(wanted) > 40
    assert wanted - {source for name, source in objects.items() if (built / name).exists()} == set()


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("a.c", "#include <sys/auxv.h>", "file not found"),
        ("a.S", ".type f, %function", "unknown directive"),
        pytest.param("a.c", ELF_NAME, "undefined symbol: _f", marks=pytest.mark.long),
    ],
)
def test_code_that_suits_only_linux_is_caught(cc, tmp_path, name, text, complaint):
    (tmp_path / name).write_text(text + "\n")
    steps = f'"$0" -c {name} -o a.o && "$0" a.o -o a'
    done = subprocess.run(["sh", "-c", steps, cc], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode
    assert complaint in done.stderr
