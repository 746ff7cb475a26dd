"""All AArch64 assembly, in files and inline, generated or not: it gives as many instructions for
Mach-O as for ELF, leaves x18 alone, and tells the compiler of every register that it names."""

import re
import struct
import subprocess
from typing import NamedTuple

import pytest
from elftools.elf.elffile import ELFFile

from kemrank.cli.setup import paths

pytestmark = pytest.mark.xdist_group("assembly")

STRINGS = r'(?:\s*"(?:[^"\\]|\\.)*")+'
STATEMENT = re.compile(rf"\b(?:__asm__|asm)\s*(?:volatile|__volatile__)?\s*\(({STRINGS})([^;]*);")
OPERAND = re.compile(r"%([a-z]?)(?:\d+|\[\w+\])(\.?)")
REGISTER = re.compile(r"(?<![%\w.])([xwvqdshb])(\d+)\b")


class Statement(NamedTuple):
    origin: str
    template: str
    constraints: str


def statements(origin, text):
    """Leaves out empty ones, and the labels that rename a declaration."""
    for strings, constraints in STATEMENT.findall(text):
        template = "".join(re.findall(r'"([^"]*)"', strings))
        template = template.replace("\\n", "\n").replace("\\t", " ")
        if (":" in constraints and template.strip()) or " " in template.strip():
            yield Statement(origin, template, constraints)


@pytest.fixture(scope="module")
def library(qemu, units):
    return units(qemu.builder)


@pytest.fixture(scope="module")
def inline(qemu, library):
    """Generated headers are read as they are. Sources are preprocessed, for their macros."""
    folder = qemu.builder.folder
    texts = {
        str(path.relative_to(folder)): path.read_text() for path in folder.glob("[!t]*/**/*.h")
    }
    for source, unit in {unit.source: unit for unit in library[::-1]}.items():
        if source.suffix == ".c" and "-DKR_NEON=1" in unit.command:
            command = [*unit.command, "-E", "-P", source]
            texts[str(source)] = subprocess.check_output(command, cwd=folder, text=True)
    found = {s[1:]: s for origin, text in texts.items() for s in statements(origin, text)}
    origins = " ".join(s.origin for s in found.values())
    assert all(name in origins for name in ("toom/", "tmvp/", "narrow/", "polymul/ntt/"))
    return list(found.values())


@pytest.fixture(scope="module")
def files(library):
    found = [unit.source for unit in library if unit.source.suffix == ".S"]
    assert len(found) >= 2
    return [*found, *paths.SOURCES.glob("tests/*/*.S")]


def registers(text):
    return {("x" if bank in "xw" else "v") + number for bank, number in REGISTER.findall(text)}


def register_faults(statement):
    named = registers(statement.template)
    declared = registers(" ".join(re.findall(r'"\w+"', statement.constraints)))
    faults = (named - declared) | ((named | declared) & {"x18", "x29"})
    return faults | set(re.findall(r"\b(?:sp|fp|lr)\b", statement.template))


def instruction_counts(clang, source, folder):
    """For ELF and for Mach-O."""
    elf, macho = folder / "elf.o", folder / "macho.o"
    for target, output in ("aarch64-linux-gnu", elf), ("arm64-apple-macos11", macho):
        flags = [f"--target={target}", "-march=armv8.2-a+crypto+sha3", "-Werror"]
        subprocess.run([clang, *flags, "-c", source, "-o", output], check=True)
    with elf.open("rb") as stream:
        elf_bytes = ELFFile(stream).get_section_by_name(".text").data_size
    data = macho.read_bytes()
    header = data.index(b"__text".ljust(16, b"\0") + b"__TEXT".ljust(16, b"\0"))
    _address, macho_bytes = struct.unpack_from("<QQ", data, header + 32)
    return elf_bytes // 4, macho_bytes // 4


def as_file(found, folder):
    """The statements in a row, with a register for each operand."""
    text = "\n".join(statement.template for statement in found)
    source = folder / "inline.s"
    source.write_text(OPERAND.sub(lambda m: (m[1] or ("v" if m[2] else "x")) + "1" + m[2], text))
    return source


def test_inline_assembly_declares_its_registers(inline):
    assert {s.origin: faults for s in inline if (faults := register_faults(s))} == {}


@pytest.mark.long
def test_inline_assembly_is_the_same_for_elf_and_macho(clang, inline, tmp_path):
    elf, macho = instruction_counts(clang, as_file(inline, tmp_path), tmp_path)
    assert elf == macho >= len(inline)


def test_each_file_is_the_same_for_elf_and_macho(clang, files, tmp_path):
    for source in files:
        elf, macho = instruction_counts(clang, source, tmp_path)
        assert elf == macho > 0, source


def test_no_file_names_x18(files):
    for source in files:
        assert "x18" not in registers(source.read_text()), source


@pytest.mark.parametrize(
    ("template", "clobbers", "faults"),
    [
        ("ldr q8, [%0]", '"v8"', set()),
        ("ldr q8, [%0]", '"v9"', {"v8"}),
        ("mov w19, #1", '"memory"', {"x19"}),
        ("mov x18, %0", '"x18"', {"x18"}),
        ("str %0, [sp, #-16]!", '"memory"', {"sp"}),
    ],
)
def test_a_planted_register_is_found(template, clobbers, faults):
    text = f'__asm__ volatile("nop\\n" "{template}" : : "r"(p) : {clobbers});'
    (statement,) = statements("planted", text)
    assert register_faults(statement) == faults


def test_a_planted_semicolon_is_found(clang, tmp_path):
    found = statements("planted", '__asm__("add %0, %0, #1; add %0, %0, #2" : "+r"(x));')
    assert instruction_counts(clang, as_file(found, tmp_path), tmp_path) == (2, 1)
