"""The C++ that is compiled as one unit hides no file from clang-tidy."""

import re
import subprocess

import pytest

from kemrank.cli.builds.tools import tool_environment
from kemrank.cli.setup import paths

ROOT = paths.SOURCES
UNITS = {
    "harness/timing/UnifiedSource.cpp": ("harness", {"harness/timing/main.cpp"}),
    "tests/harness/mocks/UnifiedSource.cpp": ("tests/harness", set()),
}
"""The folder whose sources each includes, and those that are compiled alone."""


@pytest.mark.parametrize("unit", UNITS)
def test_a_unit_holds_every_source(unit):
    folder, alone = UNITS[unit]
    sources = {path.relative_to(ROOT).as_posix() for path in (ROOT / folder).rglob("*.cpp")}
    assert {unit, *alone, *re.findall('#include "(.+)"', (ROOT / unit).read_text())} == sources


@pytest.mark.parametrize("unit", UNITS)
def test_the_analyser_catches_a_fault_in_an_included_source(tmp_path, unit):
    (tmp_path / unit).parent.mkdir(parents=True)
    (tmp_path / unit).write_text('#include "a.cpp" // NOLINT(bugprone-suspicious-include)\n')
    (tmp_path / unit).with_name("a.cpp").write_text("int f() { int *p = nullptr; return *p; }\n")
    command = ["clang-tidy", f"--config-file={ROOT}/.clang-tidy", tmp_path / unit, "--"]
    done = subprocess.run(command, env=tool_environment(), capture_output=True, text=True)
    assert done.returncode == 1
    assert re.search(r"a\.cpp:1:.*core\.NullDereference", done.stdout)
