"""Set-up, against stand-ins for the package managers. Nothing here installs anything."""

import ast
import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest

from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.setup import bootstrap, packages, paths
from kemrank.errors import UnavailableError


class System:
    """A PATH that holds only stand-ins. Each logs its call; an install makes a marker file."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch = folder, monkeypatch
        monkeypatch.setenv("PATH", str(folder))
        monkeypatch.setenv("KEMRANK_CACHE", str(folder / "cache"))
        (folder / "env").symlink_to("/usr/bin/env")
        (folder / "log").touch()
        self.become("Linux", "x86_64", root=True)

    def become(self, system, machine, root):
        self.monkeypatch.setattr(platform, "system", lambda: system)
        self.monkeypatch.setattr(platform, "machine", lambda: machine)
        self.monkeypatch.setattr(os, "geteuid", lambda: 0 if root else 1000)

    def add(self, name, body):
        (self.folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.folder / name).chmod(0o755)

    def add_manager(self, name):
        self.add(
            name,
            f'cd "{self.folder}"; echo {name} "$@" >>log\n'
            'for word; do case $word in -*|absent) ;; *) : >"has-$word";; esac; done',
        )

    def need(self, package, optional=False):
        marker = self.folder / f"has-{package}"
        table = {tool: [package] for tool in ("apt-get", "dnf", "brew")}
        return packages.Need(package.title(), marker.exists, table, optional)

    def calls(self):
        return (self.folder / "log").read_text().splitlines()


@pytest.fixture
def system(tmp_path, monkeypatch):
    return System(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    ("name", "tool", "root", "last_call"),
    [
        ("Linux", "apt-get", True, "install -qq -y --no-install-recommends one two"),
        ("Linux", "dnf", True, "dnf install -y one two"),
        ("Darwin", "brew", False, "brew install one two"),
    ],
)
def test_installs_what_is_missing_once(system, name, tool, root, last_call):
    system.become(name, "x86_64", root)
    system.add_manager(tool)
    needs = [system.need("one"), system.need("two")]
    packages.ensure(needs)
    calls = system.calls()
    assert calls[-1].startswith(tool)
    assert calls[-1].endswith(last_call)
    packages.ensure(needs)
    assert system.calls() == calls


def test_uses_sudo_where_it_needs_no_password(system):
    system.become("Linux", "aarch64", root=False)
    system.add_manager("apt-get")
    system.add("sudo", '[ "$1" = -n ] || exec "$@"')
    packages.ensure([system.need("one")])
    assert system.calls()[-1].endswith(" one")


def test_prints_the_command_without_the_right_or_a_terminal(system):
    system.become("Linux", "x86_64", root=False)
    system.add_manager("apt-get")
    system.add("sudo", "exit 1")
    with pytest.raises(UnavailableError, match=r"missing One; run: sudo apt-get update.* one$"):
        packages.ensure([system.need("one")])
    assert not system.calls()


@pytest.mark.parametrize(("answer", "installs"), [("y\n", True), ("\n", False)])
def test_asks_on_a_terminal(system, monkeypatch, answer, installs):
    system.become("Linux", "x86_64", root=False)
    system.add_manager("apt-get")
    system.add("sudo", '[ "$1" = -n ] && exit 1; exec "$@"')
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer.encode())
    with (
        os.fdopen(terminal) as stdin,
        os.fdopen(os.dup(terminal), "w") as stderr,
        monkeypatch.context() as m,
    ):
        m.setattr(sys, "stdin", stdin)
        m.setattr(sys, "stderr", stderr)
        packages.offer([system.need("one")])
        print(".", file=stderr, flush=True)
        shown = b""
        while not shown.endswith(b".\r\n"):  # A terminal passes its output on in pieces.
            shown += os.read(keyboard, 4096)
        assert b"[y/N]" in shown
    os.close(keyboard)
    assert system.need("one").present() == installs


def test_an_optional_package_that_does_not_exist_is_tried_once(system, capsys):
    system.add_manager("apt-get")
    needs = [system.need("one"), system.need("absent", optional=True)]
    packages.ensure(needs)
    assert "going on without Absent" in capsys.readouterr().err
    calls = system.calls()
    packages.ensure(needs)
    assert system.calls() == calls


@pytest.mark.parametrize(
    ("name", "machine", "tool", "wanted", "cross"),
    [
        ("Linux", "x86_64", "apt-get", "libbenchmark-dev", True),
        ("Linux", "aarch64", "apt-get", "libbenchmark-dev", False),
        ("Linux", "armv7l", "apt-get", "libbenchmark-dev", False),
        ("Darwin", "arm64", "brew", "google-benchmark", False),
        ("Darwin", "x86_64", "brew", "google-benchmark", False),
    ],
)
def test_a_pi_or_a_mac_never_gets_a_cross_compiler(system, name, machine, tool, wanted, cross):
    system.become(name, machine, root=tool != "brew")
    system.add_manager(tool)
    every = registry.create(list(registry.PLATFORMS), BuildOptions())
    packages.offer(need for each in every for need in each.needs())
    installed = " ".join(system.calls())
    assert wanted in installed
    assert ("gcc-aarch64-linux-gnu" in installed) == cross


def add_tools(system, compilers):
    """Compilers and pkg-config that work only once their packages are installed."""

    def has(package):
        return f'[ -e "{system.folder}/has-{package}" ]'

    for name, package in zip(("cc", "c++"), compilers, strict=True):
        other = "read -r line; case $line in *benchmark*|*papi*) exit 1;; esac"
        system.add(name, f"{other}; {has(package)}")
    benchmark = f"{has('libbenchmark-dev')} || {has('google-benchmark')}"
    exists = f"case $2 in benchmark) {benchmark};; *) {has('lib$2-dev')};; esac"
    system.add("spare-pkg-config", exists)
    for manager in {"apt-get", "brew"}.intersection(path.name for path in system.folder.iterdir()):
        with (system.folder / manager).open("a") as script:
            script.write('case " $* " in *" pkg"*) /bin/cp spare-pkg-config pkg-config;; esac\n')


def test_a_new_pi_gets_all_that_the_harness_needs_and_waits_for_apt(system):
    system.become("Linux", "aarch64", root=False)
    system.add_manager("apt-get")
    system.add("sudo", '[ "$1" = -n ] || exec "$@"')
    add_tools(system, ["gcc", "g++"])
    assert not any(need.present() for need in packages.HARNESS)
    packages.ensure(packages.HARNESS)
    assert all(need.present() for need in packages.HARNESS)
    install = "apt-get -oDPkg::Lock::Timeout=300 install -qq -y --no-install-recommends"
    assert system.calls() == [
        "apt-get update -qq",
        f"{install} gcc g++ libc6-dev pkg-config libbenchmark-dev",
        "apt-get update -qq",
        f"{install} libpapi-dev",
    ]


@pytest.fixture
def mac(system):
    system.become("Darwin", "arm64", root=False)
    system.add_manager("brew")
    add_tools(system, ["xcode", "xcode"])
    (system.folder / "has-xcode").touch()
    return system


def test_a_new_mac_gets_all_but_papi(mac, capsys):
    packages.ensure(packages.HARNESS)
    assert mac.calls() == ["brew install pkgconf google-benchmark"]
    assert "PAPI" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("lacking", "advice"), [("has-xcode", "xcode-select --install"), ("brew", "install Homebrew")]
)
def test_a_mac_is_told_what_only_its_owner_can_install(mac, lacking, advice):
    (mac.folder / lacking).unlink()
    with pytest.raises(UnavailableError, match=advice):
        packages.ensure(packages.HARNESS)


def test_homebrew_is_never_run_as_root(mac):
    mac.become("Darwin", "arm64", root=True)
    with pytest.raises(UnavailableError, match="run without sudo: brew install pkgconf"):
        packages.ensure(packages.HARNESS)
    assert not mac.calls()


def test_a_failed_install_ends_with_its_command(mac):
    mac.add("brew", "exit 1")
    with pytest.raises(UnavailableError, match=r"run: brew install pkgconf google-benchmark$"):
        packages.ensure(packages.HARNESS)


def test_the_python_of_macos_gives_way_to_homebrews(mac, monkeypatch):
    mac.add("brew", f'[ "$2" = python@3.12 ] && /bin/cp "$0" "{mac.folder}/python3.12"')
    with monkeypatch.context() as m, pytest.raises(SystemExit) as caught:
        m.setattr(sys, "version_info", (3, 9, 6))
        m.setattr(sys, "argv", ["./kemrank", "run", "my suite.toml"])
        m.setattr(os, "execv", lambda _, argv: sys.exit(argv))
        bootstrap.launch("kemrank", lambda: pytest.fail("it went on in the old Python"))
    assert caught.value.code == [f"{mac.folder}/python3.12", "./kemrank", "run", "my suite.toml"]


def test_bootstrap_needs_only_the_standard_library_and_the_grammar_of_python_3_9():
    code = (
        "import sys; sys.path.insert(0, sys.argv[1]); import kemrank.cli.setup.bootstrap; "
        "print(*(m.__file__ for n, m in sys.modules.items() if 'kemrank' in n), sep='\\n')"
    )
    command = [sys.executable, "-IS", "-c", code, paths.SOURCES / "python"]
    loaded = subprocess.check_output(command, text=True).splitlines()
    assert len(loaded) > 3
    for file in [*map(Path, loaded), paths.SOURCES / "kemrank", paths.SOURCES / "run-tests"]:
        ast.parse(file.read_text(), file, feature_version=(3, 9))
