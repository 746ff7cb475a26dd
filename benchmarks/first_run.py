"""Times a command from an empty cache: first_run.py [--clone DIR] ARGUMENTS OF KEMRANK

It prints the CPU time to the first line on standard output, which for `run` is the first table, and
then the CPU and wall time of the whole. Packages must be installed already.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil


def cpu_so_far(pid: int) -> float:
    """Of a running process and all that it has started."""
    root, total = psutil.Process(pid), 0.0
    for process in [root, *root.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clone", type=Path, default=Path(__file__).resolve().parent.parent)
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        variables = {"PYTHONPATH": str(args.clone.resolve() / "python"), "KEMRANK_CACHE": folder}
        start = time.monotonic()
        with subprocess.Popen(
            [sys.executable, "-m", "kemrank", *args.arguments],
            cwd=folder,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
        ) as command:
            assert command.stdout
            command.stdout.readline()
            first = cpu_so_far(command.pid)
            command.stdout.read()
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"to the first output: {first:.0f} s of CPU")
        whole = used.ru_utime + used.ru_stime
        print(f"whole: {whole:.0f} s of CPU, {time.monotonic() - start:.0f} s of wall time")
    return command.returncode


if __name__ == "__main__":
    sys.exit(main())
