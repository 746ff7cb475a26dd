"""No secret changes a branch, a choice, an address or a division in the Wasm that Clang writes.

The library's assembly is made to report those operands, and traced.c compares them over secrets.
What an engine then makes of the instructions is beyond this test.
"""

import re
import subprocess
from collections import defaultdict

import pytest

from kemrank.cli.setup import paths

VALUE, TRUTH = ["call trace_value"], ["call trace_truth"]
DECLARATIONS = [f".functype trace_{kind} (i32) -> (i32)" for kind in ("value", "truth")]
SPARE = ("i32", "i64", "f32", "f64", "v128", "i32")


def probes(op, first):
    """What to run before an instruction. The spare locals are numbered from `first`."""

    def beneath(index, inner):
        return [f"local.set {first + index}", *inner, f"local.get {first + index}"]

    kind = op.partition(".")[0]
    if op in ("br_if", "if") or op.endswith(".select"):
        return TRUTH
    if op == "memory.copy":
        return VALUE + beneath(0, VALUE + beneath(len(SPARE) - 1, VALUE))
    if op == "memory.fill":
        return VALUE + beneath(0, beneath(len(SPARE) - 1, VALUE))
    if ".store" in op or re.search(r"\.load\d+_lane", op):
        return beneath(SPARE.index(kind), VALUE)
    if ".load" in op or op in ("br_table", "call_indirect"):
        return VALUE
    if re.match(r"i32\.(div|rem)", op):
        return VALUE + beneath(0, VALUE)
    assert not re.search(r"\.(div|rem)", op), f"no probe for {op}"
    return []


def instrumented(assembly):
    def function(match):
        head, parameters, declared, body = match.groups("")
        first = len(re.findall(r"\w+", f"{parameters} {declared}"))
        lines = [head, ".local " + ", ".join([*re.findall(r"\w+", declared), *SPARE])]
        for line in body.splitlines():
            lines += [*probes((line.split() or [""])[0], first), line]
        return "\n".join(lines)

    head = r"^([\w.]+:[^\n]*\n\s*\.functype\s+\S+ \(([^)]*)\)[^\n]*)\n(?:#[^\n]*\n)*"
    pattern = head + r"(?:\s*\.local\s+([^\n]*)\n)?(.*?end_function)"
    text, count = re.subn(pattern, function, assembly, flags=re.MULTILINE | re.DOTALL)
    assert count == assembly.count("end_function")
    return "\n".join([*DECLARATIONS, text])


def clang(builder, *arguments, source=None):
    command = [*builder.clang.command, *map(str, arguments)]
    done = subprocess.run(command, cwd=builder.folder, input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def traced_object(builder, source, flags, output):
    assembly = instrumented(clang(builder, *flags, "-S", source, "-o", "-"))
    features = [flag for flag in flags if flag.startswith("-m")]
    clang(builder, *features, "-xassembler", "-c", "-", "-o", output, source=assembly)
    return output


def leaks(builder, wasi, objects, folder):
    driver, program = paths.SOURCES / "tests" / "wasm_simd" / "traced.c", folder / "program"
    flags = ["-O2", f"-I{paths.SOURCES}", f"-I{paths.SOURCES}/include", "-Wl,-z,stack-size=1048576"]
    clang(builder, *flags, driver, *objects, "libkemrank.a", "-o", program)
    lines = subprocess.run(wasi(program), capture_output=True, text=True, check=True).stdout
    digests = defaultdict(set)
    for task, digest in map(str.split, lines.splitlines()):
        digests[task].add(digest)
    assert "lightsaber/wasm-simd/ntt:decaps" in digests
    return {task for task, seen in digests.items() if len(seen) > 1}


@pytest.fixture(scope="module")
def objects(builder, compilations, tmp_path_factory):
    folder = tmp_path_factory.mktemp("traced")
    jobs = [job for job in compilations if job.in_library]
    return [
        traced_object(builder, job.source, job.flags, folder / f"{i}.o")
        for i, job in enumerate(jobs)
    ]


@pytest.mark.long
def test_traces_do_not_depend_on_secrets(builder, wasi, objects, tmp_path):
    assert leaks(builder, wasi, objects, tmp_path) == set()


@pytest.mark.long
@pytest.mark.parametrize(
    "fault",
    [
        "if (ss[0] & 1) sink[0] = 1;",
        "sink[0] = sink[ss[0]];",
        "sink[ss[0]] = 1;",
        "sink[0] = 1000 / (ss[0] + 1);",
        "*(volatile v128_t *)sink = ss[0] & 1 ? wasm_v128_load(ct) : wasm_v128_load(sk);",
    ],
)
def test_a_planted_leak_is_caught(builder, wasi, objects, tmp_path, fault):
    (tmp_path / "leak.c").write_text(
        "#include <wasm_simd128.h>\n"
        "static volatile int sink[256];\n"
        "int __real_kemrank_decaps(void *, uint8_t *, void *, void *);\n"
        "int __wrap_kemrank_decaps(void *kem, uint8_t *ss, void *ct, void *sk) {\n"
        f"  int status = __real_kemrank_decaps(kem, ss, ct, sk); {fault} return status; }}\n"
    )
    leak = traced_object(builder, tmp_path / "leak.c", ["-O3", "-msimd128"], tmp_path / "leak.o")
    found = leaks(builder, wasi, [leak, "-Wl,--wrap=kemrank_decaps", *objects], tmp_path)
    assert {task.partition(":")[2] for task in found} == {"decaps"}
