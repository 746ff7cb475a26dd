"""The linters and the type checker. The builds of the other tests treat warnings as errors."""

import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from kemrank.cli import paths
from kemrank.cli.build import tool_environment

ROOT = paths.SOURCES
SCRIPTS = ["kemrank", "run-tests"]
PACKAGE_FOLDERS = ("cli", "model", "reports", "python")
TIDY_SHARDS = 4


def run(*command, cwd=ROOT):
    env = tool_environment()
    return subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)


def expect_clean(*command, cwd=ROOT):
    done = run(*command, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr


def files(*patterns):
    listing = run("git", "ls-files", "--cached", "--others", "--exclude-standard", *patterns)
    found = [name for name in listing.stdout.splitlines() if (ROOT / name).is_file()]
    assert found, listing.stderr
    return found


def test_ruff():
    expect_clean("ruff", "check", *files("*.py"), *SCRIPTS)
    expect_clean("ruff", "format", "--check", *files("*.py"), *SCRIPTS)


def test_mypy():
    expect_clean("mypy", "-p", "kemrank")
    for script in SCRIPTS:
        expect_clean("mypy", "-c", (ROOT / script).read_text())
    # Build-time generators and benchmarks import their neighbours, so each folder stands alone.
    loose = [Path(name) for name in files("*.py")]
    loose = [path for path in loose if path.parts[0] not in (*PACKAGE_FOLDERS, "tests")]
    for folder in {path.parent for path in loose}:
        expect_clean("mypy", *(path for path in loose if path.parent == folder))


def test_clang_format():
    expect_clean("clang-format", "--dry-run", "-Werror", *files("*.c", "*.h", "*.cc", "*.cpp"))


def compilations(platform, seen):
    """One compiler command per source and back end that `seen` lacks."""
    database = json.loads((platform.builder.folder / "compile_commands.json").read_text())
    for entry in database:
        source = Path(entry["directory"], entry["file"]).resolve()
        backend = re.search(r"-DKR_BACKEND=(\w+)", entry["command"])
        key = (source, backend and backend[1])
        generated = source.is_relative_to(platform.builder.folder.resolve())
        if key not in seen and not generated and source.suffix in (".c", ".cc", ".cpp"):
            seen.add(key)
            words = shlex.split(entry["command"])
            flags = [word for word in words if re.match(r"-(I|D|U|isystem|std=|m)", word)]
            target = ["--target=aarch64-linux-gnu"] if "aarch64" in words[0] else []
            yield source, [*target, *flags], entry["output"]


@pytest.mark.parametrize("shard", range(TIDY_SHARDS))
def test_clang_tidy(native, a72, shard):
    seen = set()
    for platform in native, a72:
        jobs = list(compilations(platform, seen))[shard::TIDY_SHARDS]
        platform.builder.build(*(output for _, _, output in jobs))  # for the generated headers
        for source, flags, _ in jobs:
            expect_clean("clang-tidy", "--quiet", source, "--", *flags, cwd=platform.builder.folder)
    assert len(seen) > 50


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("a.py", "import os\n", ["ruff", "check", f"--config={ROOT}/pyproject.toml"]),
        ("a.py", "def f(x):\n    return x\n", ["mypy", f"--config-file={ROOT}/pyproject.toml"]),
        (
            "a.c",
            "int  a ;\n",
            ["clang-format", "-n", "-Werror", f"--style=file:{ROOT}/.clang-format"],
        ),
        (
            "a.c",
            "int f(void) { int *p = 0; return *p; }\n",
            ["clang-tidy", f"--config-file={ROOT}/.clang-tidy"],
        ),
    ],
)
def test_each_linter_catches_a_planted_fault(tmp_path, name, text, command):
    (tmp_path / name).write_text(text)
    done = run(*command, name, cwd=tmp_path)
    assert done.returncode == 1
    assert f"{name}:1" in done.stdout + done.stderr
