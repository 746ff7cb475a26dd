"""Threads cannot race in the library: its only writable data is what the CPU is, in atomics."""

import subprocess
import sys

import pytest
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads ELF objects")


def writable_bytes(path):
    """The loader alone writes .data.rel.ro."""
    with path.open("rb") as stream:
        return sum(
            section.data_size
            for section in ELFFile(stream).iter_sections()
            if section["sh_flags"] & SH_FLAGS.SHF_WRITE and ".rel.ro" not in section.name
        )


@pytest.mark.parametrize("name", ["native", "qemu"])
def test_no_object_has_writable_data(request, units, name):
    library = units(request.getfixturevalue(name).builder)
    found = {unit.source.name: size for unit in library if (size := writable_bytes(unit.output))}
    allowed = {"cpu.c": 4, "cpu_kind.c": 20}
    assert {name: size for name, size in found.items() if size > allowed.get(name, 0)} == {}


def test_planted_scratch_space_is_found(native, tmp_path):
    (tmp_path / "a.c").write_text("char *f(void) { static char scratch[32]; return scratch; }")
    subprocess.run([*native.builder.toolchain.cc, "-c", "a.c"], cwd=tmp_path, check=True)
    assert writable_bytes(tmp_path / "a.o") == 32
