"""Builds the WebAssembly modules, and lays them out with the JavaScript that loads them."""

import hashlib
import shlex
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path

from kemrank.cli.builds import toolchain
from kemrank.cli.builds.builder import Builder, project_options
from kemrank.cli.setup import paths
from kemrank.cli.wasm import tools
from kemrank.manifest.contents import Contents
from kemrank.reports import files
from kemrank.reports.results import Build

SOURCES = paths.SOURCES / "wasm"
ARCHITECTURE = "wasm32"
WORKLOADS = "workloads.wasm"


def digest(inputs: Iterable[Path]) -> str:
    """The SHA-256 of the files' contents, in the order of their paths."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(inputs))).hexdigest()


class WasmBuilder(Builder):
    def __init__(self, cc: str | None, cflags: str) -> None:
        self.clang = tools.clang(cc)
        super().__init__(toolchain.native(shlex.join(self.clang.command), cflags))
        self.cross, self.options = "wasm32-wasi", ["-Dharness=disabled"]
        self.binaries["ar"], self.has_emulator = [self.clang.archiver], False

    def copy_modules(self, folder: Path, parts: Collection[str] | None = None) -> None:
        """Builds the npm package's modules, and puts them in the folder's `modules`. With `parts`,
        they hold only those, and the harness's module comes too."""
        workloads = parts is not None
        every = [entry.id for entry in Contents(ARCHITECTURE, project_options()).implementations]
        targets = ["wasm-modules", *([f"wasm/{WORKLOADS}"] if workloads else [])]
        with self.holding(every if parts is None else parts, *targets):
            for module in self.folder.glob("wasm/*.wasm"):
                if workloads or module.name != WORKLOADS:
                    files.write(folder / "modules" / module.name, module.read_bytes())

    def stage(self, folder: Path, parts: Collection[str]) -> None:
        """Fills the folder with the package and the harness, ready to run or to serve."""
        self.copy_modules(folder, parts)
        leave_out = shutil.ignore_patterns("*.ts", "*.c")
        for part in ("src", "harness"):
            shutil.copytree(SOURCES / part, folder / part, ignore=leave_out, dirs_exist_ok=True)
        shutil.copyfile(SOURCES / "package.json", folder / "package.json")

    def record_staged(self, folder: Path) -> Build:
        """Its digest covers the package's modules."""
        modules = [path for path in folder.glob("modules/*") if path.name != WORKLOADS]
        return self.record(modules[0]).model_copy(update={"binary_sha256": digest(modules)})
