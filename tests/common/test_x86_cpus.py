"""The native probe on older x86 CPUs. QEMU faults on an instruction that its model lacks."""

import platform
import shutil

import pytest

from kemrank.cli.checks.probe import Depth, Probe

SETS = ("ml-kem-512", "kyber768-90s", "lightsaber", "ntru-hps2048509")
HASHES = ("permute-", "shake128-", "aes256-", "sha256-", "sha512-")

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"),
    reason="needs qemu-x86_64 on an x86-64 host",
)


def emulated(native, cpu):
    return Probe(("qemu-x86_64", "-cpu", cpu, *native.probe.command))


@pytest.mark.parametrize(
    ("cpu", "backends"),
    [
        ("Nehalem", {"ref"}),
        ("Haswell", {"ref", "avx2"}),
        ("Haswell,-xsave", {"ref"}),  # a system that does not save the vector registers
        ("Haswell,-aes", {"ref"}),
        ("Haswell,-bmi2", {"ref"}),
    ],
)
def test_offers_what_the_cpu_can_run(native, cpu, backends):
    catalogue = emulated(native, cpu).catalogue()
    held = {task.id.backend for task in native.catalogue.tasks}  # avx512 only if this CPU has it
    assert {row.backend for row in catalogue.implementations} == held
    assert {row.backend for row in catalogue.implementations if row.runnable} == backends & held
    assert {task.id.backend for task in catalogue.tasks} == backends & held


@pytest.mark.parametrize(("cpu", "backend"), [("Nehalem", "ref"), ("Haswell", "avx2")])
def test_the_default_rows_pass_their_checks(native, cpu, backend):
    probe = emulated(native, cpu)
    catalogue = probe.catalogue()
    runnable = [row for row in catalogue.implementations if row.runnable]
    defaults = [next(row for row in runnable if row.set == name) for name in SETS]
    assert {row.backend for row in defaults} == {backend}

    ids = {row.id for row in defaults}
    kems = [task for task in catalogue.tasks if task.kind == "kem" and task.id in ids]
    hashes = [task for task in catalogue.tasks if task.operation.startswith(HASHES)]
    assert len(kems) == 7 * len(SETS)  # with the four operations on prepared keys
    assert all(any(task.operation.startswith(name) for task in hashes) for name in HASHES)

    checks = probe.check([*kems, *hashes], Depth.QUICK)
    assert {str(task): check.failures for task, check in checks.items() if not check.passed} == {}
