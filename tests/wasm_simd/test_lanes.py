"""Clang does an operation that Wasm lacks a lane at a time, silently and ten times slower."""

import subprocess
from pathlib import Path

import pytest

from kemrank.cli import paths

# A few functions gather scalars into a vector on purpose.
MOST_INSERTIONS = 16


def scalarised(builder, file):
    objdump = Path(builder.clang.archiver).resolve().with_name("llvm-objdump")
    listing = subprocess.run(
        [objdump, "-d", file], capture_output=True, text=True, check=True
    ).stdout
    assert "v128.store" in listing
    functions = (text.strip() for text in listing.split("\n\n"))
    return [f.split()[1] for f in functions if f.count("replace_lane") > MOST_INSERTIONS]


def test_the_library_stays_in_vectors(builder):
    found = scalarised(builder, builder.folder / "libkemrank.a")
    assert [name for name in found if "wasm_simd" in name] == []


@pytest.mark.parametrize(("hide", "expected"), [("", ["<f>:"]), ("kr_hide_factor", [])])
def test_shifts_that_differ_by_lane_are_noticed(builder, tmp_path, hide, expected):
    (tmp_path / "a.c").write_text(
        '#include "common/vector.h"\n'
        "void f(kr_u16v *x) { KR_UNROLL for (int i = 0; i < 4; i++) "
        f"x[i] = x[i] * {hide}((kr_u16v){{1, 2, 4, 8, 16, 32, 64, 128}}) >> 7; }}"
    )
    flags = ["-O3", "-msimd128", "-DKR_WASM", f"-I{paths.SOURCES}"]
    subprocess.run([*builder.clang.command, *flags, "-c", "a.c"], cwd=tmp_path, check=True)
    assert scalarised(builder, tmp_path / "a.o") == expected
