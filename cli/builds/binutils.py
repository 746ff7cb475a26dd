"""Reads a built program with GNU binutils."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kemrank.cli.builds.toolchain import TRIPLET
from kemrank.cli.setup import packages, paths
from kemrank.errors import UsageError

_INTRINSIC = re.compile(r"(arm_neon|intrin)\.h:")


@dataclass(frozen=True)
class Place:
    function: str
    line: str
    """FILE:LINE, or nothing in a build without line tables."""

    def __str__(self) -> str:
        return f"{self.function} ({self.line})" if self.line else self.function


@dataclass(frozen=True)
class Binutils:
    prefix: str = ""

    @staticmethod
    def for_aarch64() -> "Binutils":
        return Binutils("" if packages.is_arm_linux() else f"{TRIPLET}-")

    def need(self) -> packages.Need:
        tools = [self.prefix + name for name in ("addr2line", "objcopy", "objdump")]
        package = f"binutils-{self.prefix}".rstrip("-")
        return packages.Need(
            package, lambda: all(map(shutil.which, tools)), {"apt-get": [package], "dnf": [package]}
        )

    def run(self, tool: str, *arguments: str | Path, given: bytes = b"") -> bytes:
        command = [self.prefix + tool, *map(str, arguments)]
        english = {**os.environ, "LC_ALL": "C"}
        done = subprocess.run(command, input=given, capture_output=True, env=english)
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().splitlines() or ["no message"]
            raise UsageError(f"{command[0]} failed: {said[-1]}")
        return done.stdout

    def places(self, program: Path, addresses: list[int]) -> list[Place]:
        """The innermost function at each address, even if it was inlined. An intrinsic counts for
        the line that uses it."""
        if not addresses:
            return []
        asked = "".join(f"{address:#x}\n" for address in addresses).encode()
        output = self.run("addr2line", "-a", "-f", "-i", "-e", program, given=asked)
        _, *nests = re.split(r"(?m)^0x\w+\n", output.decode(errors="replace"))
        return [_innermost(*pair) for pair in zip(addresses, nests, strict=True)]

    def lines(self, program: Path, addresses: list[int]) -> list[str]:
        return [place.line for place in self.places(program, addresses)]


def _innermost(address: int, nest: str) -> Place:
    lines = nest.splitlines()
    frames = [
        Place(hex(address) if function == "??" else function, _shorten(line))
        for function, line in zip(lines[::2], lines[1::2], strict=True)
    ]
    return next((each for each in frames if not _INTRINSIC.search(each.line)), frames[-1])


@cache
def _shorten(line: str) -> str:
    file, _, number = line.partition(" (discriminator")[0].rpartition(":")
    if not number.isdecimal() or file == "??":
        return ""
    generated = re.escape(str(paths.cache() / "build")) + "/[^/]+/"
    file = re.sub(f"^{generated}", "(generated) ", os.path.normpath(file))
    return f"{file.removeprefix(f'{paths.SOURCES}/')}:{number}"
