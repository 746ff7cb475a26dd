"""The generated permutations suit macOS and keep the procedure call standard."""

import os
import re
import subprocess
import sys

import pytest

from kemrank.cli.setup import paths

GENERATOR = paths.SOURCES / "common/generate/keccak_assembly.py"
KERNELS = {
    "neon": ["x1", "x3"],
    "neon-rdm": ["x1", "staggered"],
    "neon-sha3": ["x1", "x2", "staggered"],
}


@pytest.fixture(scope="module", params=KERNELS)
def assembly(request):
    command = [sys.executable, "-B", GENERATOR, request.param, *KERNELS[request.param]]
    env = os.environ | {"PYTHONPATH": str(paths.SOURCES)}
    return subprocess.check_output(command, env=env, text=True)


def registers(text):
    return {
        ("x" if bank in "xw" else "v", int(number))
        for bank, number in re.findall(r"\b([xwvqd])(\d+)\b", text)
    }


def test_it_assembles_for_macos(clang, assembly, tmp_path):
    source, result = tmp_path / "keccak.S", tmp_path / "keccak.o"
    source.write_text(assembly)
    command = [clang, "--target=arm64-apple-macos11", "-Werror", "-c", source, "-o", result]
    subprocess.run(command, check=True)
    assert len(re.findall(rb"\0_kr_common_\w+_keccak_\w+(?=\0)", result.read_bytes())) == 3


def test_callee_saved_registers_come_back(assembly):
    kept = {("x", n) for n in range(18, 31)} | {("v", n) for n in range(8, 16)}
    functions = assembly.split(".globl")[1:]
    assert len(functions) == 3
    for text in functions:
        saved = dict(re.findall(r"stp (\w+, \w+), \[sp, #(\d+)\]", text))
        ending = functions[0] if "_short" in text else text  # it leaves through x1
        restored = dict(re.findall(r"ldp (\w+, \w+), \[sp, #(\d+)\]", ending))
        safe = registers(" ".join(pair for pair, _ in saved.items() & restored.items()))
        assert "stp x29, x30, [sp, #-16]!" in text
        assert "ldp x29, x30, [sp], #16" in ending
        assert registers(text) & kept <= safe | {("x", 29), ("x", 30)}
        assert ("x", 18) not in registers(text)
