"""The cores' files, and how a line of assembly finds its cost in them."""

import re
import subprocess
import sys

import pytest

from kemrank import cores
from kemrank.cli.setup import paths
from kemrank.cores.core import FOLDER, parse


@pytest.mark.parametrize(
    ("core", "text", "latency", "slots"),
    [
        ("a72", "eor v0.16b, v1.16b, v2.16b", 3, 2),
        ("a72", "xtn v0.4h, v1.4s", 3, 1),
        ("a72", "mul\tv0.8h,  v1.8h, v2.h[3]", 5, 2),
        ("a72", "ld1 {v30.8h-v1.8h}, [x0], #64", 8, 9),
        ("a72", "tbl v0.16b, {v1.16b, v2.16b}, v3.16b", 9, 9),
        ("a72", "stp xzr, xzr, [sp]", 2, 2),
        ("a72", "eor x0, x1, x2, ror #3", 2, 1),
        ("a76", "eor x0, x1, x2, ror #3", 1, 1),
        ("a76", "add x0, x1, x2, lsr #3", 2, 1),
        ("a76", "add x0, x1, #1, lsl #12", 1, 1),
    ],
)
def test_costs(core, text, latency, slots):
    cost = cores.load(core).cost(text)
    assert (cost.latency, cost.slots) == (latency, slots)


@pytest.mark.parametrize("core", cores.names())
@pytest.mark.parametrize("text", ["dc zva, x0", "prfm pldl1keep, [x0]", "dmb ish", "msr fpcr, x0"])
def test_no_work_is_free(core, text):
    assert cores.load(core).cost(text).uops


def test_a_pi_5_has_rdm_but_no_sha3():
    a76 = cores.load("a76")
    assert a76.hwcap == 0x119FFF
    assert a76.cost("sqrdmlah v0.8h, v1.8h, v2.8h").latency == 5
    with pytest.raises(cores.MissingFeatureError, match="sha3, which a Raspberry Pi 5 lacks"):
        a76.cost("eor3 v0.16b, v1.16b, v2.16b, v3.16b")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('move = "alu"', "", "does not define 'move'"),
        ('move = "alu"', 'mvoe = "alu"', "is called 'mvoe'"),
        ('"crc32"', '"aes"', "does not define 'aes'"),
        ("{ branch = 1 }", "{ jump = 1 }", "does not define 'jump'"),
        ("width = 3", "", "width"),
        ("width = 3", "width = ", "line"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(old, new, cause):
    with pytest.raises(ValueError, match=f"^new.toml.*{re.escape(cause)}"):
        parse("new", (FOLDER / "a72.toml").read_text().replace(old, new))


def test_a_generator_needs_only_the_standard_library():
    command = [sys.executable, "-E", "-S", "-c", "import cores; cores.load('m1')"]
    assert subprocess.run(command, cwd=paths.SOURCES).returncode == 0
