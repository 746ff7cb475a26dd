"""Python packages that few commands need, so that the first run does not wait for them."""

import importlib
import importlib.util
import sys
from pathlib import Path

from kemrank.cli.setup import bootstrap, paths
from kemrank.errors import UsageError


def ensure(extra: str, module: str, purpose: str) -> None:
    """Installs an extra of pyproject.toml, but only into the environment that a clone made."""
    if importlib.util.find_spec(module):
        return
    if not (paths.IS_CLONE and Path(sys.prefix).resolve().parent == paths.cache().resolve()):
        raise UsageError(
            f"{purpose} need the Python package {module}; run `pipx inject kemrank {module}`, "
            "or install it with pip"
        )
    bootstrap.environment(bootstrap.declared(extra=extra))
    importlib.invalidate_caches()
