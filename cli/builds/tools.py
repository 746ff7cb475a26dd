"""Runs build tools, and reports their failures in one line."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import psutil

from kemrank.errors import UsageError

# Meson would add these to the build without the results recording them.
HIDDEN_FLAGS = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS")
JOB_BYTES = 300 << 20
"""The most memory that one compiler or generator takes, with some to spare."""
_NO_ROOM = re.compile("^.*(No space left on device|quota exceeded).*", re.MULTILINE)
_ERROR = re.compile(r"(?<!-W)error\b|undefined reference|multiple definition", re.IGNORECASE)
# Ninja prints a failed step's targets, then its command, then its output.
_FAILED_STEP = re.compile(
    r"^FAILED: (\[code=\d+\] )?(?P<target>\S+).*\n.*\n(?P<said>(?:(?!FAILED: |ninja: ).*\n)*)",
    re.MULTILINE,
)
# What Meson adds to the output of a step that it captures.
_WRAPPING = re.compile(r"^(while executing \[.*|--- std(out|err) ---)$", re.MULTILINE)


def job_count() -> int:
    """As many as there are cores for, and as fit the free memory: two on a Pi with 1 GB."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, int(psutil.virtual_memory().available) // JOB_BYTES))


def tool_environment() -> dict[str, str]:
    """Meson and Ninja are installed beside this Python."""
    variables = {name: value for name, value in os.environ.items() if name not in HIDDEN_FLAGS}
    path = os.pathsep.join([str(Path(sys.executable).parent), variables.get("PATH", os.defpath)])
    jobs = {"CARGO_BUILD_JOBS": str(job_count())}
    return {**jobs, **variables, "PATH": path, "NINJA_STATUS": "[%f/%t] "}


def _cause(output: str) -> str:
    """The line that says most. A compiler's is its first error, and a script's is its last line."""
    if full := _NO_ROOM.search(output):
        return full[0].strip()
    silence = "no message"
    if step := _FAILED_STEP.search(output):
        output, silence = step["said"], f"no message from the step that makes {step['target']}"
    lines = [line.strip() for line in _WRAPPING.sub("", output).splitlines() if line.strip()]
    errors = [] if "Traceback (most recent call last):" in lines else filter(_ERROR.search, lines)
    return next(iter(errors), lines[-1] if lines else silence)


def failure(step: str, output: str, log: Path) -> UsageError:
    try:
        log.write_text(output, errors="replace")
    except OSError as error:
        return UsageError(f"{step} failed, and so did writing {log}: {error.strerror}")
    return UsageError(f"{step} failed: {_cause(output)} (all of the output is in {log})")


def run_step(
    step: str, command: Sequence[str], folder: Path, log: Path, env: Mapping[str, str] | None = None
) -> None:
    """Runs a tool in the folder, and raises its `failure` if it fails."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise failure(step, done.stdout, log)


@contextmanager
def running(command: Sequence[str], lock: int) -> Iterator[subprocess.Popen[str]]:
    """A build tool, which has ended on leaving the context. Ninja deletes what it had begun."""
    with subprocess.Popen(
        command,
        env=tool_environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        pass_fds=[lock],
    ) as tool:
        try:
            yield tool
        except BaseException:
            tool.terminate()
            tool.communicate()
            raise
