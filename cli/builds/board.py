"""Runs on a remote board: builds the harness, and prints where that is."""

import json
import os
import sys
from typing import Any

from kemrank.cli.builds import toolchain
from kemrank.cli.builds.builder import HARNESS, Builder
from kemrank.cli.setup import packages
from kemrank.errors import UsageError


def _build(request: dict[str, Any]) -> dict[str, object]:
    os.environ["KEMRANK_MESON_OPTIONS"] = request["meson"]
    packages.ensure(packages.HARNESS)
    builder = Builder(toolchain.native(request["cc"], request["cflags"]))
    harness = builder.program(HARNESS, request["parts"])
    return {"harness": str(harness), "build": builder.record(harness).model_dump()}


if __name__ == "__main__":
    try:
        print(json.dumps(_build(json.loads(sys.argv[1]))))
    except (UsageError, OSError) as error:
        sys.exit(f"kemrank: {error}")
