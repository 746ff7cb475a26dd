"""What a Raspberry Pi 4 runs is plain Armv8.0: no crypto, SHA3 or RDM instruction, nor any other
extension's. QEMU cannot show that, since its Cortex-A72 has AES and SHA-2."""

import re
import subprocess
from itertools import pairwise

import capstone
import numpy as np
import pytest
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

BACKENDS = ("ref", "neon", "shared")
PC_RELATIVE = re.compile(r"(b|bl|b\.\w+|cbn?z|tbn?z|adrp?) |(ldr\w*|prfm) [^\[]*$")


def instructions(elf):
    """The code between each mapping symbol $x and the next $d, which marks a table."""
    marks = [s for s in elf.get_section_by_name(".symtab").iter_symbols() if s.name[:1] == "$"]
    for index, section in enumerate(elf.iter_sections()):
        if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR:
            own = sorted((s["st_value"], s.name[1]) for s in marks if s["st_shndx"] == index)
            for (start, kind), (end, _) in pairwise([(0, "x"), *own, (None, "")]):
                if kind == "x":
                    yield section.data()[start:end]


def code_words(objects):
    code = []
    for path in objects:
        with path.open("rb") as stream:
            code += instructions(ELFFile(stream))
    return np.unique(np.frombuffer(b"".join(code), "<u4"))


def beyond_armv8(objects, cc, folder):
    """Disassembles the objects, and returns the mnemonics that an Armv8.0 assembler refuses."""
    disassembler = capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
    disassembler.skipdata = True
    forms = {}
    for _, _, mnemonic, operands in disassembler.disasm_lite(code_words(objects).tobytes(), 0):
        line = f"{mnemonic} {operands}"
        forms[mnemonic, re.sub(r"(?<![.\d])(0x\w+|\d+)", "", operands)] = line
    lines = [line for line in forms.values() if not PC_RELATIVE.match(line)]
    assert lines

    (folder / "forms.s").write_text("\n".join([".arch armv8-a", *lines, ""]))
    done = subprocess.run([*cc, "-c", "forms.s"], cwd=folder, capture_output=True, text=True)
    refused = [
        lines[int(n) - 2] for n in re.findall(r"forms\.s:(\d+):(?:\d+:)? [Ee]rror", done.stderr)
    ]
    assert bool(refused) == bool(done.returncode), done.stderr
    return {line.split()[0] for line in refused + [s for s in lines if s.startswith(".byte")]}


def check(library, cc, folder):
    chosen = [unit for unit in library if unit.backend in BACKENDS]
    assert {unit.backend for unit in chosen} == set(BACKENDS)
    assert beyond_armv8([unit.output for unit in chosen], cc, folder) == set()
    # Only the table of implementations may lead into another back end.
    for unit in chosen:
        foreign = re.search(rb"\0kr_\w+_neon_(aes|rdm|sha3)_\w+", unit.output.read_bytes())
        assert not foreign or unit.source.name == "table.c", unit.output


def test_the_usual_build(qemu, units, tmp_path):
    check(units(qemu.builder), qemu.builder.toolchain.cc, tmp_path)


@pytest.mark.long
def test_clang(qemu, clang, units, extra_build, tmp_path):
    """For Clang, this -mcpu turns AES and SHA-2 on."""
    options = "-Dsets=ml-kem-512,kyber512-90s,lightsaber,ntru-hps2048509 -Dbackends=ref,neon"
    builder = extra_build(options, "-mcpu=cortex-a72", cc=clang, aarch64=True)
    check(units(builder), qemu.builder.toolchain.cc, tmp_path)


def test_planted_instructions_are_found(qemu, tmp_path):
    planted = [
        "aese v0.16b, v1.16b",
        "pmull v0.1q, v1.1d, v2.1d",
        "sha256h q0, q1, v2.4s",
        "sha512h q0, q1, v2.2d",
        "eor3 v0.16b, v1.16b, v2.16b, v3.16b",
        "sqrdmlah v0.8h, v1.8h, v2.h[0]",
        "ldadd w0, w1, [x2]",
    ]
    allowed = ["pmull2 v0.8h, v1.16b, v2.16b", "sqrdmulh v0.8h, v1.8h, v2.8h", "bl elsewhere"]
    cc = qemu.builder.toolchain.cc
    source = "\n".join([".arch armv8.2-a+crypto+sha3", *planted, *allowed, ""])
    (tmp_path / "planted.s").write_text(source)
    subprocess.run([*cc, "-c", "planted.s"], cwd=tmp_path, check=True)
    found = beyond_armv8([tmp_path / "planted.o"], cc, tmp_path)
    assert found == {line.split()[0] for line in planted}
