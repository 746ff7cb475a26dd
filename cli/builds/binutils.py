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
        """The innermost function at each address, even if it was inlined."""
        if not addresses:
            return []
        asked = "".join(f"{address:#x}\n" for address in addresses).encode()
        output = self.run("addr2line", "-f", "-e", program, given=asked)
        lines = output.decode(errors="replace").splitlines()
        return [
            Place(hex(address) if function == "??" else function, _shorten(line))
            for address, function, line in zip(addresses, lines[::2], lines[1::2], strict=True)
        ]

    def lines(self, program: Path, addresses: list[int]) -> list[str]:
        """The source line of each address. An intrinsic counts for the line that uses it."""
        asked = "".join(f"{address:#x}\n" for address in addresses).encode()
        output = self.run("addr2line", "-a", "-i", "-e", program, given=asked)
        _, *nests = re.split(r"(?m)^0x\w+\n", output.decode(errors="replace"))
        frames = (map(_shorten, nest.splitlines()) for nest in nests)
        return [next((line for line in each if "arm_neon.h:" not in line), "") for each in frames]


@cache
def _shorten(line: str) -> str:
    file, _, number = line.partition(" (discriminator")[0].rpartition(":")
    if not number.isdecimal() or file == "??":
        return ""
    generated = re.escape(str(paths.cache() / "build")) + "/[^/]+/"
    file = re.sub(f"^{generated}", "(generated) ", os.path.normpath(file))
    return f"{file.removeprefix(f'{paths.SOURCES}/')}:{number}"
