"""A CPU with AVX-512 skips the SIMDe build, so this finds there what would break it elsewhere."""

import platform
import re
import subprocess

import pytest

from kemrank.cli.setup import packages, paths

HEADER = paths.SOURCES / "common/vector/x86/simde.h"
NAMED = re.compile(r"\b(?:_mm512_|KR_X\()([a-z]\w*_\w+)")


def test_each_named_avx512_intrinsic_has_a_stand_in(simde):
    if platform.machine() != "x86_64":
        pytest.skip("avx512 builds only for x86-64")
    packages.offer([simde])
    if not simde.present():
        pytest.skip("needs SIMDe")
    macros = subprocess.check_output(["cc", "-mavx2", "-dM", "-E", "-xc", HEADER], text=True)
    offered = set(re.findall(r"(?m)^#define _mm512_(\w+).*simde_", macros))
    folders = (paths.SOURCES / top for top in ("common", "polymul", "schemes"))
    sources = (file for folder in folders for file in folder.rglob("*.[ch]"))
    named = {name for file in sources for name in NAMED.findall(file.read_text())}
    assert len(named) > 20
    assert named - offered == set()
