"""Installs what a lock file pins, in the cache."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from kemrank.cli import ui
from kemrank.cli.builds.tools import run_step
from kemrank.cli.setup import packages, paths
from kemrank.cli.wasm import tools
from kemrank.cli.wasm.build import digest


def run(step: str, command: Sequence[str], folder: Path) -> None:
    """Runs a tool, which finds our Node on its PATH."""
    path = os.environ.get("PATH", os.defpath)
    if shutil.which("node") != tools.NODE.path:
        path = os.pathsep.join([str(Path(tools.NODE.path).parent), path])
    run_step(step, command, folder, paths.cache() / "npm.log", {**os.environ, "PATH": path})


def install(project: Path) -> Path:
    """The project's node_modules. No package's install script is run."""
    packages.ensure([tools.NODE.need, tools.NPM.need])
    files = [project / "package.json", project / "package-lock.json"]
    folder = paths.cache() / "npm" / f"{project.name}-{digest(files)[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "installed").exists():
            for file in files:
                shutil.copyfile(file, folder / file.name)
            with ui.progress("Installing npm packages", 1):
                options = ["--ignore-scripts", "--no-audit", "--no-fund", "--include=dev"]
                options.append("--no-dry-run")  # `npm pack --dry-run` passes its options on to us.
                run("npm ci", [tools.NPM.path, "ci", *options], folder)
            (folder / "installed").touch()
    return folder / "node_modules"
