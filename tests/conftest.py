"""Builds that the tests share, and the closing count."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from kemrank.cli.constant_time.taint import VALGRIND
from kemrank.cli.hosts.host import Host
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.setup import packages, paths
from kemrank.cli.wasm.tools import NPM

# A background job ignores Ctrl-C, and so would the commands that the tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # The tests start the command hundreds of times.

SAMPLE = (
    *("kyber512", "kyber768-90s", "ml-kem-512", "ml-kem-1024"),
    *("lightsaber", "saber", "ntru-hps2048509", "ntru-hrss701"),
)
"""The sets of the shared builds. --long has them all, and a test checks the others' defaults."""


def pytest_configure(config):
    if sys.platform == "darwin" and "SDKROOT" not in os.environ:
        # Apple's compiler finds the system's headers by itself, but the clang-tidy wheel does not.
        sdk = Host().output("xcrun", "--show-sdk-path")
        os.environ.update({"SDKROOT": sdk} if sdk else {})
    if not hasattr(config, "workerinput"):  # Workers inherit it.
        sets = "" if config.getoption("--long") else f"-Dsets={','.join(SAMPLE)}"
        given = os.environ.get("KEMRANK_MESON_OPTIONS", "--werror")
        os.environ["KEMRANK_MESON_OPTIONS"] = f"-Dtests=true {sets} {given}"


def find_clang():
    return shutil.which("clang-19") or shutil.which("clang")


CLANG = packages.Need(
    "Clang", lambda: bool(find_clang()), {"apt-get": ["clang-19"], "dnf": ["clang"]}
)


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the tests too slow for CI")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--long"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]


@pytest.fixture
def unbuilt(monkeypatch):
    """Makes a platform with every set, and builds nothing."""
    monkeypatch.setenv("KEMRANK_MESON_OPTIONS", "--werror")
    return lambda name: registry.create([name], BuildOptions())[0]


def build_whole(platform):
    """Builds all that the platform runs, and leaves in its catalogue only kernels that exist."""
    registry.prepare([platform])
    tasks, missing = platform.prepare(platform.catalogue.tasks)
    assert not missing
    platform.catalogue = replace(platform.catalogue, tasks=tasks)
    return platform


@pytest.fixture(scope="session", name="build_whole")
def build_whole_fixture():
    return build_whole


def ready(name):
    (platform,) = registry.create([name], BuildOptions())
    if not all(need.optional or packages.obtainable(need) for need in platform.needs()):
        pytest.skip(f"this system cannot offer the platform {name}")
    return build_whole(platform)


def pytest_sessionstart(session):
    """Installs packages before the workers start, and while a prompt can still be answered."""
    if not hasattr(session.config, "workerinput"):
        platforms = registry.create(["native", "qemu"], BuildOptions())
        usable = [p for p in platforms if p.name == "native" or sys.platform == "linux"]
        packages.offer(need for platform in usable for need in platform.needs())
        others = registry.create(["wasm:node", "wasm:chromium", "rtl"], BuildOptions())
        packages.offer([NPM.need, *(need for platform in others for need in platform.needs())])
        if sys.platform == "linux":
            packages.offer([VALGRIND])  # clang-tidy needs its header too
            packages.offer([CLANG])


@pytest.fixture(scope="session")
def clang():
    if not packages.obtainable(CLANG):
        pytest.skip("needs Clang")
    packages.ensure([CLANG])
    return find_clang()


@pytest.fixture(scope="session")
def simde():
    """The need for SIMDe, which each test offers or insists on."""
    offered = {"apt-get": ["libsimde-dev"], "dnf": ["simde-devel"]}
    return packages.Need("SIMDe", Path("/usr/include/simde").is_dir, offered)


@pytest.fixture(scope="session")
def native():
    return ready("native")


@pytest.fixture(scope="session")
def qemu():
    return ready("qemu")


@pytest.fixture(scope="session")
def a72():
    return ready("model:a72")


@pytest.fixture(scope="session")
def m1():
    return ready("model:m1")


@pytest.fixture(scope="session")
def native_harness(native):
    return native.probe


@pytest.fixture(scope="session")
def cross_probe(qemu):
    return qemu.probe


def timed_rows(file):
    text = file.read_text() if file.exists() else ""
    runs = json.loads(text)["runs"] if text else []
    return [row for run in runs for row in run["rows"] if row.get("samples")]


class Command:
    """Runs `kemrank` as a user would, in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {**os.environ, "PYTHONPATH": str(paths.SOURCES / "python")}

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [sys.executable, "-m", "kemrank", *map(str, arguments)],
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    def __call__(self, *arguments):
        process = self.start(*arguments)
        out, err = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def wait_for_samples(self, process, out):
        """Waits until a started run has saved its first figures, or has ended."""
        file = self.folder / out / "results.json"
        while process.poll() is None and not timed_rows(file):
            time.sleep(0.02)

    def use_subset(self, meson_options):
        self.env["KEMRANK_MESON_OPTIONS"] = meson_options

    def use_copy(self, meson_options):
        """Switches to a private copy of the project, and returns its root."""
        root = self.folder / "a copy"
        leave_out = shutil.ignore_patterns(".*", "results", "__pycache__")
        shutil.copytree(paths.SOURCES, root, symlinks=True, ignore=leave_out)
        self.env["PYTHONPATH"] = str(root / "python")
        self.env["KEMRANK_CACHE"] = str(self.folder / "cache")
        self.use_subset(meson_options)
        return Path(root)


@pytest.fixture
def kemrank(tmp_path):
    return Command(tmp_path)


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        count = {key: len(reports) for key, reports in reporter.stats.items()}
        failed = count.get("failed", 0) + count.get("error", 0)
        reporter.write_line(f"{count.get('passed', 0)} passed, {failed} failed")
