"""The watchdog alone. test_sampler.py has it at work in the harness."""

import signal
import subprocess

from kemrank.cli.setup import paths


def test_a_trap_between_rows_ends_the_process_on_a_mac_too(tmp_path):
    compile_ = ["cc", "-I.", "tests/harness/mocks/trap.c", "-o", tmp_path / "trap"]
    subprocess.run(compile_, cwd=paths.SOURCES, check=True)
    for number in (signal.SIGILL, signal.SIGTRAP, signal.SIGSEGV):
        done = subprocess.run([tmp_path / "trap", str(number.value)], cwd=tmp_path)
        assert done.returncode == -number
