"""Builds the npm package's modules or the static page. wasm/build.py starts this."""

import argparse
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from kemrank.cli import ui
from kemrank.cli.jobs import options
from kemrank.cli.main import Parser
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.platforms.wasm import Wasm
from kemrank.cli.publish import commonjs, page
from kemrank.cli.setup import packages, paths
from kemrank.cli.wasm import tools
from kemrank.cli.wasm.build import SOURCES, WasmBuilder
from kemrank.cli.wasm.server import serve
from kemrank.errors import UsageError


def _package(args: argparse.Namespace) -> None:
    """Put the modules and CommonJS into the package's folder. `npm pack` does this by itself."""
    if not (args.folder / "package.json").is_file():
        raise UsageError(f"{args.folder} has no package.json")
    packages.ensure([] if args.cc else [tools.CLANG])
    builder = WasmBuilder(args.cc, args.cflags)
    if any(option.startswith("-D") for option in builder.extra):
        ui.warn("KEMRANK_MESON_OPTIONS may leave implementations out of the package")
    builder.copy_modules(args.folder)
    commonjs.build(args.folder)
    shutil.copyfile(paths.SOURCES / "LICENSE", args.folder / "LICENSE")


def _build_page(args: argparse.Namespace, out: Path) -> None:
    node = Wasm("wasm:node", BuildOptions(args.cc, args.cflags))
    packages.ensure(node.needs())
    page.build(node, out)


def _page(args: argparse.Namespace) -> None:
    """Write the static page into a new or empty folder."""
    if args.out.exists() and (not args.out.is_dir() or any(args.out.iterdir())):
        raise UsageError(f"{args.out} is not an empty folder; choose a new one")
    _build_page(args, args.out)
    print(f"Page: {args.out / 'index.html'} (it needs a web server)")


def _serve(args: argparse.Namespace) -> None:
    """Build the static page, and serve it to this machine's browsers until Ctrl-C."""
    with TemporaryDirectory() as folder:
        _build_page(args, Path(folder))
        with serve(Path(folder)) as address, suppress(KeyboardInterrupt):
            print(f"Open {address}", flush=True)
            signal.pause()


def main() -> int:
    parser = Parser(prog="wasm/build.py", description="Builds the npm package or the static page.")
    commands = parser.add_subparsers(metavar="{package,page,serve}", required=True)
    for name, execute in ("package", _package), ("page", _page), ("serve", _serve):
        command = commands.add_parser(name, help=execute.__doc__, description=execute.__doc__)
        options.add_compiler(command, "a Clang with wasi-libc")
        command.set_defaults(execute=execute)
        if name == "package":
            command.add_argument("folder", type=Path, nargs="?", default=SOURCES, metavar="DIR")
        if name == "page":
            command.add_argument("out", type=Path, metavar="DIR")
    return parser.execute(None)


sys.exit(main())
