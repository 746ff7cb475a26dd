"""One WebAssembly build for all these tests: a part of the library, or with --long all of it."""

import os

import pytest

from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.setup import packages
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
