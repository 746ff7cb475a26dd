"""What may befall a run. Each ends with a clear message or recovers, and loses no finished row."""

import errno
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import synthetic

import kemrank as api
from kemrank.cli.catalogue import Task
from kemrank.cli.hosts import child
from kemrank.cli.measure.outdir import FILES, OutputFolder
from kemrank.cli.measure.row_cache import RowCache
from kemrank.errors import UsageError
from kemrank.reports.read import store

SUITE = 'sets = "lightsaber"\nbackends = "ref"\nmultipliers.saber = "ntt"\nseconds = {}'
TINY = "-Dsets=lightsaber -Dbackends=ref -Dmultipliers=ntt"
RUN = ("run", "suite.toml", "--platform", "native")


def start_timing(kemrank):
    (kemrank.folder / "suite.toml").write_text(SUITE.format(1000))
    process = kemrank.start(*RUN, "--out", "out")
    kemrank.wait_for_samples(process, "out")
    return process


def figures(folder):
    return len(api.load(folder).dropna(subset="median"))


def harnesses(process):
    with suppress(psutil.NoSuchProcess):
        children = psutil.Process(process.pid).children()
        return [each for each in children if each.cmdline()[1:2] == ["time"]]
    return []


def test_a_killed_harness_ends_the_run_and_keeps_its_rows(kemrank, native):
    process = start_timing(kemrank)
    while process.poll() is None:
        for harness in harnesses(process):
            with suppress(psutil.NoSuchProcess):
                harness.kill()
        time.sleep(0.02)
    _, errors = process.communicate()
    assert process.returncode == 2, errors
    assert errors.splitlines()[-2:] == [
        "The rows that finished are in out/results.json",
        "kemrank: the harness was killed by SIGKILL",
    ]
    assert figures(kemrank.folder / "out") == 3
    assert "Incomplete" in (kemrank.folder / "out" / "report.md").read_text()


def test_a_killed_command_leaves_results_that_open_and_no_harness(kemrank, native):
    process = start_timing(kemrank)
    while not (orphans := harnesses(process)):
        assert process.poll() is None
    process.kill()
    process.communicate()
    assert figures(kemrank.folder / "out") == 3
    assert not store.load(kemrank.folder / "out" / "results.json").complete
    deadline = time.monotonic() + 60
    with suppress(psutil.NoSuchProcess):
        while orphans[0].status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)


class Disk:
    """Folders that can be made full. A write there stops half-way, as it would on a real disk."""

    def __init__(self, monkeypatch):
        self.full, real = [], Path.open

        def open_(path, mode="r", *more, **options):
            file = real(path, mode, *more, **options)
            if "r" in mode or not any(map(path.is_relative_to, self.full)):
                return file
            with file:
                file.write(b'{"form')
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(Path, "open", open_)


@pytest.fixture
def disk(monkeypatch, tmp_path):
    (tmp_path / "tmp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "tmp"))
    monkeypatch.setenv("KEMRANK_CACHE", str(tmp_path / "cache"))
    return Disk(monkeypatch)


def a_run(name):
    return synthetic.run([synthetic.row(f"{name}/neon/ntt", 1000)])


def output_folder(path):
    return OutputFolder(path, "quick", synthetic.results().sets)


def test_a_disk_that_is_full_from_the_start_leaves_the_folder_free(disk, tmp_path):
    disk.full = [tmp_path]
    with pytest.raises(UsageError, match=r"results\.json: No space left on device"):
        output_folder(tmp_path / "out")
    OutputFolder.verify(tmp_path / "out")


@pytest.mark.parametrize(
    ("full", "refuge"), [(["out"], "tmp"), (["out", "tmp"], "cache"), (["."], None)]
)
def test_rows_that_do_not_fit_go_to_another_disk(disk, tmp_path, full, refuge):
    with pytest.raises(UsageError) as caught, output_folder(tmp_path / "out") as folder:
        folder.results.runs.append(a_run("saber"))
        folder.save()
        disk.full = [tmp_path / name for name in full]
        folder.results.runs.append(a_run("kyber768"))
        folder.save()
    assert "No space left on device" in str(caught.value)
    assert [path.name for path in folder.path.iterdir()] == ["results.json"]
    assert figures(folder.path) == 1
    if refuge:
        (rescued,) = (tmp_path / refuge).iterdir()
        assert (figures(rescued), str(rescued) in str(caught.value)) == (2, True)
    else:
        assert "still holds the rows that were saved before" in str(caught.value)


def test_a_full_temporary_folder_is_named(monkeypatch):
    if not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    monkeypatch.setattr("tempfile.TemporaryFile", lambda: Path("/dev/full").open("wb"))  # noqa: SIM115
    with pytest.raises(UsageError, match=r"cannot write to .*: No space left on device"):
        next(child.replies(["cat"], ["{}"], 60))


def test_of_two_runs_that_race_for_a_folder_one_is_refused(tmp_path, monkeypatch):
    first = output_folder(tmp_path / "out")
    monkeypatch.setattr(OutputFolder, "verify", staticmethod(lambda path: None))
    with pytest.raises(UsageError, match="another run has just taken"):
        output_folder(tmp_path / "out")
    assert store.load(first.file) == first.results


def test_cached_figures_that_were_cut_anywhere_are_whole_or_absent(disk):
    rows = [synthetic.row(f"{name}/neon/ntt", 123456) for name in ("saber", "kyber768")]
    first, second = (Task(row.kind, row.id, row.operation) for row in rows)
    cache = RowCache("settings", [])
    cache.put(first, rows[0])
    whole = cache.path.read_bytes()
    for length in range(len(whole) + 1):
        cache.path.write_bytes(whole[:length])
        RowCache("settings", []).put(second, rows[1])
        read = RowCache("settings", [])
        assert read.get(first) == (rows[0] if length == len(whole) else None)
        assert read.get(second) == rows[1]


def test_a_full_cache_costs_no_modelled_row(disk, tmp_path):
    row, cache = synthetic.row("saber/neon/ntt", 1000), RowCache("settings", [])
    disk.full = [tmp_path]
    cache.put(task := Task(row.kind, row.id, row.operation), row)
    assert (cache.get(task), RowCache("settings", []).get(task)) == (row, None)


def on_a_small_disk(kemrank, kibibytes, script):
    """Runs a shell script while the folder `disk` is a real file system that only it sees."""
    (kemrank.folder / "disk").mkdir()
    (kemrank.folder / "suite.toml").write_text(SUITE.format(0.1))
    mount = f"mount -t tmpfs -o size={kibibytes}k none disk"
    options = {"cwd": kemrank.folder, "env": kemrank.env, "capture_output": True, "text": True}
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if not shutil.which("unshare") or subprocess.run([*private, mount], **options).returncode:
        pytest.skip("this system lets no user mount a private file system")
    command = 'kemrank() { "$0" -m kemrank "$@"; }'
    return subprocess.run([*private, f"{mount}; {command}; {script}", sys.executable], **options)


def test_reports_that_do_not_fit_on_a_real_disk_leave_the_results(kemrank, native):
    done = on_a_small_disk(kemrank, 256, f"kemrank {' '.join(RUN)} --out disk; cp -r disk copy")
    last = done.stderr.splitlines()[-1]
    assert "report.html: No space left on device" in last
    assert "`kemrank report disk/results.json`" in last
    assert {path.name for path in (kemrank.folder / "copy").iterdir()} < set(FILES)
    assert figures(kemrank.folder / "copy") == 3


@pytest.mark.long
@pytest.mark.parametrize("kibibytes", [64, 1000])
def test_a_build_that_fills_a_real_disk_says_so_and_recovers(kemrank, native, kibibytes):
    kemrank.use_subset(TINY)
    kemrank.env["KEMRANK_CACHE"] = "disk"
    script = "kemrank check 2>full; echo $? >>full; mount -o remount,size=64m none disk"
    done = on_a_small_disk(kemrank, kibibytes, f"{script}; kemrank check")
    *_, message, status = (kemrank.folder / "full").read_text().splitlines()
    assert (status, "No space left on device" in message) == ("2", True), message
    assert done.stdout.endswith(" passed, 0 failed\n"), done.stderr


@pytest.mark.long
def test_two_runs_share_a_new_cache_and_every_path_has_spaces(kemrank, native, a72):
    clone = kemrank.use_copy(TINY.replace("=ref", "=ref,neon"))
    assert " " in clone.name
    kemrank.env["KEMRANK_CACHE"] = str(kemrank.folder / "Zoë's cache (2)")
    (kemrank.folder / "my suite.toml").write_text("seconds = 0.1")
    outs = ["first $out", 'second "out"']
    platforms = ["--platform", "native", "--platform", "model:a72"]
    runs = [kemrank.start("run", "my suite.toml", *platforms, "--out", out) for out in outs]
    errors = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0], errors
    assert "".join(errors).count("Configuring") == 2
    first, second = (
        json.loads((kemrank.folder / out / "results.json").read_text())["runs"] for out in outs
    )
    assert [run["build"] for run in first] == [run["build"] for run in second]
    assert first[1]["rows"] == second[1]["rows"] != []
    assert all(row["shares"]["hashing"] for row in first[1]["rows"])
