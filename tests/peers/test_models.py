"""Other people's code on the models."""

import json
import os
import shutil
import subprocess
import sys
from statistics import median

import pytest
import synthetic

from kemrank import cores
from kemrank.cli.main import main
from kemrank.cli.peers import aarch64, crates, names, offers
from kemrank.cli.platforms import registry
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.setup import paths
from kemrank.model import profile
from kemrank.model.bench import PeerBench
from kemrank.model.image import Image
from kemrank.reports.read import store
from kemrank.reports.results import KEM_OPERATIONS, Peer

pytestmark = pytest.mark.xdist_group("modelled peers")

TOY = paths.SOURCES / "tests" / "peers" / "toy.c"
EXAMPLE = paths.SOURCES / "examples" / "plain-saber"
TOYS = {name: f"-DHABIT={name.upper()}" for name in ("wrong", "sha3", "choosy", "probing")}
TOYS |= {"talkative": "-DHABIT=TALKATIVE", "unported": "-DHABIT=__ARM_FEATURE_SHA3-1"}


def write_suite(folder, toys):
    sizes = ("PUBLICKEY", "SECRETKEY", "CIPHERTEXT", "")
    (folder / "api.h").write_text("".join(f"#define CRYPTO_{each}BYTES 32\n" for each in sizes))
    lines = ['sets = "lightsaber"\noperations = "encaps"']
    shutil.copy(TOY, folder)
    for name, flags in toys.items():
        table = {"name": name, "path": ".", "set": "toy", "level": 1, "cflags": flags}
        lines += ["[[implementations]]", *(f"{k} = {json.dumps(v)}" for k, v in table.items())]
    (folder / "suite.toml").write_text("\n".join(lines))
    return str(folder / "suite.toml")


@pytest.fixture(scope="module")
def toys(a72, m1, tmp_path_factory):
    """What became of each toy on the A72 and on the M1: its cycles, or why it has none."""
    folder = tmp_path_factory.mktemp("toys")
    options = ["--platform=model:a72", "--platform=model:m1", "--only=toy", f"--out={folder}/out"]
    assert main(["run", write_suite(folder, TOYS), *options]) == 1
    found = {name: [] for name in TOYS}
    for run in store.load(folder / "out" / "results.json").runs:
        fates = {each.id: each.reason for each in run.skipped}
        for row in run.rows:
            fates[row.id] = median(row.samples[0]) if row.samples else row.check.failures[0]
        for name in TOYS:
            found[name].append(fates[f"toy/peer-{name}/own"])
    return found


def test_a_wrong_answer_is_not_timed(toys):
    assert toys["wrong"] == ["round trip 0: decaps and encaps give different secrets"] * 2


def test_the_a72_refuses_what_a_pi_4_lacks(toys):
    refusal, cycles = toys["sha3"]
    assert "'eor3 v0.16b" in refusal and "Raspberry Pi 4 lacks" in refusal
    assert cycles > 5000


def test_a_constructor_chooses_code_by_the_cores_features(toys):
    without_sha3, with_sha3 = toys["choosy"]
    assert 50 < without_sha3 < 1000 and with_sha3 > 5000


def test_the_check_takes_the_path_that_is_timed(toys):
    """It is wrong only without SHA3, which QEMU always has."""
    failure, cycles = toys["probing"]
    assert "different secrets" in failure and cycles > 0


def test_a_system_call_gets_no_figure(toys):
    assert toys["talkative"] == ["it makes system calls, whose time the model cannot tell"] * 2


def test_code_for_one_core_is_skipped_on_the_others(toys):
    reason, cycles = toys["unported"]
    assert "building unported.toy failed" in reason and "__ARM_FEATURE_SHA3" in reason
    assert cycles > 0


def test_code_that_builds_nowhere_exits_2(a72, tmp_path, capsys):
    suite = write_suite(tmp_path, {"x86": "-mavx2"})
    assert main(["run", suite, "--platform=model:a72", f"--out={tmp_path}/out"]) == 2
    assert "building x86.toy failed" in capsys.readouterr().err


def test_a_crate_is_built_from_its_sources_and_the_rest_are_skipped(a72, tmp_path, monkeypatch):
    """The example stands in for PQClean's LightSaber, and no other crate has any code."""
    home = tmp_path / "pqclean" / "crypto_kem" / "lightsaber" / "aarch64"
    shutil.copytree(EXAMPLE, home)
    shutil.copytree(crates.GLUE / "include", tmp_path / "include")
    macros = (f"#define {n} PQCLEAN_LIGHTSABER_AARCH64_{n}\n" for n in offers.NIST_NAMES)
    (home / "kem.c").write_text("".join(macros) + (EXAMPLE / "kem.c").read_text())
    (tmp_path / "cfiles").mkdir()
    for name in ("fips202.c", "aes.c", "sha2.c"):
        (tmp_path / "cfiles" / name).touch()
    folders = dict.fromkeys(("pqcrypto-saber", "pqcrypto-internals", "pqcrypto-kyber"), tmp_path)
    monkeypatch.setattr(crates, "folders", lambda workspace=None: folders)
    monkeypatch.setattr(aarch64, "RUST_TARGET", "no-such-target")
    monkeypatch.setattr(crates, "fetch", lambda: None)
    only = [f"--only={name}/peer-*" for name in ("lightsaber", "kyber512", "kyber768-90s")]
    options = ["--peers", "--platform=model:a72", "--coins=shake", f"--out={tmp_path}/out"]
    assert main(["run", *options, *only]) == 0

    (run,) = store.load(tmp_path / "out" / "results.json").runs
    assert [row.id for row in run.rows] == ["lightsaber/peer-pqclean/own"] * 3
    for row in run.rows:
        assert row.check.cases > 100 and row.samples and not row.shares
        assert row.peer.flags == "-O3 -march=armv8-a+crc -mtune=cortex-a72"
        assert row.peer.notes == ["does not wipe secrets from its stack"]
    reasons = {each.id: each.reason for each in run.skipped}
    assert "`rustup target add no-such-target`" in reasons.pop("kyber512/peer-libcrux/own")
    assert "building pqclean-kyber512 failed" in reasons.pop("kyber512/peer-pqclean/own")
    assert reasons == {
        "kyber768-90s/peer-pqclean/own": "has no NEON code; the suite `schemes` has it"
    }


KECCAKS = {"a72": "KeccakF1600_int", "a76": "sha3_keccak4_f1600_alt", "m1": "sha3_keccak2_f1600"}
TRANSFORMS = {
    "ml-kem-768/peer-aws-lc/own": "mlkem_ntt_aarch64_asm",
    "ml-kem-768/peer-liboqs/own": "AARCH64_ntt_asm",
    "kyber768/peer-pqclean/own": "asm_ntt_SIMD_top",
    "saber/peer-pqclean/own": "asm_ntt_SIMD_top",
}


@pytest.mark.long
@pytest.mark.parametrize("core", cores.names())
def test_the_real_peers_pass_and_run_their_neon_code(a72, core):
    crates.fetch()
    (platform,) = registry.create([f"model:{core}"], BuildOptions())
    platform.invite(names.ALL, [])
    tasks = [t for t in platform.catalogue.peers if t.id in TRANSFORMS and t.operation == "encaps"]
    assert len(tasks) == len(TRANSFORMS) and platform.missing(tasks) == {}
    assert [row.id for row in platform.party.rows(tasks) if not row.check.passed] == []
    for task in tasks:
        image = Image(platform.party.guests[task.id].file)
        trace = PeerBench(image, platform.model, platform.pipeline).measure(str(task))[0]
        spent = profile.by_function(trace)
        assert any(name.endswith(TRANSFORMS[task.id]) for name in spent), task.id
        assert "_init" not in spent  # it has no size, and the linker's stubs follow it
        if "aws-lc" in task.id:
            assert spent.most_common(1)[0][0] == KECCAKS[core]


def test_the_table_tells_stored_figures_from_those_of_the_run(tmp_path):
    record = Peer(version="x 1, NEON code", flags="-O3", binary_sha256="")
    rows = [
        synthetic.row("saber/neon/ntt", 139468 / 2),
        synthetic.row("saber/neon/toom", 181274 / 2),
        synthetic.row("saber/peer-slow/own", 139468 * 2, peer=record),
        *(synthetic.row("kyber512/neon/ntt", 900, each) for each in KEM_OPERATIONS),
        *(synthetic.row("kyber512/peer-a/own", 1000, each, peer=record) for each in KEM_OPERATIONS),
    ]
    runs = [synthetic.run(rows, platform=f"model:{core}", machine=core) for core in ("a72", "a76")]
    store.save(synthetic.results(*runs), tmp_path / "results.json")
    script = paths.SOURCES / "benchmarks" / "against_peers.py"
    env = {**os.environ, "PYTHONPATH": str(paths.SOURCES / "python")}
    command = [sys.executable, script, tmp_path / "results.json"]
    out = subprocess.check_output(command, env=env, encoding="utf-8")
    stored = "0.50 neon-ntt 93c2165† | 0.50 PQC_NEON eac9204†"
    assert f"| a72 | no peer | 0.90 a | {stored} | no peer |" in out
    assert "| a76 | no peer | 0.90 a | 0.25 slow | no peer | no peer |" in out
    assert "† Stored figures, made by another cycle model (armcycles 2026-12)" in out
    assert "| Saber | slow | this run | 1 | 0.25 |" in out
    assert "| Saber | neon-ntt 93c2165 | stored, from armcycles 2026-12 | 1 | 0.50 |" in out
