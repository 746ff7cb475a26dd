"""Runs the C tests that Meson lists: on this machine, and for AArch64 under QEMU."""

import json
import subprocess

import pytest

from kemrank.cli.builds.tools import tool_environment
from kemrank.cli.setup import paths

FOLDERS = sorted(
    path.parent.name
    for path in paths.SOURCES.glob("tests/*/meson.build")
    if "c_tests" in path.read_text()
)


def programs(platform):
    """Each C test's name, its folder under tests/, and its Ninja target."""
    info = platform.builder.folder / "meson-info"
    targets = {
        target["id"]: target for target in json.loads((info / "intro-targets.json").read_text())
    }
    for test in json.loads((info / "intro-tests.json").read_text()):
        target = targets[test["depends"][0]]
        sources = [s for group in target["target_sources"] for s in group.get("sources", [])]
        folder = next(s for s in sources if s.startswith(str(paths.SOURCES / "tests")))
        yield test["name"], folder.split("/tests/")[-1].split("/")[0], f"tests/{target['name']}"


@pytest.mark.parametrize("folder", FOLDERS)
@pytest.mark.parametrize("name", ["native", "qemu"])
def test_c(request, name, folder):
    platform = request.getfixturevalue(name)
    listed = list(programs(platform))
    assert {owner for _, owner, _ in listed} <= set(FOLDERS)
    chosen = [(test, target) for test, owner, target in listed if owner == folder]
    assert chosen, f"tests/{folder}/meson.build lists no test"
    platform.builder.build(*(target for _, target in chosen))
    command = ["meson", "test", "--no-rebuild", "--print-errorlogs", f"--logbase={folder}"]
    done = subprocess.run(
        [*command, *(test for test, _ in chosen)],
        cwd=platform.builder.folder,
        env=tool_environment(),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
