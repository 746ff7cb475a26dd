"""Holds the C sources to their layers and to one convention for folders. It builds nothing."""

import re
from graphlib import CycleError, TopologicalSorter
from pathlib import PurePosixPath

import pytest

from kemrank.cli.setup import paths

LIBRARY = ("common", "polymul", "schemes")
# Each folder includes only from itself and from those before it.
ROOMS = ("support", "workloads", "probe", "counters", "timing", "steps", "secrets")
LAYERS = (*LIBRARY, *(f"harness/{room}" for room in ROOMS), "harness")

# The folders of polymul/ and schemes/ that are no strategy or family: schemes may include these.
SERVICES = {"general", "inverse", "kyber_domain", "narrow", "ternary", "x86_wasm"}

# The folders that mean the same everywhere, and the instruction sets whose code each holds.
EVERY = {"ref", "neon", "x86", "wasm"}
CONVENTION = {
    "ref": {"ref"},
    "vector": {"neon", "x86", "wasm"},
    "neon": {"neon"},
    "x86": {"x86"},
    "wasm": {"wasm"},
    "neon_wasm": {"neon", "wasm"},
    "x86_wasm": {"x86", "wasm"},
    "generate": EVERY,
}
PARTS_OF_A_STRATEGY = {"polymul/ntt/kyber"}
INSTRUCTION_SET_WORDS = {*EVERY, "v128", "armv8"}

INCLUDE = re.compile(r'^\s*#\s*include "([^"]+)"', re.MULTILINE)


def read_includes(root, tops):
    """{file: the files that it includes}, for the C and C++ below these folders."""
    files = (file for top in tops for file in (root / top).rglob("*"))
    return {
        file.relative_to(root).as_posix(): INCLUDE.findall(file.read_text(encoding="utf-8"))
        for file in files
        if file.suffix in (".c", ".h", ".cpp", ".hpp")
    }


def edges(includes):
    return [(file, header) for file, headers in includes.items() for header in headers]


def upward(includes, layers=LAYERS):
    """The includes that reach from one of these folders into a later one."""

    def layer(file):
        return next((i for i, name in enumerate(layers) if file.startswith(name + "/")), None)

    placed = (edge for edge in edges(includes) if None not in map(layer, edge))
    return [f"{file} includes {header}" for file, header in placed if layer(header) > layer(file)]


def cycles(includes):
    try:
        TopologicalSorter(includes).prepare()
    except CycleError as error:
        return [" <- ".join(error.args[1])]
    return []


def owner(file):
    """The strategy or the family that a file is private to, if any."""
    top, *folders, _ = file.split("/") if "/" in file else ("", file)
    if top in ("polymul", "schemes") and folders and folders[0] not in SERVICES:
        return f"{top}/{folders[0]}"
    return None


def trespasses(includes):
    """The includes of a strategy's or a family's files from outside it."""
    return [
        f"{file} includes {header}"
        for file, header in edges(includes)
        if owner(header) not in (None, owner(file))
        and not (file.startswith("polymul/narrow/") and owner(header) == "polymul/tmvp")
    ]


def instruction_sets(file):
    return CONVENTION.get(PurePosixPath(file).parent.name, EVERY)


def misplaced(includes):
    """The library's files whose folder or name breaks the convention."""
    found = []
    for path in map(PurePosixPath, includes):
        if path.parts[0] not in LIBRARY:
            continue
        inner = path.parents[:-3]  # the folders below a module's own, such as polymul/toom
        if any(f.name not in CONVENTION and str(f) not in PARTS_OF_A_STRATEGY for f in inner):
            found.append(f"{path} is in none of {', '.join(CONVENTION)}")
        if INSTRUCTION_SET_WORDS & set(path.stem.split("_")):
            found.append(f"{path} has an instruction set in its name, and not in its folder's")
    return found


def foreign(includes):
    """The includes of code that serves none of the file's instruction sets. All may use ref/."""
    return [
        f"{file} includes {header}"
        for file, header in edges(includes)
        if not instruction_sets(header) & (instruction_sets(file) | {"ref"})
    ]


@pytest.fixture(scope="module")
def includes():
    return read_includes(paths.SOURCES, LAYERS)


@pytest.mark.parametrize("rule", [upward, cycles, trespasses, misplaced, foreign])
def test_the_sources_keep_the_rule(includes, rule):
    assert "polymul/polymul.h" in includes["schemes/kem.h"]
    assert rule(includes) == []


@pytest.mark.parametrize(
    ("rule", "file", "header"),
    [
        (upward, "common/pack/planted.h", "polymul/ring.h"),
        (upward, "polymul/toom/planted.c", "schemes/kem.h"),
        (upward, "harness/counters/planted.cpp", "harness/timing/sampler.hpp"),
        (upward, "harness/workloads/planted.c", "harness/probe/probe.h"),
        (cycles, "common/base.h", "common/stack.h"),
        (trespasses, "schemes/saber/planted.c", "polymul/toom/toom.h"),
        (trespasses, "schemes/saber/planted.c", "schemes/kyber/pke.h"),
        (trespasses, "polymul/tmvp/planted.c", "polymul/toom/toom.h"),
        (misplaced, "schemes/saber/poly_neon.c", "common/base.h"),
        (misplaced, "polymul/toom/rows/planted.c", "common/base.h"),
        (foreign, "schemes/saber/ref/planted.c", "common/vector/vector.h"),
        (foreign, "schemes/kyber/neon/planted.c", "schemes/kyber/x86/fields.h"),
    ],
)
def test_each_rule_catches_a_planted_fault(includes, tmp_path, rule, file, header):
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(f'#include "{header}"\n')
    planted = read_includes(tmp_path, [file.split("/")[0]])
    assert any(file in fault for fault in rule(includes | planted))
