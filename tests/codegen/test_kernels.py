"""Blocks of every kind build, and the self-check catches a fault planted in any step."""

import random
import re
from dataclasses import replace

import pytest

import cores
from codegen import kernel, schedule
from codegen.check import FlowError, check
from codegen.emit import STACK, inline_function
from codegen.fuse import fuse
from codegen.graph import Address, Bank, Block, Node, by_factor, given, lanewise, load, store
from codegen.kernel import SPILLS, build
from codegen.schedule import Tuning
from codegen.scratch import compact
from kemrank.cli.setup import paths

A72 = Tuning("a72")
IN_ORDER = Tuning("m1", lookahead=0)


def crowded(seed, width=48):
    """More live values than registers, with accumulators, lanes and a trip through memory."""
    rng = random.Random(seed)
    values = [load("in", 16 * i) for i in range(width)]
    code = []
    for step in range(4 * width):
        i = step % width
        x, y, z = values[i], *rng.sample(values, 2)
        values[i] = rng.choice(
            [
                lanewise("sub", 16, x, y),
                lanewise("mla", 16, x, y, z),
                by_factor("mls", x, y, factor=step % 20),
                Node("mla v{d}.8h, v{1}.8h, v{2}.h[3]", (y, z, x)),
            ]
        )
        code.append(values[i])
    shelved = [store("shelf", 16 * i, values[i]) for i in range(2)]
    values[0] = load("shelf", 6, shelved)
    return Block([*code, *shelved, *(store("out", 16 * i, x) for i, x in enumerate(values))])


def loop():
    """Rotates scalars and vectors among their registers, and keeps a counter in memory."""
    xs, vs = [given(Bank.SCALAR) for _ in range(5)], [given() for _ in range(5)]
    count = load(STACK, 0, bank=Bank.SCALAR)
    code, x, v = [store(STACK, 0, xs[0])], xs, vs
    for _ in range(2):
        x = [Node("eor x{d}, x{0}, x{1}", (x[i - 1], count), Bank.SCALAR) for i in range(5)]
        v = [lanewise("add", 64, v[i - 1], v[i - 2]) for i in range(5)]
        code += x + v
    return Block(code, xs + vs, x + v)


@pytest.mark.parametrize("core", cores.names())
@pytest.mark.parametrize("seed", range(4))
def test_a_crowded_block_spills_and_declares_it(core, seed):
    code = build(crowded(seed), Tuning(core, spare=seed))
    spills = [
        int(n) for n in re.findall(r"str q\d+, \[%\[spills0\], #(\d+)", "\n".join(code.lines))
    ]
    assert inline_function("f", ["out", "in"], code).stack_bytes == max(spills) + 16 + 32


def test_scratch_is_reused_and_unaligned_loads_keep_their_neighbours():
    code = []
    for i in range(40):
        pair = [store("shelf", 32 * i + at, load("in", 32 * i + at)) for at in (0, 16)]
        code += [*pair, store("out", 16 * i, load("shelf", 32 * i + 2, pair))]
    block = Block(code)
    compact(block, "shelf")
    for low, high, result in zip(code[::3], code[1::3], code[2::3], strict=True):
        assert low.address.offset + 2 == result.args[0].address.offset == high.address.offset - 14
    assert build(block, A72).written["shelf"] < 40 * 32 // 2


def test_a_final_order_is_kept_with_its_loads():
    a, b = load("in", 0), load("in", 16)
    square = lanewise("mul", 16, b, b)
    total = lanewise("add", 16, square, a)
    code = build(Block([a, b, square, total, store("out", 0, total)]), IN_ORDER)
    assert [line.split()[0] for line in code.lines] == ["ldr", "ldr", "mul", "add", "str"]


def test_a_loop_closes_without_moves_and_reads_memory_before_it_is_overwritten():
    code = build(loop(), IN_ORDER, spills=Address(STACK, 16))
    assert [line.split()[0] for line in code.lines] == ["ldr", "str"] + (
        ["eor"] * 5 + ["add"] * 5
    ) * 2


def test_the_scheduler_fills_a_latency():
    code = []
    for i in range(2):
        code.append(lanewise("mul", 16, *[load("in", 16 * i)] * 2))
        code.append(store("out", 16 * i, code[-1]))
    ops = [line.split()[0] for line in build(Block(code), A72).lines]
    assert ops == ["ldr", "ldr", "mul", "mul", "str", "str"]


@pytest.mark.parametrize(
    ("factor", "fused", "ops"), [(3, 0, ["mls"]), (4, 0, ["shl", "sub"]), (4, 1, ["mls"])]
)
def test_a_multiple_becomes_a_shift_or_a_multiply_add(factor, fused, ops):
    multiple = by_factor("mul", load("in", 16), factor=factor)
    difference = lanewise("sub", 16, load("in", 0), multiple)
    block = fuse(
        Block([multiple, difference, store("out", 0, difference)]), A72._replace(fused=fused)
    )
    assert [node.op for node in block.code] == [*ops, "str"]


def first(lines, pattern):
    return next(i for i, line in enumerate(lines) if re.match(pattern, line))


def edit(pattern, replacement):
    def plant(lines):
        i = first(lines, pattern)
        lines[i] = re.sub(pattern, replacement, lines[i])

    return plant


def drop(pattern):
    return lambda lines: lines.pop(first(lines, pattern))


def hoist(pattern):
    return lambda lines: lines.insert(0, lines.pop(first(lines, pattern)))


FAULTS = {
    "swapped operands": edit(r"sub (\S+), (\S+), (?!\2)(\S+)", r"sub \1, \3, \2"),
    "another operation": edit("mls", "mla"),
    "another lane": edit(r"(mla .*)\[3\]", r"\1[2]"),
    "a high lane register": edit(r"(mla .*) v\d+\.h", r"\1 v16.h"),
    "another offset": edit(r"(ldr .*in0\]), #\d+", r"\1, #2048"),
    "a lost spill": drop(r"str .*spills"),
    "a lost copy": drop("mov"),
    "a lost result": drop(r"str .*out"),
    "a load before its store": hoist(r"ldr .*shelf6"),
    "a use before its value": hoist("sub"),
    "a stray store": lambda lines: lines.append("str q0, [%[in0], #0]"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_check_catches_a_fault_in_the_text(fault):
    block = kernel.bind_factors(crowded(0))
    code = build(block, A72)
    check(block, code, SPILLS)
    FAULTS[fault](code.lines)
    with pytest.raises(FlowError):
        check(block, code, SPILLS)


def test_the_check_catches_a_register_that_is_not_the_kernels():
    block = kernel.bind_factors(crowded(0))
    with pytest.raises(FlowError, match="changes v8"):
        check(block, replace(build(block, A72), vectors=[*range(8), *range(9, 32)]), SPILLS)


def test_every_build_is_checked_after_scheduling(monkeypatch):
    monkeypatch.setattr(schedule, "cells", lambda node, size: [])  # forgets the order of memory
    with pytest.raises(FlowError):
        build(crowded(0), A72)


def test_the_check_catches_a_loop_left_open(monkeypatch):
    monkeypatch.setattr("codegen.allocate.close", lambda *args: None)
    with pytest.raises(FlowError, match="not in the register of input"):
        build(loop(), IN_ORDER, spills=Address(STACK, 16))


def test_the_example_in_the_docs_runs(capsys):
    page = (paths.SOURCES / "docs/codegen.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out.count('"mla v') == 2
