"""The generated x86 permutations suit macOS, and AVX-512's are right on any machine.

SIMDe and QEMU cannot run that assembly, so a small interpreter follows its first lane.
"""

import hashlib
import operator
import os
import re
import struct
import subprocess
import sys
from functools import cache

import pytest

from kemrank.cli.setup import paths

KERNELS = [("avx2", "x1"), ("avx2", "x4"), ("avx512", "x1"), ("avx512", "x4"), ("avx512", "x8")]
MASK = 2**64 - 1
STATE, IN, OUT, CONSTANTS, STACK = range(0x10000, 0x60000, 0x10000)
STRIDE = 64
JUMPS = {"je": operator.eq, "jne": operator.ne, "jae": operator.ge}


@cache
def assembly(backend, kernel):
    command = [sys.executable, "-B", paths.SOURCES / "common/generate/keccak_x86.py"]
    env = os.environ | {"PYTHONPATH": str(paths.SOURCES)}
    return subprocess.check_output([*command, backend, kernel], env=env, text=True)


def ternary(a, b, c, table):
    rows = (row for row in range(8) if table >> row & 1)
    return sum(
        (a if r & 4 else ~a) & (b if r & 2 else ~b) & (c if r & 1 else ~c) & MASK for r in rows
    )


RESULTS = {
    "add": operator.add,
    "sub": operator.sub,
    "vpxorq": lambda _, a, b: a ^ b,
    "vprolq": lambda _, a, bits: (a << bits | a >> (64 - bits)) & MASK,
    "vpternlogq": ternary,
    **dict.fromkeys(["mov", "vmovq", "vmovdqa64"], lambda _, source: source),
}


def interpret(text, held):
    """`held` has the registers by name, and the words of memory by address."""
    held |= {"rsp": STACK, "rip": 0, "LOCAL(constants)": CONSTANTS}
    for i, value in enumerate(re.findall(r"\.quad (\w+)", text)):
        held[CONSTANTS + 8 * i] = int(value, 0)
    lines = [line.strip() for line in text.split(".intel_syntax noprefix")[1].splitlines()]

    def place(operand):
        inside = re.search(r"\[(.*)\]", operand)
        return sum(map(read, inside[1].split(" + "))) if inside else operand

    def read(operand):
        return int(operand, 0) if operand[0] in "-0123456789" else held.get(place(operand), 0)

    at, compared = 0, None
    while (line := lines[at]) != "ret":
        at += 1
        mnemonic, _, rest = line.partition(" ")
        operands = rest.split(", ")
        if mnemonic in RESULTS:
            held[place(operands[0])] = RESULTS[mnemonic](*map(read, operands))
        elif mnemonic == "lea":
            held[operands[0]] = place(operands[1])
        elif mnemonic in ("cmp", "test"):
            compared = read(operands[0]), read(operands[1]) if mnemonic == "cmp" else 0
        elif mnemonic in JUMPS:
            at = lines.index(rest + ":") if JUMPS[mnemonic](*compared) else at
        else:
            assert mnemonic in ("", ".p2align", "vzeroupper") or mnemonic.endswith(":"), line


def padded(message, rate, suffix):
    data = bytearray(message + bytes([suffix]) + bytes(-(len(message) + 1) % rate))
    data[-1] |= 0x80
    return struct.unpack(f"<{len(data) // 8}Q", data)


def digest_in_lanes(text, message):
    held = {STATE + STRIDE * i: word for i, word in enumerate(padded(message, 168, 0x1F))}
    held["rdi"] = STATE
    interpret(text, held)
    return struct.pack("<21Q", *(held[STATE + STRIDE * i] for i in range(21)))


@pytest.mark.parametrize("kernel", ["x4", "x8"])
def test_avx512_permutes(kernel):
    message = bytes(range(160))
    wanted = hashlib.shake_128(message).digest(168)
    assert digest_in_lanes(assembly("avx512", kernel), message) == wanted


def test_a_planted_fault_shows():
    text = assembly("avx512", "x4").replace(", 62\n", ", 63\n", 1)
    assert digest_in_lanes(text, b"") != hashlib.shake_128(b"").digest(168)


@pytest.mark.parametrize(
    ("name", "rate", "suffix"),
    [("sha3_512", 72, 6), ("sha3_256", 136, 6), ("shake_128", 168, 0x1F)],
)
def test_avx512_streams_blocks(name, rate, suffix):
    message = bytes(range(rate + 5))
    held = {IN + 8 * i: word for i, word in enumerate(padded(message, rate, suffix))}
    held |= {"rdi": STATE, "rsi": IN, "rdx": OUT, "rcx": 2 * rate + 3, "r8": rate}
    interpret(assembly("avx512", "x1"), held)
    second = [held[OUT + at] for at in range(rate, 2 * rate, 8)]
    hashed = hashlib.new(name, message)
    wanted = hashed.digest() if hashed.digest_size else hashed.digest(rate)
    assert struct.pack(f"<{len(second)}Q", *second).startswith(wanted)
    assert [held[STATE + STRIDE * i] for i in range(len(second))] == second
    assert held["rax"] == 3
    assert OUT + 2 * rate not in held


@pytest.mark.parametrize(("backend", "kernel"), KERNELS)
def test_it_assembles_for_macos(clang, backend, kernel, tmp_path):
    source, result = tmp_path / "keccak.S", tmp_path / "keccak.o"
    source.write_text(assembly(backend, kernel))
    command = [clang, "--target=x86_64-apple-macos11", "-Werror", "-c", source, "-o", result]
    subprocess.run(command, check=True)
    assert f"\0_kr_common_{backend}_keccak_{kernel}\0".encode() in result.read_bytes()


@pytest.mark.parametrize(("backend", "kernel"), KERNELS)
def test_callee_saved_registers_come_back(backend, kernel):
    text = assembly(backend, kernel)
    pushed = re.findall(r"push (\w+)", text)
    assert re.findall(r"pop (\w+)", text.replace("leave", "pop rbp")) == pushed[::-1]
    assert set(re.findall(r"\b(rbx|rbp|r1[2-5])\b", text)) == set(pushed)
