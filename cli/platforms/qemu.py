"""AArch64 under QEMU. It tests bytes, and says nothing about time."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from kemrank import cores
from kemrank.cli.builds import toolchain
from kemrank.cli.builds.builder import Builder
from kemrank.cli.checks.probe import Probe
from kemrank.cli.platforms.base import Platform
from kemrank.cli.setup import packages

PROBE = "harness/kemrank-probe"
EMULATOR = ("qemu-aarch64", "-cpu", "max")


class Qemu(Platform):
    measures = False
    follows_recipes = True
    leak_method = "traces"

    @property
    def model(self) -> cores.Core:
        """The core whose features it has. The M1 has all that any back end needs."""
        return cores.load("m1")

    def needs(self) -> list[packages.Need]:
        return [packages.COMPILERS, packages.aarch64_compiler(), packages.QEMU]

    def cpu(self) -> tuple[str, Collection[str]]:
        return "aarch64", self.model.features

    @cached_property
    def builder(self) -> Builder:
        compiler = toolchain.aarch64(self.options.cc, self.options.cflags)
        return Builder(compiler, recipes=self.options.recipes)

    def local_builder(self) -> Builder | None:
        return self.builder

    def build_name(self) -> str:
        return self.builder.name

    def build(self) -> Probe:
        return Probe((*EMULATOR, str(self.builder.program(PROBE, self.parts))))

    @property
    def binary(self) -> Path:
        return Path(self.probe.command[-1])
