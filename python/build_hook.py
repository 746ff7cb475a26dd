"""Fills the wheel or sdist: the Python folders and the C sources, under the one import name."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

sys.path.insert(0, str(Path(__file__).parent))

from kemrank.cli.builds import revision
from kemrank.cli.setup import paths


class Hook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        self.scratch = TemporaryDirectory()
        stamp = Path(self.scratch.name, revision.STAMP)
        stamp.write_text(revision.commit())
        package = "python/kemrank" if self.target_name == "sdist" else "kemrank"
        for name, path in {**paths.package_files(), stamp.name: stamp}.items():
            build_data["force_include"][str(path)] = f"{package}/{name}"
