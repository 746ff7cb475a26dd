"""One WebAssembly build for all these tests: a part of the library, or with --long all of it."""

import os
import shutil

import pytest

from kemrank import __version__
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.setup import packages, paths
from kemrank.cli.wasm import npm, tools
from kemrank.cli.wasm.build import SOURCES
from kemrank.reports import sets

SETS = "ml-kem-512,ml-kem-768,ml-kem-1024,kyber512,kyber512-90s,saber,ntru-hps2048509"
SUBSET = f"-Dmultipliers=ntt -Dsets={SETS}"


@pytest.fixture(scope="session")
def meson_options(pytestconfig):
    usual = os.environ["KEMRANK_MESON_OPTIONS"]
    return usual if pytestconfig.getoption("--long") else f"{usual} {SUBSET}"


@pytest.fixture(scope="session")
def built_sets(pytestconfig):
    return set(sets.KNOWN if pytestconfig.getoption("--long") else SETS.split(","))


@pytest.fixture(scope="session")
def unbuilt():
    def make(name):
        (platform,) = registry.create([f"wasm:{name}"], BuildOptions())
        if not all(map(packages.obtainable, platform.needs())):
            pytest.skip(f"this system cannot offer the platform {platform.name}")
        return platform

    return make


@pytest.fixture(scope="session")
def engine(unbuilt, meson_options, build_whole):
    """Makes a platform. Each has its own copy of what it runs, in which a test may plant faults."""

    def make(name):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("KEMRANK_MESON_OPTIONS", meson_options)
            return build_whole(unbuilt(name))

    return make


@pytest.fixture(scope="session")
def node(engine):
    return engine("node")


@pytest.fixture(scope="session")
def tarball(node, meson_options, tmp_path_factory):
    """Packed from a copy, since the modules of a test's build must not stay in the clone."""
    packages.ensure([tools.NPM.need])
    folder = tmp_path_factory.mktemp("pack") / "wasm"
    leave_out = shutil.ignore_patterns("node_modules", "modules", "cjs", "LICENSE", "*.tgz")
    shutil.copytree(SOURCES, folder, ignore=leave_out)
    (folder.parent / "python").symlink_to(paths.SOURCES / "python")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KEMRANK_MESON_OPTIONS", meson_options)
        npm.run("npm pack", [tools.NPM.path, "pack"], folder)
    return folder / f"kemrank-{__version__}.tgz"


@pytest.fixture
def kemrank(kemrank, meson_options):
    kemrank.use_subset(meson_options)
    return kemrank


@pytest.fixture(scope="session")
def plant():
    """Replaces some text or bytes, which the file must hold."""

    def replace(file, old, new):
        old, new = (each.encode() if isinstance(each, str) else each for each in (old, new))
        assert old in file.read_bytes()
        file.write_bytes(file.read_bytes().replace(old, new))

    return replace


@pytest.fixture(scope="session")
def spoil_keccak(plant):
    """Changes a round constant in a module."""
    right, wrong = (value.to_bytes(8, "little") for value in (1 << 63 | 0x808A, 1 << 63 | 0x808B))
    return lambda module: plant(module, right, wrong)
