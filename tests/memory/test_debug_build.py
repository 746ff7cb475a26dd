"""Debug builds, which assert the kernels' bounds, under AddressSanitizer and UBSan."""

import os
import re
import subprocess
import sys

import pytest

from kemrank.cli.builds.tools import tool_environment
from kemrank.cli.setup import packages, paths

HERE = paths.SOURCES / "tests/memory"
SANITIZE = "-fsanitize=address,undefined -fno-sanitize-recover=all"
SETS = "-Dsets=ml-kem-512,lightsaber,ntru-hps2048509"
SMALL = f"{SETS} -Dbackends=ref,avx2,neon -Dmultipliers=ntt"
# Adds the other hashes and NTRU's other form, the most terms, and every multiplier.
LARGE = f"{SETS},kyber1024-90s,firesaber,ntru-hrss701,sntrup761"

# Every kernel whose first argument is an output with a stated bound, by the scope of its symbol.
KERNELS = {
    "kyber": "forward forward_noise forward_noise_scaled inverse inverse_unscaled base_dot "
    "sample_uniform sample_noise decode decompress",
    "saber": "ntt_forward ntt_forward_rhs ntt_dot",
    "lightsaber": "sample unpack_secret",
    "ntru_hps2048509": "sample_iid sample_fixed_type unpack_trits widen narrow reduce_mod_3 "
    "multiply_mod_3 invert_mod_3 invert_mod_2",
}
# Without the adapter, ML-KEM's operations never call these.
ADAPTED = ["inverse_standard"]


class Programs:
    """Links the tests itself, since a sanitizer's run-time library rules out a static program."""

    def __init__(self, builder, folder):
        builder.build("libkemrank.a")
        self.builder, self.folder = builder, folder
        self.library = builder.folder / "libkemrank.a"
        self.cc = [*builder.toolchain.cc, *builder.toolchain.cflags]
        self.cc += [f"-I{paths.SOURCES}", f"-I{paths.SOURCES}/include", "-DEMULATED=0"]
        support = [HERE / f"{name}.c" for name in ("exchange", "fault", "planted")]
        subprocess.run([*self.cc, "-c", *support], cwd=folder, check=True)
        self.support = [f"{path.stem}.o" for path in support]
        self.emulator = []
        if builder.toolchain.cross:
            self.emulator = ["qemu-aarch64", "-cpu", "max", "-L", "/usr/aarch64-linux-gnu"]

    def run(self, sources, *arguments, flags=()):
        link = [*self.cc, *flags, *sources, *self.support, self.library, "-pthread", "-o", "test"]
        subprocess.run(link, cwd=self.folder, check=True)
        command = [*self.emulator, "./test", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def test(self, name, *arguments, flags=()):
        return self.run([HERE / f"{name}_test.c"], *arguments, flags=flags)

    def spoil_kernels(self, backend, adapted):
        if sys.platform != "linux":  # Apple's linker cannot wrap a symbol
            return
        pairs = [(scope, name) for scope, names in KERNELS.items() for name in names.split()]
        pairs += [("kyber", name) for name in ADAPTED if adapted]
        symbols = {f"kr_{scope}_{backend}_{name}": name for scope, name in pairs}
        rows = " ".join(f"WRAP({n.removeprefix('ntt_')}, {s})" for s, n in symbols.items())
        flags = ["-DKR_CHECK_BOUNDS", f"-DWRAPPED={rows}", *(f"-Wl,--wrap={s}" for s in symbols)]
        ids = [f"{name}/{backend}/*" for name in ("ml-kem-512", "lightsaber", "ntru-hps2048509")]
        assert f"{len(symbols)} spoilt" in self.test("bounds", 1, *ids, flags=flags)


@pytest.fixture(autouse=True, scope="module")
def _sanitizers():
    def link():
        command = ["cc", *SANITIZE.split(), "-x", "c", "-", "-o", os.devnull]
        return not subprocess.run(
            command, input=b"int main(void){}", capture_output=True
        ).returncode

    offered = {"apt-get": ["gcc"], "dnf": ["libasan", "libubsan"]}
    packages.offer([packages.Need("the sanitizers' libraries", link, offered)])


@pytest.fixture(autouse=True)
def _no_leak_check(monkeypatch):
    """The library allocates nothing, and the leak check fails under QEMU and in containers."""
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")


def test_a_small_build(extra_build, vector_backend, tmp_path):
    programs = Programs(extra_build(f"-Dbuildtype=debug {SMALL}", SANITIZE), tmp_path)
    programs.test("sanitizers")
    programs.spoil_kernels(vector_backend, adapted=False)
    programs.test("buffers", 3)
    programs.test("properties", 12)


@pytest.mark.long
@pytest.mark.parametrize("name", ["native", "qemu"])
def test_a_large_build(request, extra_build, vector_backend, tmp_path, name):
    request.getfixturevalue(name)
    emulated = name == "qemu"
    backends = "neon,neon-aes,neon-rdm,neon-sha3" + ("" if emulated else ",avx2,ref")
    options = f"-Dbuildtype=debug {LARGE} -Dbackends={backends}"
    programs = Programs(extra_build(options, SANITIZE, aarch64=emulated), tmp_path)
    programs.test("sanitizers")
    programs.spoil_kernels("neon" if emulated else vector_backend, adapted=True)
    programs.test("buffers", 1 if emulated else 2)
    if not emulated:
        programs.test("properties", 42)


@pytest.mark.long
def test_the_assertions_pass_clang_tidy(extra_build, units):
    """test_lint.py sees only release builds."""
    builder = extra_build(f"-Dbuildtype=debug {SMALL}", SANITIZE)
    jobs = {
        unit.source: [word for word in unit.command if re.match("-[IDm]", word)]
        for unit in units(builder)
        if 'bounds.h"' in unit.source.read_text() or unit.source.name == "pke.c"
    }
    own = [*jobs[paths.SOURCES / "schemes/operations.c"], "-DWRAPPED=WRAP(kernel, symbol)"]
    jobs |= {HERE / f"{name}_test.c": own for name in ("bounds", "sanitizers")}
    for source, flags in jobs.items():
        command = ["clang-tidy", "--quiet", source, "--", *flags]
        subprocess.run(command, cwd=builder.folder, env=tool_environment(), check=True)


@pytest.mark.parametrize("name", ["native", "qemu"])
def test_a_release_build_asserts_nothing(request, name):
    builder = request.getfixturevalue(name).builder
    builder.build("libkemrank.a")
    assert not re.search(rb"__assert_(fail|rtn)", (builder.folder / "libkemrank.a").read_bytes())
