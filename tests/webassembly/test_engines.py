"""`check` and `run` in Node and the browsers, and what they do when an engine fails."""

import json
import os
import subprocess
import sys
import time
from threading import Event

import psutil
import pytest

from kemrank.cli.catalogue import Task
from kemrank.cli.checks.probe import Depth
from kemrank.cli.hosts.child import ChildError
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.setup import paths
from kemrank.cli.wasm import tools
from kemrank.errors import UsageError

pytestmark = pytest.mark.xdist_group("webassembly")

ENGINES = ["node", "chromium", pytest.param("firefox", marks=pytest.mark.long)]
LONG_BROWSERS = [pytest.param(name, marks=pytest.mark.long) for name in ("chromium", "firefox")]


def failures(checks):
    return {str(task): check.failures for task, check in checks.items() if not check.passed}


def encaps(*ids):
    return [Task("kem", id, "encaps") for id in ids]


@pytest.mark.parametrize("name", ENGINES)
def test_every_implementation_gives_a_known_answer_and_the_corner_cases(engine, built_sets, name):
    platform = engine(name)
    tasks = [task for task in platform.catalogue.tasks if task.kind == "kem"]
    built = {tuple(task.id.split("/")[:2]) for task in tasks}
    assert built == {(each, backend) for each in built_sets for backend in ("wasm-simd", "ref")}
    assert failures(platform.check(tasks, Depth.QUICK)) == {}


@pytest.mark.long
@pytest.mark.parametrize("name", ["node", "chromium", "firefox"])
def test_simd_gives_all_known_answers_and_its_kernels_match_ref(kemrank, name):
    done = kemrank("check", "--platform", f"wasm:{name}", "--only", "*/wasm-simd")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "implementations pass (100-case digest, corner cases)" in done.stdout
    assert "kernels and products pass (random inputs against ref)" in done.stdout


@pytest.mark.parametrize("name", ["node", *LONG_BROWSERS])
def test_a_planted_fault_fails_only_its_own_rows(engine, name, spoil_keccak):
    platform = engine(name)
    spoil_keccak(platform.folder / "modules/ml-kem.ref.wasm")
    (platform.folder / "modules/saber.ref.wasm").write_bytes(b"\0asm")
    tasks = encaps("ml-kem-512/ref/ntt", "saber/ref/ntt", "ml-kem-512/wasm-simd/ntt")
    wrong, broken, sound = platform.check(tasks, Depth.QUICK).values()
    assert "digest of the known answers is wrong" in wrong.failures[0]
    assert "cannot load" in broken.failures[0]
    assert (wrong.passed, broken.passed, sound.passed) == (False, False, True)


@pytest.mark.parametrize("name", ["node", *LONG_BROWSERS])
def test_timing_records_the_engine_and_shows_a_planted_delay(engine, name, plant):
    platform = engine(name)
    wait = "for (const t = performance.now(); set === 'kyber512' && performance.now() < t + 3; );"
    plant(platform.folder / "src/kem.js", "copyIn(pk,", f"{wait} copyIn(pk,")
    product = next(task for task in platform.catalogue.tasks if task.kind == "multiplier")
    tasks = [*encaps("ml-kem-512/wasm-simd/ntt", "kyber512/wasm-simd/ntt"), product]
    sampling = Sampling(processes=1, rounds=9)
    run = platform.start(sampling)
    platform.measure(run, tasks, sampling, lambda: None)
    assert run.state["engine"].startswith(platform.program.version())
    assert run.build.name.endswith(platform.program.version())
    fast, delayed, multiplied = (min(row.samples[0]) for row in run.rows)
    assert 1e3 < fast < 2.9e6 < delayed < 1e9
    assert multiplied > 0
    assert 2000 < run.rows[0].stack_bytes < 100_000


def test_the_commands(kemrank):
    chosen = ["--platform", "wasm:node", "--only", "ml-kem-512/wasm-simd/ntt"]
    done = kemrank("check", *chosen)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "wasm:node: 1 of 1 implementations pass (100-case digest" in done.stdout

    (kemrank.folder / "suite.toml").write_text('backends = "wasm-simd"\nseconds = 0.1')
    done = kemrank("run", "suite.toml", *chosen, "--out", "out")
    assert done.returncode == 0, done.stdout + done.stderr
    (run,) = json.loads((kemrank.folder / "out/results.json").read_text())["runs"]
    assert (run["platform"], run["unit"], run["origin"]) == ("wasm:node", "ns", "measured")
    assert [len(row["samples"]) for row in run["rows"]] == [5, 5, 5]
    assert tools.NODE.version() in (kemrank.folder / "out/report.md").read_text()


def test_options_that_cannot_apply_are_refused(node):
    with pytest.raises(UsageError, match="only the counter clock, not papi"):
        node.verify(Sampling(counter="papi"))
    with pytest.raises(UsageError, match="no --coins shake"):
        node.verify(Sampling(coins="shake"))
    with pytest.raises(UsageError, match="--cc: false cannot build for WebAssembly"):
        tools.clang("false")


def test_a_browser_that_is_missing_or_will_not_start_is_named(engine, monkeypatch, tmp_path):
    browser = tmp_path / "browser"
    monkeypatch.setenv("KEMRANK_FIREFOX", str(browser))
    with pytest.raises(UsageError, match="KEMRANK_FIREFOX: there is no program"):
        engine("firefox")
    browser.write_text("#!/bin/sh\necho no display; exit 3\n")
    browser.chmod(0o755)
    with pytest.raises(UsageError, match="lost Firefox, which exited with status 3: no display"):
        engine("firefox")


@pytest.mark.long
def test_a_browser_outlasts_a_hang_and_a_crash(engine, plant):
    platform = engine("chromium")
    hanging = "const commands = { hang() { for (;;); },"
    plant(platform.folder / "harness/commands.js", "const commands = {", hanging)
    probe, others = platform.probe, set(psutil.Process().children())
    with probe.browsers.kept_open():
        assert probe.collect(["engine"], [""], Event())[1] is None
        with pytest.raises(ChildError, match="hung"), probe.ask(["hang"], patience=0.3) as replies:
            list(replies)
        started = set(psutil.Process().children()) - others
        next(each for each in started if each.name() != "sh").kill()
        time.sleep(0.2)
        assert probe.collect(["engine"], [""], Event())[1] is None
    assert set(psutil.Process().children()) == others


def test_a_browser_does_not_outlive_a_killed_command(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text("#!/bin/sh\nsleep 60 & wait\n")
    browser.chmod(0o755)
    script = """if True:
        from kemrank.cli.wasm import headless, tools
        with headless.launch(tools.CHROMIUM, "about:blank"):
            input()
    """
    variables = {"KEMRANK_CHROMIUM": str(browser), "PYTHONPATH": str(paths.PACKAGE.parent)}
    env = {**os.environ, **variables, "TMPDIR": str(tmp_path)}
    with psutil.Popen([sys.executable, "-c", script], env=env, stdin=subprocess.PIPE) as command:
        while "sleep" not in [each.name() for each in command.children(recursive=True)]:
            assert command.poll() is None
            time.sleep(0.05)
        started = command.children(recursive=True)
        command.kill()
    _, alive = psutil.wait_procs(started, timeout=10)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def test_the_default_run_needs_none_of_these_tools():
    default = registry.create(["native", *registry.MODEL_NAMES], BuildOptions())
    engines = registry.create(["wasm:node", "wasm:chromium", "wasm:firefox"], BuildOptions())
    usual, ours = ({n.name for p in each for n in p.needs()} for each in (default, engines))
    assert ours == {"Clang with wasi-libc", "Node", "Chromium", "Firefox"}
    assert usual.isdisjoint({*ours, "npm"})
