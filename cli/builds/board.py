"""Runs on a remote board: builds the harness, and writes down where that is.

The reply is a file, since the output may be the user's terminal.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

from kemrank.cli.builds import toolchain
from kemrank.cli.builds.builder import HARNESS, Builder
from kemrank.cli.setup import packages, program
from kemrank.reports import files


def _build(request: dict[str, Any]) -> dict[str, object]:
    os.environ["KEMRANK_MESON_OPTIONS"] = request["meson"]
    packages.ensure(packages.HARNESS)
    builder = Builder(
        toolchain.native(request["cc"], request["cflags"]), recipes=request["recipes"]
    )
    harness = builder.program(HARNESS, request["parts"])
    return {"harness": str(harness), "build": builder.record(harness).model_dump()}


def main() -> int:
    request = json.loads(sys.argv[1])
    files.write(Path(request["reply"]), json.dumps(_build(request)))
    return 0


if __name__ == "__main__":
    sys.exit(program.status_of(main))
