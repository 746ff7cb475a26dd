"""The model on programs whose cost follows from the cores' published latencies."""

import subprocess
from dataclasses import replace

import pytest

from kemrank import cores
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.platforms.model import Modelled
from kemrank.model import profile
from kemrank.model.bench import Bench
from kemrank.model.image import Image, ModelError

REPEATS = 2000
BODIES = {
    "dependent_adds": "add x1, x1, x2",
    "dependent_loads": "ldr x3, [x3]",
    "free_multiplies": "mul v0.8h, v1.8h, v2.8h",
    "dependent_multiplies": "mul v0.8h, v0.8h, v2.8h",
    "zero_lines": "dc zva, x3",
    "fused_aes": "aese v0.16b, v1.16b\naesmc v0.16b, v0.16b",
    "unfused_aes": "aese v0.16b, v1.16b\nnop\naesmc v0.16b, v0.16b",
    "scalar_beside_vector": "eor v0.16b, v1.16b, v2.16b\neor x4, x5, x6\neor x7, x5, x6",
    "aes": "aese v0.16b, v1.16b",
    "rdm": "sqrdmlah v0.8h, v1.8h, v2.8h",
    "sha3": "eor3 v0.16b, v1.16b, v2.16b, v3.16b",
    "wide_pmull": "pmull v0.1q, v1.1d, v2.1d",
    "stray_load": "mov x3, #0\nldr x3, [x3]",
}


@pytest.fixture(scope="module")
def bench(a72, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    source = ".arch armv8.2-a+crypto+sha3\n.global _start\n_start:\n"
    for name, body in BODIES.items():
        source += f""".type {name}, %function
            {name}: sub sp, sp, #4096
            mov x3, sp
            str x3, [x3]
            .rept {REPEATS}
            {body}
            .endr
            add sp, sp, #4096
            ret
            .size {name}, . - {name}
            """
    (folder / "program.s").write_text(source)
    link = [*a72.builder.toolchain.cc, "-static", "-nostdlib", "program.s", "-o", "program"]
    subprocess.run(link, cwd=folder, check=True)
    image = Image(folder / "program")
    return lambda core, **changes: Bench(image, replace(cores.load(core), **changes), a72.pipeline)


def warm(bench, function):
    bench.timed.call(function)
    return bench.timed.call(function)


@pytest.mark.parametrize(
    ("core", "function", "cycles_each"),
    [
        ("a72", "dependent_adds", 1),
        ("a72", "dependent_loads", 4),
        ("a72", "free_multiplies", 2),
        ("a72", "dependent_multiplies", 4),
        ("a72", "scalar_beside_vector", 4 / 3),
        ("a72", "zero_lines", 8),
        ("a76", "scalar_beside_vector", 3 / 4),
        ("m1", "fused_aes", 3),
        ("m1", "unfused_aes", 5),
        ("m1", "dependent_adds", 1),
        ("m1", "free_multiplies", 0.25),
        ("m1", "dependent_multiplies", 3),
        ("m1", "sha3", 0.25),
    ],
)
def test_latency_and_throughput(bench, core, function, cycles_each):
    assert warm(bench(core), function).cycles / REPEATS == pytest.approx(cycles_each, rel=0.03)


@pytest.mark.parametrize("function", ["aes", "rdm", "sha3", "wide_pmull"])
def test_a72_stops_at_what_a_pi_4_lacks(bench, function):
    with pytest.raises(ModelError, match="Raspberry Pi 4 lacks"):
        bench("a72").timed.call(function)
    assert bench("m1").timed.call(function).instructions == REPEATS + 5


def test_a_changed_core_is_modelled_or_refused(bench):
    cycles = warm(bench("m1", width=2), "scalar_beside_vector").cycles
    assert cycles / REPEATS == pytest.approx(3 / 2, rel=0.03)
    with pytest.raises(ModelError, match="out of the model's range"):
        bench("m1", window=5000)


def test_a_fault_is_an_error_and_not_a_figure(bench):
    with pytest.raises(ModelError, match="emulator stopped"):
        bench("a72").timed.call("stray_load")


def test_profile(bench):
    trace = warm(bench("a72"), "dependent_adds")
    assert trace.stack_bytes == 4096
    assert profile.code_bytes(trace) == 4 * (REPEATS + 5)
    assert profile.by_function(trace) == {"dependent_adds": trace.cycles}


def test_figures_do_not_depend_on_earlier_tasks(a72):
    task = "kem:kyber512/neon/ntt:encaps"
    alone = [trace.cycles for trace in a72.bench().measure(task)]
    used = a72.bench()
    used.measure("kem:lightsaber/neon/toom:decaps")
    assert [trace.cycles for trace in used.measure(task)] == alone
    assert len(set(alone)) > 1, "the rounds had the same input"


def test_each_core_gets_the_back_ends_of_its_features(a72, m1):
    def backends(platform):
        return {task.id.split("/")[1] for task in platform.catalogue.tasks}

    assert backends(a72) == {"ref", "neon"}
    assert backends(m1) == {"ref", "neon", "neon-aes", "neon-rdm", "neon-sha3"}


@pytest.mark.parametrize(
    ("core", "backend"), [("a72", "neon"), ("a76", "neon-rdm"), ("m1", "neon-sha3")]
)
def test_each_core_defaults_to_the_back_end_tuned_for_it(a72, core, backend):
    entries = Modelled(f"model:{core}", BuildOptions()).catalogue.implementations
    defaults = {entry.set: entry.backend for entry in reversed(entries) if entry.runnable}
    assert {each for name, each in defaults.items() if not name.endswith("-90s")} == {backend}
