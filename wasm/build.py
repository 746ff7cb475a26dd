#!/usr/bin/env python3
"""Builds the npm package's modules or the static page, after installing whatever that lacks."""

import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent / "python")

from kemrank.cli.setup.bootstrap import launch  # noqa: E402

launch("kemrank.cli.publish")
