"""Builds the WebAssembly modules, and lays them out with the JavaScript that loads them."""

import hashlib
import shlex
import shutil
from collections.abc import Iterable
from pathlib import Path

from kemrank.cli.builds import toolchain
from kemrank.cli.builds.builder import Builder, _array
from kemrank.cli.setup import paths
from kemrank.cli.wasm import tools
from kemrank.reports import files
from kemrank.reports.results import Build

SOURCES = paths.SOURCES / "wasm"
WORKLOADS = "workloads.wasm"


def digest(inputs: Iterable[Path]) -> str:
    """The SHA-256 of the files' contents, in the order of their paths."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(inputs))).hexdigest()


class WasmBuilder(Builder):
    def __init__(self, cc: str | None, cflags: str) -> None:
        self.clang = tools.clang(cc)
        super().__init__(toolchain.native(shlex.join(self.clang.command), cflags))
        self.folder = self.folder.with_name(self.folder.name.replace("native", "wasm"))
        # Later files override earlier ones. The last is Builder's, with the compiler and flags.
        self._tools_file = self.folder.with_suffix(".tools.ini")
        usual = paths.SOURCES / "cross" / "wasm32-wasi.ini"
        cross_files = (usual, self._tools_file, self.folder.with_suffix(".ini"))
        self.options = ["-Dharness=disabled", *(f"--cross-file={file}" for file in cross_files)]
        self.options += self.extra

    def _configure(self, lock: int) -> None:
        archiver = f"[binaries]\nar = {_array([self.clang.archiver])}\n"
        without_node = "[properties]\nskip_sanity_check = true\n"
        files.write(self._tools_file, archiver + without_node)
        super()._configure(lock)

    def copy_modules(self, folder: Path, workloads: bool = False) -> None:
        """Builds the npm package's modules, and puts them in the folder's `modules`."""
        with self._locked() as lock:
            self._update(["wasm-modules", *([f"wasm/{WORKLOADS}"] if workloads else [])], lock)
            for module in self.folder.glob("wasm/*.wasm"):
                if workloads or module.name != WORKLOADS:
                    files.write(folder / "modules" / module.name, module.read_bytes())

    def stage(self, folder: Path) -> None:
        """Fills the folder with the package and the harness, ready to run or to serve."""
        self.copy_modules(folder, workloads=True)
        leave_out = shutil.ignore_patterns("*.ts", "*.c")
        for part in ("src", "harness"):
            shutil.copytree(SOURCES / part, folder / part, ignore=leave_out)
        shutil.copyfile(SOURCES / "package.json", folder / "package.json")

    def record_staged(self, folder: Path) -> Build:
        """Its digest covers the package's modules."""
        modules = [path for path in folder.glob("modules/*") if path.name != WORKLOADS]
        return self.record(modules[0]).model_copy(update={"binary_sha256": digest(modules)})
