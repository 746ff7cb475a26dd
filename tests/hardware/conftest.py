"""The simulated coprocessor, with our programs or a test's own."""

import json
import shutil
from dataclasses import replace

import pytest

from kemrank.cli.checks import vectors
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.setup import packages
from kemrank.hardware import assembler, images
from kemrank.hardware.interface import SETS


@pytest.fixture(scope="session")
def rtl():
    (platform,) = registry.create(["rtl"], BuildOptions())
    if not all(map(packages.obtainable, platform.needs())):
        pytest.skip("this system cannot offer Verilator")
    return registry.prepare([platform])[0]


@pytest.fixture(scope="session")
def circuit(rtl):
    return rtl.circuits["rtl-x8"]


@pytest.fixture
def assembled(tmp_path):
    def assemble(text):
        (tmp_path / "test.kasm").write_text(text)
        return assembler.assemble(tmp_path / "test.kasm", SETS["kyber1024"])

    return assemble


@pytest.fixture
def with_programs(circuit):
    def load(programs):
        return replace(circuit, images=images.images(8, images.link(programs)))

    return load


@pytest.fixture
def edited(tmp_path):
    """Our programs, with one change."""

    def edit(name, old, new):
        folder = shutil.copytree(images.SOURCES, tmp_path / "programs")
        text = (folder / name).read_text()
        assert old in text
        (folder / name).write_text(text.replace(old, new))
        return images.assemble_all(folder)

    return edit


@pytest.fixture(scope="session")
def known():
    """A set's first corner case that goes through all three operations, in bytes."""

    def case(name):
        fields = ("keygen_coins", "encaps_coins", "pk", "sk", "ct", "ss")
        cases = json.loads((vectors.VECTORS / "edge" / f"{name}.json").read_text())["cases"]
        whole = next(case for case in cases if case.keys() >= set(fields))
        return {field: bytes.fromhex(whole[field]) for field in fields}

    return case
