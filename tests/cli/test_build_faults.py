"""Builds that are killed, damaged, shared or short of room. A small project stands in for ours."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from kemrank.cli.builds import shelf, toolchain, tools
from kemrank.cli.builds.builder import Builder
from kemrank.cli.setup import paths
from kemrank.errors import UsageError

PROJECT = {
    "meson.options": "option('harness', type: 'feature')\noption('tests', type: 'boolean')",
    "meson.build": """
project('small', 'c')
configure_file(output: 'configured.h', configuration: {'B': 20})
made = custom_target(output: 'made.h', command: ['sh', files('make.sh')], capture: true)
part = static_library('part', 'part.c')
executable('program', 'main.c', made, link_with: part)
""",
    # While the file `hold` exists, this step says that it has started, and waits.
    "make.sh": """
cd "${0%/*}"
while [ -e hold ]; do echo $$ >>held; sleep 0.02; done
echo '#define A 100'
""",
    "part.c": "int c = 3;",
    # An empty header or object builds without complaint, and gives a wrong program.
    "main.c": """
#include "made.h"
#include "configured.h"
#ifndef A
#define A 0
#endif
#ifndef B
#define B 0
#endif
extern int c;
int main(void) { return A + B + c; }
""",
}
RIGHT = 123
IN_ANOTHER_PROCESS = """
import pathlib, signal, sys
from kemrank.cli.builds import builder as build, toolchain
from kemrank.cli.setup import paths
signal.signal(signal.SIGTERM, signal.default_int_handler)
paths.SOURCES = pathlib.Path(sys.argv[1])
build.Builder(toolchain.native(None, "")).build("program")
"""


class Project:
    def __init__(self, folder):
        self.sources, self.package = folder / "the sources", paths.PACKAGE
        self.sources.mkdir()
        for name, text in PROJECT.items():
            (self.sources / name).write_text(text)

    def result(self):
        return subprocess.run([self.builder.program("program")]).returncode

    def held_steps(self):
        return len(set((self.sources / "held").read_text().split()))

    def start_and_hold(self):
        (self.sources / "held").unlink(missing_ok=True)
        (self.sources / "hold").touch()
        (self.builder.folder / "made.h").unlink()
        other = subprocess.Popen(
            [sys.executable, "-c", IN_ANOTHER_PROCESS, self.sources],
            env={**os.environ, "PYTHONPATH": str(self.package.parent)},
            stderr=subprocess.DEVNULL,
        )
        while not (self.sources / "held").exists():
            assert other.poll() is None
            time.sleep(0.02)
        return other


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("small"))


@pytest.fixture
def project(shared, monkeypatch):
    monkeypatch.setattr(paths, "SOURCES", shared.sources)
    monkeypatch.setenv("KEMRANK_CACHE", str(shared.sources.parent / "the cache"))
    monkeypatch.setenv("KEMRANK_MESON_OPTIONS", "")
    if not hasattr(shared, "builder"):
        shared.builder = Builder(toolchain.native(None, ""))
    assert shared.result() == RIGHT
    yield shared
    (shared.sources / "hold").unlink(missing_ok=True)
    if (shared.sources / "part.c").read_text() != PROJECT["part.c"]:
        (shared.sources / "part.c").write_text(PROJECT["part.c"])


pytestmark = pytest.mark.xdist_group("small-project")


def cut(path, fraction):
    """As a power cut leaves it: shorter, and no newer."""
    before = path.stat()
    os.truncate(path, int(before.st_size * fraction))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    ("names", "fraction", "afresh"),
    [
        (["program"], 0.5, False),
        (["libpart.a.p/part.c.o", "libpart.a"], 0.5, False),
        (["made.h", "program.p/main.c.o"], 0, False),
        ([".ninja_log", ".ninja_deps"], 0.5, False),
        (["build.ninja"], 0.5, True),
        pytest.param(["configured.h", "program.p/main.c.o"], 0, True, marks=pytest.mark.long),
        pytest.param(["meson-private/coredata.dat"], 0.5, True, marks=pytest.mark.long),
        pytest.param(["../{}.sizes", "program"], 0, True, marks=pytest.mark.long),
    ],
    ids=str,
)
def test_a_truncated_file_is_made_again(project, capsys, names, fraction, afresh):
    for name in names:
        cut(project.builder.folder / name.format(project.builder.folder.name), fraction)
    capsys.readouterr()
    assert project.result() == RIGHT
    assert ("starting again" in capsys.readouterr().err) == afresh


def test_a_truncated_copy_of_the_program_is_made_again(project):
    cut(project.builder.program("program"), 0.5)
    assert project.result() == RIGHT


def test_a_mistake_in_a_source_costs_no_other_object(project):
    other = project.builder.folder / "program.p/main.c.o"
    before = other.stat().st_mtime_ns
    (project.sources / "part.c").write_text("int c = ;")
    with pytest.raises(UsageError, match=r"the build failed: .*part\.c.* error"):
        project.result()
    (project.sources / "part.c").write_text("int c = 4;")
    assert (project.result(), other.stat().st_mtime_ns) == (RIGHT + 1, before)


def test_another_build_leaves_a_runs_program_as_it_was(project):
    checked = project.builder.program("program")
    record = project.builder.record(checked)
    (project.sources / "part.c").write_text("int c = 4;")
    assert project.result() == RIGHT + 1
    assert subprocess.run([checked]).returncode == RIGHT
    assert project.builder.record(checked) == record


def test_old_copies_of_programs_make_room_unless_a_run_uses_them(project, monkeypatch):
    monkeypatch.setattr(shelf, "KEPT", 1)
    old = project.builder.program("program")
    (project.sources / "part.c").write_text("int c = 4;")
    assert (project.result(), old.exists()) == (RIGHT + 1, True)
    os.close(shelf._held.pop(old.parent))
    assert (project.result(), old.exists()) == (RIGHT + 1, False)


@pytest.mark.parametrize("fate", [None, signal.SIGKILL], ids=["alive", "killed"])
def test_a_second_build_waits_for_the_first_or_for_the_tools_that_outlive_it(project, capsys, fate):
    first = project.start_and_hold()
    if fate:
        first.send_signal(fate)
        first.wait()
    with ThreadPoolExecutor() as pool:
        second, said = pool.submit(project.result), ""
        while not ("Waiting" in said or second.done() or project.held_steps() > 1):
            time.sleep(0.02)
            said += capsys.readouterr().err
        (project.sources / "hold").unlink()
        assert "Waiting for another kemrank" in said
        assert second.result() == RIGHT
    assert first.wait() == -(fate or 0)


def test_an_interrupted_build_stops_its_tools_and_goes_on_later(project, capsys):
    first = project.start_and_hold()
    first.terminate()
    assert first.wait(60)
    (project.sources / "held").unlink()
    time.sleep(0.2)
    assert not (project.sources / "held").exists()
    (project.sources / "hold").unlink()
    assert project.result() == RIGHT
    assert "starting again" not in capsys.readouterr().err


def test_a_build_that_died_while_configuring_starts_again(project):
    """Meson writes build.ninja before it has finished."""
    folder = project.builder.folder
    folder.with_suffix(".sizes").unlink()
    folder.with_suffix(".unfinished").touch()
    (folder / "configured.h").write_text("")
    assert project.result() == RIGHT


def test_what_a_dead_build_made_is_not_trusted(project):
    folder = project.builder.folder
    sizes = folder.with_suffix(".sizes")
    noted = json.loads(sizes.read_text())
    del noted["program"]
    sizes.write_text(json.dumps(noted))
    folder.with_suffix(".unfinished").touch()
    cut(folder / "program", 0.5)
    assert project.result() == RIGHT


def test_a_full_disk_is_named_before_any_other_error(tmp_path):
    output = "a.c:1: error: follows\nld: final link failed: No space left on device\n"
    assert "No space left" in str(tools.failure("the build", output, tmp_path / "log"))


def test_a_failure_names_the_diagnostic_and_not_the_command(tmp_path):
    output = "cc -Werror -c a.c\na.c:1:5: error: unused variable [-Werror=unused-variable]"
    assert "a.c:1:5: error: unused" in str(tools.failure("the build", output, tmp_path / "log"))


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo splitting >&2; echo 'toom: 5 bits are lost' >&2; exit 1", "toom: 5 bits are lost"),
        (f"{sys.executable} -c 'import re; re.compile(\"(\")'", r".*: missing \), .* position 0"),
        ("exit 1", r"no message from the step that makes made\.h"),
    ],
    ids=["a message", "a traceback", "silence"],
)
def test_a_failed_generator_is_quoted(project, script, cause):
    (project.sources / "make.sh").write_text(script)
    try:
        with pytest.raises(UsageError, match=rf"^the build failed: {cause} \(all of"):
            project.result()
    finally:
        (project.sources / "make.sh").write_text(PROJECT["make.sh"])


@pytest.mark.parametrize(
    "output",
    [
        "FAILED: a.S \npython error/a.py\nit is too long\nninja: build stopped.\n",
        "FAILED: [code=1] a.S a.h\npython a.py\nit is too long\nFAILED: b.S\npython b.py\nb\n",
        "starting\nit is too long\n\n",
    ],
)
def test_a_cause_needs_no_word_error(tmp_path, output):
    assert "failed: it is too long (" in str(tools.failure("the build", output, tmp_path / "log"))
