"""The script that a remote board runs first, on whatever Python it has."""

import os
import sys
from pathlib import Path

REQUIREMENTS = [
    "filelock>=3.13",
    "meson>=1.3",
    "ninja>=1.11",
    "psutil>=5.9",
    "pydantic>=2.8",
    "rich>=13.7",
]
"""Those of pyproject.toml's dependencies that a build uses."""

if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).resolve().parents[3])
    os.environ["PATH"] += ":/opt/homebrew/bin:/usr/local/bin"  # as a Mac's login shell would

    from kemrank.cli.setup.bootstrap import launch

    launch("kemrank.cli.builds.board", lambda: REQUIREMENTS)
