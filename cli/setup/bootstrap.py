"""Makes the Python environment of a clone, and starts a module or script in it.

This file and those it imports use only the standard library, and load on Python 3.9, which is what
macOS ships.
"""

from __future__ import annotations

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from kemrank.cli.setup import packages, paths, program
from kemrank.errors import UsageError

OLDEST_PYTHON = (3, 11)


def _restart_in_newer_python() -> NoReturn:
    def find() -> str | None:
        names = (f"python3.{minor}" for minor in range(20, OLDEST_PYTHON[1] - 1, -1))
        return next(filter(None, map(shutil.which, names)), None)

    newer = packages.Need(
        "Python 3.11 or later",
        lambda: find() is not None,
        {"dnf": ["python3.12"], "brew": ["python@3.12"]},
    )
    packages.ensure([newer])
    python = str(find())
    os.execv(python, [python, *sys.argv])


def declared(group: str | None = None, extra: str | None = None) -> list[str]:
    """The dependencies in pyproject.toml, with those of a group or an extra."""
    import tomllib

    project = tomllib.loads((paths.SOURCES / "pyproject.toml").read_text(encoding="utf-8"))
    grouped = project["dependency-groups"][group] if group else []
    optional = project["project"]["optional-dependencies"][extra] if extra else []
    return [*project["project"]["dependencies"], *grouped, *optional]


def _run(what: str, *command: str | Path) -> None:
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        raise UsageError(f"could not {what}; the messages above give the cause")


def environment(wanted: list[str]) -> Path:
    """The Python of an environment that holds these requirements."""
    folder = paths.cache() / "python{}.{}".format(*sys.version_info)
    python, record = folder / "bin" / "python", folder / "installed.txt"
    with (paths.cache() / "python.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # The record is written last, and names the folder because an environment cannot move.
        installed = record.read_text().splitlines() if record.exists() and python.exists() else []
        if str(folder) not in installed:
            packages.ensure([packages.VENV])
            _run("make a Python environment", sys.executable, "-m", "venv", "--clear", folder)
            installed = [str(folder)]
        if missing := [line for line in wanted if line not in installed]:
            print("Installing Python packages ...", file=sys.stderr)
            pip = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")
            _run("install the Python packages", python, *pip, *wanted)
            record.write_text("\n".join(installed + missing))
    return python


def launch(module: str, requirements: Callable[[], list[str]] = declared) -> NoReturn:
    def become_module() -> NoReturn:
        if sys.version_info < OLDEST_PYTHON:
            _restart_in_newer_python()
        python = str(environment(requirements()))
        variables = {**os.environ, "PYTHONPATH": str(paths.PACKAGE.parent)}
        start = [module] if module.endswith(".py") else ["-m", module]
        os.execve(python, [python, "-P", *start, *sys.argv[1:]], variables)

    sys.exit(program.status_of(become_module))
