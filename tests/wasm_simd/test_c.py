"""Runs Meson's C tests under Node's WASI, and clang-tidy on what only wasm-simd compiles."""

import json
import subprocess
from pathlib import Path

import pytest

from kemrank.cli.builds.tools import tool_environment
from kemrank.cli.setup import paths

# With the sources whose paths name wasm, these reach every header that is only for Wasm.
INCLUDERS = (
    "common/keccak_x2/vector/permute.c",
    "polymul/ntt/x86_wasm/transform_16.c",
    "polymul/toom/x86_wasm/multiplier.c",
    "schemes/ntru/vector/invert_mod_2.c",
)


def run(*command, **options):
    return subprocess.run(
        command, env=tool_environment(), capture_output=True, text=True, **options
    )


@pytest.mark.long
def test_c(builder, wasi):
    listed = json.loads((builder.folder / "meson-info" / "intro-tests.json").read_text())
    names = {test["name"] for test in listed}
    assert {"multipliers", "keccak-wasm-simd", "ntru-hps2048509-wasm-simd"} <= names
    builder.build(*(f"tests/test-{name}" for name in names))
    results = {name: run(*wasi(builder.folder / "tests" / f"test-{name}")) for name in names}
    assert {n: done.stdout + done.stderr for n, done in results.items() if done.returncode} == {}


@pytest.mark.parametrize(
    ("ending", "status"), [("", 0), ("return 3;", 3), ("__builtin_trap();", 1)]
)
def test_a_status_is_passed_on(builder, wasi, tmp_path, ending, status):
    program = tmp_path / "program"
    source = f"int main(void) {{ {ending} }}"
    assert run(*builder.clang.command, "-xc", "-", "-o", program, input=source).returncode == 0
    assert run(*wasi(program)).returncode == status


@pytest.fixture(scope="module")
def tidy(builder):
    """clang-tidy has its own intrinsics, but does not know where the system keeps wasi-libc."""
    listing = run(*builder.clang.command, "-xc", "-E", "-v", "-", input="").stderr
    folders = listing.partition("<...> search starts here:")[2].partition("End of")[0].split()
    libc = [folder for folder in folders if not Path(folder, "wasm_simd128.h").exists()]
    system = ["--target=wasm32-wasip1", *(f"-idirafter{folder}" for folder in libc)]
    return lambda source, flags: run(
        "clang-tidy",
        "--quiet",
        f"--config-file={paths.SOURCES}/.clang-tidy",
        source,
        "--",
        *system,
        *flags,
        cwd=builder.folder,
    )


def test_clang_tidy(builder, compilations, tidy, pytestconfig):
    jobs = {job.source.relative_to(paths.SOURCES): job for job in reversed(compilations)}
    if not pytestconfig.getoption("--long"):
        jobs = {p: job for p, job in jobs.items() if "wasm" in str(p) or str(p) in INCLUDERS}
    assert set(INCLUDERS) < set(map(str, jobs))
    builder.build(*(job.output for job in jobs.values()))  # for the generated headers
    results = (tidy(job.source, job.flags) for job in jobs.values())
    complaints = [done.stdout + done.stderr for done in results if done.returncode]
    assert not complaints, "".join(complaints)


def test_clang_tidy_sees_code_that_is_only_for_wasm(tidy, tmp_path):
    source = tmp_path / "a.c"
    source.write_text("#ifdef __wasm_simd128__\nint f(void) { int *p = 0; return *p; }\n#endif\n")
    assert "a.c:2" in tidy(source, ["-msimd128"]).stdout
