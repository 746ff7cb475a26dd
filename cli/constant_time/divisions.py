"""Finds divisions in machine code. Their time depends on their operands, which no trace shows."""

import re
from pathlib import Path

from kemrank.cli.builds.binutils import Binutils, Place
from kemrank.cli.checks.probe import verdict
from kemrank.reports.results import Check

METHOD = "no division"

_INSTRUCTION = rb"(?:[a-z0-9]+ )?(?:[isuv]|fi?)?div\w*\s"
_LIBRARY_CALL = rb"\w+\s[^<\n]*<(?:__u?(?:div|mod|divmod)[sdt][if][34]|(?:l*|imax)div)[@>]"
_DIVISION = re.compile(rb"\n *([0-9a-f]+):\t(?:%s|%s)" % (_INSTRUCTION, _LIBRARY_CALL))


def find(binutils: Binutils, library: Path) -> tuple[list[Place], int]:
    """The places that divide, and the number of all instructions."""
    listing = binutils.run("objdump", "-d", "--section=.text", "--no-show-raw-insn", library)
    addresses = [int(found[1], 16) for found in _DIVISION.finditer(listing)]
    return list(dict.fromkeys(binutils.places(library, addresses))), listing.count(b":\t")


def check(binutils: Binutils, library: Path) -> Check:
    places, instructions = find(binutils, library)
    failures = [f"{place} divides" for place in places]
    return verdict(METHOD, instructions, failures if instructions else ["it holds no code"])
