"""The mocked harness, and machines that exist only as files and command outputs."""

import hashlib
import os
import shlex
import subprocess
import sys
from dataclasses import dataclass, field

import pytest

from kemrank.cli.builds.tools import tool_environment
from kemrank.cli.catalogue import Task
from kemrank.cli.checks.probe import Probe
from kemrank.cli.hosts.host import Host
from kemrank.cli.measure.sampling import choose_counter
from kemrank.cli.setup import paths
from kemrank.reports.results import Build, Check, Counter, Row, Run

TARGET = "tests/harness/mocked-harness"


@pytest.fixture(scope="session")
def mocked_program(native):
    native.builder.build(TARGET)
    return native.builder.folder / TARGET


class Mocked:
    """Makes probes of the mocked harness. mocks/ lists the settings."""

    def __init__(self, program, folder):
        self.program, self.root, self.log_file = program, folder / "root", folder / "log"

    def __call__(self, **settings):
        settings = {"system": "apple", "root": self.root, "log": self.log_file, **settings}
        if settings["system"] == "linux" and sys.platform != "linux":
            pytest.skip("perf_event_open can be mocked only on Linux")
        variables = [f"MOCK_{name.upper()}={value}" for name, value in settings.items()]
        return Probe(("env", *variables, str(self.program)))

    def write(self, files):
        for name, text in files.items():
            path = self.root / name.lstrip("/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{text}\n")

    @property
    def log(self):
        return self.log_file.read_text().splitlines()


@pytest.fixture
def mocked(mocked_program, tmp_path):
    return Mocked(mocked_program, tmp_path)


@pytest.fixture(scope="session")
def papi_version(native):
    """Skips the test if the harness has no PAPI."""
    version = Host().output("pkg-config", "--modversion", "papi")
    if sys.platform != "linux" or not version:
        pytest.skip("PAPI is not installed")
    return tuple(map(int, version.split(".")[:2]))


@pytest.fixture
def new_run():
    """Makes a run of rows that have passed their check, on a harness's counter or a made-up one."""

    def make(names, harness=None, sampling=None):
        counter, unit = Counter(name="perf"), "cycles"
        if harness:
            counter, unit = choose_counter(harness, sampling)
        tasks = [Task(*name.split(":")) for name in names]
        passed = Check(passed=True, method="none", cases=0)
        return Run(
            platform="native",
            machine="mock",
            build=Build(name="", compiler="", flags="", binary_sha256=""),
            unit=unit,
            origin="measured",
            counter=counter,
            rows=[Row(kind=t.kind, id=t.id, operation=t.operation, check=passed) for t in tasks],
        )

    return make


@dataclass(frozen=True)
class FakeHost(Host):
    """Keys are paths and command lines."""

    facts: dict = field(default_factory=dict)

    def command(self, argv):
        raise AssertionError(f"{argv} would have run")

    def read(self, path):
        return self.facts.get(path)

    def output(self, *argv):
        return self.facts.get(" ".join(argv))


@pytest.fixture
def fake_host():
    return FakeHost


@pytest.fixture(scope="session")
def cross_build():
    """Builds Ninja targets of the harness with a cross file's text, and gives the build folder."""

    def build(name, text, options, targets):
        options = [*options, "-Dharness=enabled", *shlex.split(os.environ["KEMRANK_MESON_OPTIONS"])]
        digest = hashlib.sha256(repr((text, options, paths.SOURCES)).encode()).hexdigest()[:12]
        folder = paths.cache() / "build" / f"{name}-{digest}"
        cross_file = folder.with_suffix(".ini")
        commands = [["ninja", "-C", folder, *targets]]
        if not (folder / "build.ninja").exists():
            folder.parent.mkdir(exist_ok=True)
            cross_file.write_text(text)
            setup = ["meson", "setup", *options, f"--cross-file={cross_file}"]
            commands.insert(0, [*setup, folder, paths.SOURCES])
        for command in commands:
            done = subprocess.run(
                command, cwd=folder.parent, env=tool_environment(), capture_output=True, text=True
            )
            assert done.returncode == 0, done.stdout[-6000:] + done.stderr
        return folder

    return build
