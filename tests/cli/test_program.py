"""What surrounds a command: its pipes, names that are not UTF-8, and a copy that lost its links."""

import io
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from kemrank import links
from kemrank.cli.main import main
from kemrank.cli.setup import paths
from kemrank.reports.read import store

SUITE = 'sets = "lightsaber"\nbackends = "ref"\nmultipliers.saber = "ntt"\nseconds = 0.1'
LATIN = os.fsdecode(b"caf\xe9")
CLOSED = 128 + signal.SIGPIPE
TALKER = """
import subprocess, sys
from kemrank.cli.setup import program
from kemrank.errors import UsageError

def work():
    print("progress", file=sys.stderr)
    print("table")
    subprocess.run("echo a tool; echo its warning >&2", shell=True, check=True)
    open("finished", "w").close()
    if sys.argv[1] == "refusal":
        raise UsageError("no")
    return int(sys.argv[1])

sys.exit(program.status_of(work))
"""


@pytest.fixture
def unread():
    """A pipe whose reader has gone."""
    outlet, inlet = os.pipe()
    os.close(outlet)
    yield inlet
    os.close(inlet)


def python(kemrank, *arguments, **streams):
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **streams}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=kemrank.folder, env=kemrank.env, text=True, **streams)


@pytest.mark.parametrize(
    ("closed", "outcome", "status"),
    [
        (["stdout"], "0", CLOSED),
        (["stderr"], "0", 0),
        (["stdout", "stderr"], "1", 1),
        (["stdout", "stderr"], "refusal", 2),
    ],
)
def test_a_closed_pipe_stops_no_work_and_hides_no_verdict(kemrank, unread, closed, outcome, status):
    done = python(kemrank, "-c", TALKER, outcome, **dict.fromkeys(closed, unread))
    assert done.returncode == status, done.stderr
    assert (kemrank.folder / "finished").exists()


def test_output_that_is_lost_to_a_full_disk_is_an_error(kemrank):
    if not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    with Path("/dev/full").open("w") as full:
        done = python(kemrank, "-c", TALKER, "0", stdout=full)
    assert done.returncode == 2
    assert done.stderr.endswith("cannot write to standard output: No space left on device\n")


def test_a_run_that_nobody_reads_is_saved_whole(kemrank, native, unread):
    (kemrank.folder / "suite.toml").write_text(SUITE)
    run = ["-m", "kemrank", "run", "suite.toml", "--platform=native", "--out=out"]
    assert python(kemrank, *run, stdout=unread, stderr=unread).returncode == CLOSED
    assert store.load(kemrank.folder / "out" / "results.json").complete


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_paths_need_not_be_utf_8(kemrank, native):
    (kemrank.folder / f"{LATIN}.toml").write_text(SUITE)
    done = kemrank("run", f"{LATIN}.toml", "--platform=native", "--out", LATIN)
    assert done.returncode == 0, done.stderr
    out = kemrank.folder / LATIN
    assert store.load(out / "results.json").suite == "caf\N{REPLACEMENT CHARACTER}.toml"
    typed = out / f"{LATIN}.csv"
    typed.write_text("platform,scheme,backend,operation,unit,median\nPi,saber,a,keygen,ns,1000\n")
    for suffix in ("txt", "md", "csv", "tex", "html"):
        report = out / f"{LATIN}-report.{suffix}"
        assert main(["report", str(out), str(typed), "--out", str(report)]) == 0
        assert "lightsaber" in report.read_text(encoding="utf-8").lower()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_cache_whose_name_meson_cannot_take_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("KEMRANK_CACHE", str(tmp_path / LATIN))
    monkeypatch.setattr(sys, "stderr", said := io.StringIO())
    assert main(["check"]) == 2
    assert said.getvalue().endswith("whose name is not UTF-8\n")


def as_files(link):
    """As Python's zipfile, and git with core.symlinks=false, leave them."""
    link.write_text(f"../../{link.name}")


@pytest.mark.parametrize("unpack", [as_files, Path.mkdir, lambda link: None])
def test_a_copy_without_links_says_in_one_line_how_to_mend_it(tmp_path, unpack):
    root = tmp_path / "kemrank's main (1)"
    leave_out = shutil.ignore_patterns(*links.FOLDERS, "__pycache__")
    shutil.copytree(paths.PACKAGE, root / "python" / "kemrank", ignore=leave_out)
    for name in ("kemrank", "meson.build"):
        shutil.copy(paths.SOURCES / name, root)
    for name in links.FOLDERS:
        unpack(root / "python" / "kemrank" / name)
    done = subprocess.run([sys.executable, root / "kemrank"], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "lost its symbolic links" in line) == (2, True)

    subprocess.run(line.partition("or run: ")[2], shell=True, check=True)
    mended, right = (
        {path.name: path.readlink() for path in package.iterdir() if path.is_symlink()}
        for package in (root / "python" / "kemrank", paths.PACKAGE)
    )
    assert mended == right
