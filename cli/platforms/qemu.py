"""AArch64 under QEMU. It tests bytes, and says nothing about time."""

from functools import cached_property
from pathlib import Path

from kemrank.cli.builds import toolchain
from kemrank.cli.builds.builder import Builder
from kemrank.cli.checks.probe import Probe
from kemrank.cli.platforms.base import Platform
from kemrank.cli.setup import packages

PROBE = "harness/kemrank-probe"
EMULATOR = ("qemu-aarch64", "-cpu", "max")


class Qemu(Platform):
    measures = False

    def needs(self) -> list[packages.Need]:
        return [packages.COMPILERS, packages.aarch64_compiler(), packages.QEMU]

    @cached_property
    def builder(self) -> Builder:
        return Builder(toolchain.aarch64(self.options.cc, self.options.cflags))

    @cached_property
    def binary(self) -> Path:
        return self.builder.program(PROBE)

    def build(self) -> Probe:
        return Probe((*EMULATOR, str(self.binary)))
