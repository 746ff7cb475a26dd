"""Writes the npm package's code again as CommonJS, for what cannot `require` an ES module."""

import shutil
from pathlib import Path

from kemrank.cli.wasm import npm
from kemrank.cli.wasm.build import SOURCES
from kemrank.reports import files

_OPTIONS = (
    "--format=cjs",
    "--supported:dynamic-import=false",  # Jest has no import().
    "--log-override:empty-import-meta=silent",  # src/files.js does without it.
)


def build(package: Path) -> None:
    """File by file, so that both entry points share one InvalidKeyError. The types come too."""
    sources, out = SOURCES / "src", package.absolute() / "cjs"
    esbuild = npm.install(SOURCES) / ".bin" / "esbuild"
    scripts = sorted(path.name for path in sources.glob("*.js"))
    npm.run("esbuild", [str(esbuild), *scripts, *_OPTIONS, f"--outdir={out}"], sources)
    for types in sources.glob("*.d.ts"):
        shutil.copyfile(types, out / types.name)
    files.write(out / "package.json", '{ "type": "commonjs" }\n')
