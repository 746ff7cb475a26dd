"""The linters of wasm/. ESLint and tsc run on a copy, beside their packages."""

import json
import shutil
import subprocess

import pytest

from kemrank.cli.builds.tools import tool_environment
from kemrank.cli.setup import paths
from kemrank.cli.wasm import npm, tools
from kemrank.cli.wasm.build import SOURCES

pytestmark = pytest.mark.xdist_group("webassembly")


@pytest.fixture
def copy(tmp_path):
    leave_out = shutil.ignore_patterns("node_modules", "modules")
    shutil.copytree(SOURCES, tmp_path, ignore=leave_out, dirs_exist_ok=True)
    (tmp_path / "node_modules").symlink_to(npm.install(SOURCES))
    return tmp_path


def complaints(folder, program, *arguments):
    command = [tools.NODE.path, f"node_modules/.bin/{program}", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout


def test_eslint_finds_only_a_planted_fault(copy):
    shutil.copy(paths.SOURCES / "cross/run-wasi.mjs", copy)
    (copy / "src/planted.js").write_text("export const a = missing;\n")
    files = json.loads(complaints(copy, "eslint", "--format=json", "."))
    assert len(files) > 25
    found = [(f["filePath"], each["message"]) for f in files for each in f["messages"]]
    assert found == [(str(copy.resolve() / "src/planted.js"), "'missing' is not defined.")]


def test_tsc_finds_only_a_planted_fault(copy, plant):
    plant(copy / "src/ml-kem.js", '"ml-kem-1024"', '"ml-kem-1025"')
    found = [line for line in complaints(copy, "tsc").splitlines() if not line.startswith(" ")]
    assert [line.split("(")[0] for line in found] == ["src/ml-kem.js"], "\n".join(found)


@pytest.mark.parametrize("project", [SOURCES, SOURCES / "peers"], ids=["wasm", "peers"])
def test_a_lock_file_pins_contents_and_names_no_registry(project):
    pinned = json.loads((project / "package-lock.json").read_text())["packages"]
    del pinned[""]
    assert pinned
    assert [name for name, at in pinned.items() if "resolved" in at or "integrity" not in at] == []


def test_clang_tidy_on_the_one_c_file():
    flags = ["-I.", "-Iinclude", "-Wno-unknown-attributes"]  # The host has no export_name.
    command = ["clang-tidy", "--quiet", "wasm/harness/workloads.c", "--", *flags]
    done = subprocess.run(command, cwd=paths.SOURCES, env=tool_environment(), capture_output=True)
    assert done.returncode == 0, done.stdout.decode()
