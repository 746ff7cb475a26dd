"""A profile blames the right cause, in programs that each have one."""

import subprocess

import numpy as np
import pytest

from kemrank import cores
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.setup import packages
from kemrank.model import limits
from kemrank.model.bench import Bench
from kemrank.model.emulator import HEAP
from kemrank.model.image import Image

TURNS = 2000
BODIES = {
    "dispatch": "add x2, x0, 1; add x3, x0, 1; ldr x4, [x0]; str x0, [x0, 64]; mvni v0.2s, 1\n" * 8,
    "multiply pipe": "mul v0.8h, v8.8h, v8.8h\n" * 16,
    "dependencies": "add v0.8h, v0.8h, v0.8h\n" * 16,
    "caches": "ldr x2, [x0]; add x0, x0, 4096",
    "branches": "eor x1, x1, x1, lsl 7; eor x1, x1, x1, lsr 9; tbz x1, 5, 2f; nop; 2:",
}
CALLS = {
    "outer": "str x30, [sp, -16]!; bl leaf; adr x2, middle; blr x2; ldr x30, [sp], 16; ret",
    "middle": "str x30, [sp, -16]!; bl leaf; ldr x30, [sp], 16; b tail",
    "leaf": "udiv x0, x0, x0; ret",
    "tail": "udiv x0, x0, x0; ret",
    "nested": "mov x9, 5; 1: mov x8, 7; 2: subs x8, x8, 1; b.ne 2b; subs x9, x9, 1; b.ne 1b; ret",
    "detour": "nop; b 2f; 1: ret; 2: b 1b",
}


def name_of(cause):
    return cause.split()[0]


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    (a72,) = registry.create(["model:a72"], BuildOptions())
    if not all(map(packages.obtainable, a72.needs())):
        pytest.skip("needs an AArch64 compiler")
    loop = "mov x9, {}; 1: {}\nsubs x9, x9, 1; b.ne 1b; ret"
    functions = {name_of(cause): loop.format(TURNS, body) for cause, body in BODIES.items()} | CALLS
    source = tmp_path_factory.mktemp("profile") / "causes.s"
    source.write_text("".join(f".globl {f}\n{f}: {body}\n" for f, body in functions.items()))
    program = source.with_suffix("")
    command = [*a72.builder.toolchain.cc, "-static", "-nostdlib", "-eouter", source, "-o", program]
    subprocess.run(command, check=True)
    image = Image(program)

    def traced(function, core):
        timed = Bench(image, core, a72.pipeline).timed
        timed.follows_calls = True
        return timed.call(function, HEAP, 0x123456789ABCDEF)

    return traced


@pytest.mark.parametrize("cause", BODIES)
def test_a_loop_is_held_back_by_its_planted_cause(call, cause):
    core = cores.load("a72")
    cached = limits.without_misses(core)
    variants = (core, cached, limits.without_branch_costs(cached))
    experiment = limits.Experiment(core, *(call(name_of(cause), each) for each in variants))
    trace = experiment.real
    loop = limits.regions(trace)[0]
    found = experiment.limits(loop.positions)
    assert loop.is_loop
    assert found.greatest == cause
    parts = found.floor + found.dependencies + found.branches + found.caches
    assert parts == pytest.approx(trace.spent[loop.positions].sum())
    assert max(limits.demands(trace, core, np.arange(len(trace.indices))).values()) <= trace.cycles


def test_calls_returns_and_tail_calls_give_chains_that_add_up(call):
    trace = call("outer", cores.load("a72"))
    inner = {("outer", "leaf"), ("outer", "middle"), ("outer", "middle", "leaf"), ("outer", "tail")}
    assert set(trace.chains) == {("outer",), *inner}
    assert sum(trace.chains.values()) == trace.cycles


def test_an_inner_loop_stands_apart_and_a_detour_is_no_loop(call):
    trace = call("nested", cores.load("a72"))
    found = {(r.is_loop, *trace.executed[r.positions].tolist()) for r in limits.regions(trace)}
    assert found == {(True, 35, 35), (True, 5, 5, 5), (False, 1, 1)}
    assert [r.is_loop for r in limits.regions(call("detour", cores.load("a72")))] == [False]
