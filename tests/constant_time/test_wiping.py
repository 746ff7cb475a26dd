"""Every family, back end and multiplier leaves no secret on the stack."""

import re
import sys

import pytest

from kemrank.cli.constant_time.inspector import TRIALS_PROGRAM, wiping_by

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the checks need Linux's tools")


@pytest.mark.parametrize("name", ["native", "qemu"])
def test_every_implementation(request, pytestconfig, name):
    platform = request.getfixturevalue(name)
    emulator = ["qemu-aarch64", "-cpu", "max"] if platform.builder.toolchain.cross else []
    ids = [entry.id for entry in platform.catalogue.implementations if entry.runnable]
    command = [*emulator, str(platform.builder.program(TRIALS_PROGRAM, ids))]
    if emulator and not pytestconfig.getoption("--long"):
        ids = [each for each in ids if not re.match("ntru.*/(ref/|schoolbook)", each)]
    assert len(ids) > 50
    assert {each: failed for each in ids if (failed := wiping_by(command, each).failures)} == {}


def replace(file, old, new):
    text = file.read_text()
    assert text.count(old) == 1
    file.write_text(text.replace(old, new))


def test_planted_faults_in_a_multiplier_and_a_scheme(kemrank):
    root = kemrank.use_copy("-Dsets=lightsaber,ntru-hps2048509 -Dbackends=ref -Dmultipliers=toom")
    table = root / "polymul/toom/ref/multiplier.c"
    # The last step takes more than the multiplier declares, and than the wiper's margin.
    replace(table, "c[2 * TOOM_LENGTH]", "c[2 * TOOM_LENGTH + 8192]")
    # A secret in the room for public values.
    last = "    const struct kr_hash_job closing[]"
    replace(root / "schemes/saber/kem.c", last, f"    memcpy(known, coins, 32);\n{last}")

    done = kemrank("check", "--constant-time", "--cflags", "-O1")
    assert done.returncode == 1, done.stderr
    found = dict(re.findall(r"FAILED native (\S+)/ref/toom wiping: (.*)", done.stdout))
    assert re.search("encaps[^;]*no deeper wipe would reach them", found["lightsaber"])
    for failures in found["lightsaber"], found["ntru-hps2048509"]:
        sizes = re.findall(r"(keygen|decaps) [^;]*declares (\d+) bytes and needs (\d+)", failures)
        assert [name for name, declared, needed in sizes if int(needed) > int(declared)] == [
            "keygen",
            "decaps",
        ]
