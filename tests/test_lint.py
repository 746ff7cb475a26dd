"""The linters and the type checker. The builds of the other tests treat warnings as errors."""

import re
import shlex
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from kemrank.cli.builds import selection
from kemrank.cli.builds.tools import tool_environment
from kemrank.cli.setup import paths

ROOT = paths.SOURCES
SCRIPTS = ["kemrank", "run-tests"]
SCRIPTS += [f"benchmarks/{name}" for name in ("against-peers", "intel-estimate", "model-accuracy")]
PACKAGE_FOLDERS = ("cli", "cores", "manifest", "hardware", "model", "reports", "python")
TIDY_SHARDS = 4
CONDITION = re.compile(r"^#\s*(?:el)?if(.*)", re.MULTILINE)
BY_BACK_END = re.compile(r"X86 *[=!<>]|VECTOR_BYTES|KECCAK|AES|TOOM_BASE|__ARM_FEATURE")
BY_ISA = re.compile(r"X86|NEON|V128|VECTOR|RESIDUES|NTT_16|__ARM|__aarch64|__x86")
SHALLOW = ["-Xclang", "-analyzer-config", "-Xclang", "mode=shallow"]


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


def lint_imports(package_folder):
    config = f"--config={ROOT}/pyproject.toml"
    return run("lint-imports", "--no-cache", config, cwd=package_folder)


def test_imports_keep_to_their_layers():
    done = lint_imports(ROOT / "python")
    assert done.returncode == 0, done.stdout + done.stderr


def test_an_upward_import_and_a_cycle_are_caught(tmp_path):
    shutil.copytree(
        paths.PACKAGE, tmp_path / "kemrank", ignore=shutil.ignore_patterns("__pycache__")
    )
    planted = {"reports/files.py": "cli.ui", "cli/hosts/host.py": "cli.hosts.machine"}
    for name, module in planted.items():
        with (tmp_path / "kemrank" / name).open("a") as file:
            file.write(f"\ndef hidden():\n    import kemrank.{module}\n")
    said = lint_imports(tmp_path).stdout
    assert "kemrank.reports is not allowed to import kemrank.cli" in said
    assert "No cycles are allowed in kemrank.cli.hosts" in said


def test_clang_format():
    expect_clean("clang-format", "--dry-run", "-Werror", *files("*.c", "*.h", "*.cc", "*.cpp"))


class Compilation(NamedTuple):
    source: Path
    backend: str
    """Or else the compiler's name."""
    flags: list
    output: str


def compilations(platform):
    """One compiler command per source and back end."""
    folder, found = platform.builder.folder, {}
    for entry in selection.compilations(folder):
        source = entry.source.resolve()
        if not source.is_relative_to(folder.resolve()) and source.suffix in (".c", ".cc", ".cpp"):
            words = shlex.split(entry.command)
            named = re.search(r"-DKR_BACKEND=(\w+)", entry.command)
            backend = named[1] if named else Path(words[0]).name
            flags = [word for word in words if re.match(r"-(I|D|U|isystem|std=|m)", word)]
            target = ["--target=aarch64-linux-gnu"] if "aarch64" in words[0] else []
            job = Compilation(source, backend, [*target, *flags], entry.output)
            found.setdefault((source, backend), job)
    return list(found.values())


@cache
def form(file, backend):
    """As much of the back end's name as can change the file's text."""
    conditions = " ".join(CONDITION.findall(file.read_text()))
    if BY_BACK_END.search(conditions):
        return backend
    return backend[:3] if BY_ISA.search(conditions) else None


def files_read(builder):
    """For each object, the files of ours that it was compiled from."""
    folder = builder.folder.resolve()
    with builder._locked():  # Ninja would cut short a record that another worker is writing.
        listing = run("ninja", "-t", "deps", cwd=folder).stdout

    @cache
    def ours(name):
        file = (folder / name).resolve()
        return file if file.is_relative_to(ROOT) and not file.is_relative_to(folder) else None

    records = (record.splitlines() for record in listing.strip().split("\n\n"))
    return {
        head.partition(":")[0]: {ours(line.strip()) for line in lines} - {None}
        for head, *lines in records
    }


@cache
def tidy_jobs(platforms, every):
    """Enough jobs to read all of the code in each of its forms, or else every job."""
    seen, jobs = set(), []
    for platform in platforms:
        folder, candidates = platform.builder.folder, compilations(platform)
        platform.builder.build(*(job.output for job in candidates))  # for generated headers too
        read = files_read(platform.builder)
        for job in candidates:
            assert job.source in read[job.output]
            forms = {(file, form(file, job.backend)) for file in read[job.output]}
            news = {(job.source, job.backend)} if every else forms
            if not news <= seen:
                seen |= news
                jobs.append((folder, job))
    return jobs


@pytest.mark.parametrize("shard", range(TIDY_SHARDS))
def test_clang_tidy(pytestconfig, native, a72, shard):
    jobs = tidy_jobs((native, a72), pytestconfig.getoption("--long"))
    assert {job.source for _, job in jobs} == {
        job.source for platform in (native, a72) for job in compilations(platform)
    }
    assert len(jobs) > 50
    depth = [] if pytestconfig.getoption("--long") else SHALLOW
    results = (
        run("clang-tidy", "--quiet", job.source, "--", *job.flags, *depth, cwd=folder)
        for folder, job in jobs[shard::TIDY_SHARDS]
    )
    assert [done.stdout + done.stderr for done in results if done.returncode] == []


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
