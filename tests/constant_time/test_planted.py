"""Each check names the fault that is planted for it, natively and in the emulator."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from kemrank.cli.builds import toolchain
from kemrank.cli.builds.binutils import Binutils
from kemrank.cli.constant_time import divisions
from kemrank.cli.setup import packages

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the checks need Linux's tools")

FAULTS = """
static volatile uint8_t table[256];
static volatile unsigned divisor = 3;

static KR_NOINLINE void planted_branch(uint8_t secret) { if (secret & 1) table[0] = 0; }
static KR_NOINLINE void planted_lookup(uint8_t secret) { table[0] = table[secret]; }
static KR_NOINLINE void planted_exit(uint32_t rejected) { if (rejected) table[1] = 0; }
static KR_NOINLINE void planted_key(uint8_t secret) { table[3] = table[secret]; }
static KR_NOINLINE void planted_division(uint8_t secret) { table[2] = secret / divisor; }
static KR_NOINLINE void planted_copy(const uint8_t *secret)
{
    uint8_t deep[65536];
    memcpy(deep, secret, 32);
    __asm__ volatile("" : : "r"(deep) : "memory");
}
"""
CALLS = {
    # The half of G's output that is not the matrix's seed.
    "    memcpy(sk + KYBER_SK_PK, pk,": "planted_branch(rho_sigma[SEED] + rho_sigma[SEED + 1]);",
    "    const bool reduced = kyber_pke_encrypt(": "planted_lookup(*coins); planted_copy(coins);",
    "    memcpy(key->hash_z, sk +": "planted_key(*sk); planted_copy(sk);",
    "    kr_copy_if(key,": "planted_exit(reject); planted_division(*key);",
}


def plant(source):
    text = source.read_text()
    for anchor, code in {"#define SEED ": FAULTS, **CALLS}.items():
        assert text.count(anchor) == 1
        text = text.replace(anchor, f"{code}\n{anchor}")
    source.write_text(text)


@pytest.mark.parametrize("platform", ["native", "model:a72"])
def test_each_planted_fault_is_named(kemrank, platform):
    root = kemrank.use_copy("-Dsets=ml-kem-512 -Dbackends=ref -Dmultipliers=ntt")
    plant(root / "schemes/kyber/kem.c")
    options = ["--platform", platform, "--cflags", "-O1", "--junit", "out.xml"]
    done = kemrank("check", "--constant-time", *options)
    assert done.returncode == 1, done.stderr
    assert done.stdout.endswith("0 passed, 3 failed\n")

    cases = ElementTree.parse(kemrank.folder / "out.xml").iter("testcase")
    found = {case.get("name"): case.findtext("failure") for case in cases}
    found = {name: re.sub(r"kem\.c:\d+", "kem.c", text) for name, text in found.items()}
    assert found["libkemrank.a division"] == "planted_division (schemes/kyber/kem.c) divides"
    residue = r"(\S+) leaves secrets in 3\d bytes of the stack: .* \d{4} bytes and needs 6\d{4}"
    unwiped = [re.fullmatch(residue, x) for x in found["ml-kem-512/ref/ntt wiping"].splitlines()]
    assert [each[1] for each in unwiped] == ["encaps", "prepare-sk", "encaps-prepared"]
    leaks = found["ml-kem-512/ref/ntt timing"].splitlines()
    places = [leak.partition(" (schemes/kyber/kem.c) ")[0] for leak in leaks]
    assert places[:3] == [
        "keygen: a branch in planted_branch",
        "encaps: an address in planted_lookup",
        "decaps: a branch in planted_exit",
    ]
    assert sorted(places[3:]) == [
        "and 1 more",
        "encaps-prepared: an address in planted_lookup",
        "prepare-sk: an address in planted_key",
    ]
    if platform != "native":
        assert "tells a valid ciphertext from a ciphertext rejected" in leaks[2]


DIVIDERS = """
#include <stdlib.h>
int by_signed(int a, int b) { return a / b; }
unsigned long by_unsigned(unsigned long a, unsigned long b) { return a % b; }
short by_constant(int a) { return a / 3329; }
double by_float(double a, double b) { return a / b; }
__int128 by_helper(__int128 a, __int128 b) { return a / b; }
long by_libc(long a, long b) { return ldiv(a, b).quot; }
int divsteps(int a) { return a >> 3; }
int call_divsteps(int a) { return divsteps(a); }
"""


@pytest.mark.parametrize("aarch64", [False, True])
def test_every_kind_of_division_is_found(tmp_path, aarch64):
    binutils = Binutils.for_aarch64() if aarch64 else Binutils()
    packages.ensure([packages.aarch64_compiler(), binutils.need()])
    cc = (toolchain.aarch64 if aarch64 else toolchain.native)(None, "").cc
    library = tmp_path / "dividers.so"
    flags = ["-Os", "-fPIC", "-shared", "-nostdlib", "-fno-builtin", "-x", "c", "-"]
    subprocess.run([*cc, *flags, "-o", library], input=DIVIDERS, text=True, check=True)
    found = {place.function for place in divisions.find(binutils, library)[0]}
    assert found == set(re.findall(r"by_\w+", DIVIDERS))
