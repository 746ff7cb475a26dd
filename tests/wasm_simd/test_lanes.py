"""Clang can rewrite vector code into operations that Wasm or its engines lack. Nothing fails then,
but a kernel takes several times as long."""

import subprocess
from pathlib import Path

import pytest

from kemrank.cli.setup import paths

# The most that one function may have. A few gather scalars into a vector on purpose.
LIMITS = {"replace_lane": 20, "i64x2.mul": 0}


def slow_functions(builder, *files):
    objdump = Path(builder.clang.archiver).resolve().with_name("llvm-objdump")
    listing = subprocess.check_output([objdump, "-d", *files], cwd=builder.folder, text=True)
    assert "v128.store" in listing
    return {
        (text.split()[1].strip("<>:"), operation)
        for text in listing.split("\n\n")
        for operation, limit in LIMITS.items()
        if text.count(operation) > limit
    }


def test_the_library_has_no_slow_function(builder, compilations):
    objects = [job.output for job in compilations if job.in_library]
    assert slow_functions(builder, *objects) == set()


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("x[i] * POWERS >> 7", {("f", "replace_lane")}),
        ("x[i] * kr_hide_factor(POWERS) >> 7", set()),
        ("(kr_u16v)((kr_u64v)x[i] * 12345)", {("f", "i64x2.mul")}),
    ],
)
def test_a_planted_slow_function_is_noticed(builder, tmp_path, value, expected):
    (tmp_path / "a.c").write_text(
        '#include "common/vector/vector.h"\n'
        "#define POWERS ((kr_u16v){1, 2, 4, 8, 16, 32, 64, 128})\n"
        f"void f(kr_u16v *x) {{ KR_UNROLL for (int i = 0; i < 4; i++) x[i] = {value}; }}"
    )
    flags = ["-O3", "-msimd128", "-DKR_WASM", f"-I{paths.SOURCES}"]
    subprocess.run([*builder.clang.command, *flags, "-c", "a.c"], cwd=tmp_path, check=True)
    assert slow_functions(builder, tmp_path / "a.o") == expected
