"""--peers, with a stand-in for cargo."""

import os
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
import synthetic

from kemrank.cli.checks import vectors
from kemrank.cli.jobs import planner, request, run_options
from kemrank.cli.main import main
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.peers import checks, crates, names, offers
from kemrank.cli.peers import native as builds
from kemrank.cli.peers.party import Party
from kemrank.cli.selection import suites
from kemrank.cli.setup import paths
from kemrank.errors import UsageError
from kemrank.reports.read import store
from kemrank.reports.results import Peer

OFFLINE = """echo 'error: failed to download from the registry'
echo 'Caused by: [6] Could not resolve host'; exit 101"""

# Makes an archive that has the example under each of PQClean's names for LightSaber.
BUILDING = """
echo "$@" >> "$KEMRANK_CACHE/cargo.log"
for word; do case "$word" in --target-dir=*) out="${word#*=}/release";; esac; done
mkdir -p "$out" && cd "$out" && cc -O1 -fPIC -c "$EXAMPLE/sha3.c" || exit 1
for variant in AVX2 AARCH64 CLEAN; do
  stem=PQCLEAN_LIGHTSABER_${variant}_crypto_kem
  cc -O1 -fPIC -c "$EXAMPLE/kem.c" -o $variant.o -I"$EXAMPLE/../../peers/include" \
    -Dcrypto_kem_keypair=${stem}_keypair -Dcrypto_kem_enc=${stem}_enc \
    -Dcrypto_kem_dec=${stem}_dec -Drandombytes=PQCRYPTO_RUST_randombytes || exit 1
done
ar rcs libsaber.a *.o
say='{"reason":"build-script-executed","package_id":"registry#%s@1","out_dir":".",'
say="$say"'"linked_paths":[%s]}\\n'
printf "$say" pqcrypto-saber "\\"native=$out\\"" pqcrypto-internals ''"""


@pytest.fixture
def cargo(tmp_path, monkeypatch):
    monkeypatch.setenv("KEMRANK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("EXAMPLE", str(paths.SOURCES / "examples" / "plain-saber"))
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def install(script):
        for tool in ("cargo", "cmake"):
            (tmp_path / tool).write_text(f"#!/bin/sh\n{script}\n")
            (tmp_path / tool).chmod(0o755)

    return install


def refusal(capsys, *options):
    assert main(["run", "--peers", *options]) == 2
    return capsys.readouterr().err.splitlines()[-1]


def test_without_cargo(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert refusal(capsys).startswith("kemrank: --peers needs cargo")


def test_without_a_network(cargo, capsys):
    cargo(OFFLINE)
    assert refusal(capsys).startswith("kemrank: --peers needs a network")


def test_without_libclang(native, cargo, tmp_path):
    cargo("echo 'Unable to find libclang: no such file'; exit 101")
    party = Party(native.builder.toolchain, native.catalogue, ["liboqs"], [])
    chosen = offers.of_sets(synthetic.SETS, ["liboqs"], "AVX2")
    with pytest.raises(UsageError, match="liboqs needs libclang"):
        builds.build(party.target, chosen, synthetic.SETS, tmp_path)


def test_a_peer_needs_only_its_own_tools_and_crates(cargo, tmp_path, monkeypatch):
    cargo('echo "$@" >> "$KEMRANK_CACHE.log"')
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match=r"openssl needs perl and make.* name only other peers"):
        builds.fetch(names.ALL)
    builds.fetch(["wolfssl", "noble"])
    (asked,) = (tmp_path / "cache.log").read_text().splitlines()
    assert asked.endswith("peers/wolfssl/Cargo.toml")


@pytest.mark.parametrize(
    ("words", "suite", "peers"),
    [
        ("schemes", "schemes", None),
        ("--peers", "quick", []),
        ("--peers schemes", "schemes", []),
        ("schemes --peers", "schemes", []),
        ("--peers mine.TOML --coins shake", "mine.TOML", []),
        ("--peers graviola", "quick", ["graviola"]),
        ("--peers OpenSSL,peer-liboqs, full", "full", ["openssl", "liboqs"]),
        ("full --peers=noble --peers pqclean,noble", "full", ["noble", "pqclean"]),
    ],
)
def test_names_or_a_suite_may_follow_the_option(words, suite, peers):
    args = run_options.Parser().parse_args(words.split())
    assert (args.suite, args.peers) == (suite, peers)
    args.typed = []
    assert request.of(args).options.get("peers") == peers


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("gravola", "unknown peer or suite 'gravola'; choose from aws-lc, graviola, "),
        ("liboqs,boring", "unknown peer 'boring'; choose from aws-lc, graviola, "),
        ("liboqs openssl", "--peers liboqs,openssl"),
        ("schemes full", "one suite, not both schemes and full"),
        ("noble --platform=native --only=lightsaber", "nothing selected runs noble"),
        ("graviola --platform=model:a72", "nothing selected runs graviola"),
    ],
)
def test_mistaken_names(capsys, words, said):
    assert said in refusal(capsys, *words.split())


def planned(*words):
    args = run_options.Parser().parse_args([*words, "--platform=native"])
    (plan,) = planner.plan(args, planner.find_suite(args.suite), Sampling())
    return {task.id.backend for task in plan.tasks if "/peer-" in task.id}


def test_only_the_named_peers_are_selected(cargo, capsys):
    cargo("")
    assert planned("--peers=openssl,pqclean", "--only=ml-kem-512") == {"peer-openssl"}
    assert "nothing selected runs pqclean" in capsys.readouterr().err


def test_own_code_keeps_a_name_that_a_peer_has_since_taken(tmp_path):
    file, code = tmp_path / "suite.toml", paths.SOURCES / "examples" / "plain-saber"
    file.write_text(f"[[implementations]]\nname = 'openssl'\nset = 'lightsaber'\npath = '{code}'")
    suite, parse = planner.find_suite(str(file)), run_options.Parser().parse_args
    assert set(names.ALL) - set(planner._peers(parse(["--peers"]), suite)) == {"openssl"}
    with pytest.raises(UsageError, match="own code has that name"):
        planner._peers(parse(["--peers=openssl"]), suite)


def test_graviola_is_timed_only_on_what_it_has(native):
    ((name, offer),) = offers.of_sets(synthetic.SETS, ["graviola"], "AVX-512")
    timed = {task.operation for task in offer.tasks(f"{name}/peer-graviola/own")}
    assert timed == {"keygen", "encaps", "prepare-pk", "encaps-prepared", "decaps-prepared"}
    toolchain = native.builder.toolchain
    haswell = builds.Target(toolchain, "haswell", (), "__AVX2__ __BMI2__ __AES__ __PCLMUL__")
    broadwell = replace(haswell, macros=f"{haswell.macros} __ADX__")
    found = [builds.offered(cpu, synthetic.SETS, ["graviola"]) for cpu in (haswell, broadwell)]
    assert [[offer.code for _, offer in each] for each in found] == [[], ["AVX2"]]


def test_other_platforms_say_that_they_cannot(capsys):
    said = refusal(capsys, "--platform", "ssh:localhost")
    assert "native and wasm:* can run --peers, not ssh:localhost" in said


def test_a_crate_is_linked_given_coins_and_selected(native, cargo):
    cargo(BUILDING)
    sets = {"lightsaber": native.catalogue.sets["lightsaber"]}
    party = Party(native.builder.toolchain, replace(native.catalogue, sets=sets), names.ALL, [])
    ours = [t for t in native.catalogue.tasks if t.id.startswith("lightsaber/")]
    tasks = suites.with_peers([t for t in ours if t.operation == "encaps"], party.catalogue)
    assert str(tasks[-1]) == "kem:lightsaber/peer-pqclean/own:encaps"
    party.join(native.probe, tasks)
    (row,) = party.rows([task for task in tasks if task not in ours])
    assert row.check.passed and row.check.cases > 100
    assert row.peer.version.startswith("pqcrypto-saber 0.1.11, ")
    (asked,) = (paths.cache() / "cargo.log").read_text().splitlines()
    assert "--package=pqcrypto-saber " in asked


@pytest.mark.parametrize("fault", [0, 1])
def test_a_peers_prepared_keys_meet_the_known_answers(native, cargo, monkeypatch, fault):
    cargo(BUILDING)
    glue = (str(Path(__file__).with_name("prepared.c")), f"-I{crates.GLUE}", f"-DFAULT={fault}")
    plain = offers.of_sets
    monkeypatch.setattr(
        offers,
        "of_sets",
        lambda *given: [(n, replace(o, prepared="copied", glue=glue)) for n, o in plain(*given)],
    )
    sets = {"lightsaber": native.catalogue.sets["lightsaber"]}
    party = Party(native.builder.toolchain, replace(native.catalogue, sets=sets), names.ALL, [])
    tasks = [task for task in party.catalogue.peers if task.operation == "decaps-prepared"]
    party.join(native.probe, tasks)
    (row,) = party.rows(tasks)
    assert row.check.method.endswith("prepared keys")
    assert row.check.passed != fault
    assert all(failure.startswith(("prepared keys: ", "and ")) for failure in row.check.failures)


@pytest.mark.long
def test_the_real_peers_pass_the_known_answers(native):
    builds.fetch(names.ALL)
    party = Party(native.builder.toolchain, native.catalogue, names.ALL, [])
    party.join(native.probe, party.catalogue.peers)
    rows = party.rows([t for t in party.catalogue.peers if t.operation.startswith("decaps")])
    assert [row.id for row in rows if not row.check.passed] == []
    everywhere = set(names.CRATES) - {"graviola", "wolfssl"}
    expected = names.CRATES if party.target.has("AVX2", "ADX") else everywhere
    assert {row.id.backend for row in rows} >= {f"peer-{name}" for name in expected}
    odd = [row.id for row in rows if any("differs on" in note for note in row.peer.notes)]
    assert [each for each in odd if each.startswith("ml-kem-")] == []
    assert {row.id.split("/")[0] for row in rows} == set(native.catalogue.sets)


@pytest.mark.parametrize("folder", [".", "graviola", "libcrux", "openssl", "wolfssl"])
def test_the_lock_files_pin_every_peer_to_the_public_registry(folder):
    manifest = tomllib.loads((crates.GLUE / folder / "Cargo.toml").read_text())
    lock = tomllib.loads((crates.workspace_of(folder) / "Cargo.lock").read_text())
    locked = {each["name"]: each["version"].split("+")[0] for each in lock["package"]}
    for name, wanted in manifest["dependencies"].items():
        assert f"={locked[name]}" == (wanted if isinstance(wanted, str) else wanted["version"])
    sources = {each["source"] for each in lock["package"] if "source" in each}
    assert [source.rpartition("/")[2] for source in sources] == ["crates.io-index"]


def test_skipped_key_checks_and_odd_corners_become_notes():
    calls = vectors.corner_cases("ml-kem-512").calls
    right = [{"status": -1 if call.refused else 0, **call.outputs} for call in calls]
    assert checks.judge_corners(calls, right, pinned=False) == ([], [])

    lax = [reply | {"status": 0} for reply in right]
    skips = ["skips FIPS 203's hash check of sk", "skips FIPS 203's modulus check of pk"]
    assert checks.judge_corners(calls, lax, pinned=False) == ([], skips)

    odd = [
        r | {"ss": ""} if "ct-all-ff" in c.case else r for c, r in zip(calls, right, strict=True)
    ]
    assert checks.judge_corners(calls, odd, pinned=True) == (
        [],
        ["differs on the corner cases ct-all-ff"],
    )
    assert checks.judge_corners(calls, odd, pinned=False)[0]


def test_the_table_against_peers(tmp_path):
    def peer(name, time, code="AVX2"):
        record = Peer(version=f"x 1, {code} code", flags="-O3", binary_sha256="", notes=["is lax"])
        return synthetic.row(f"{name}/own", time, peer=record)

    ours = {
        "saber/avx2/ntt": 50,
        "saber/avx2/toom": 90,
        "saber/ref/toom": 1,
        "saber/avx512/ntt": 40,
        "firesaber/avx2/ntt": 256,
    }
    ours |= {"kyber512-90s/avx2/ntt": 30, "ntru-hrss1373/avx2/ntt": 1}
    rows = [synthetic.row(name, time) for name, time in ours.items()]
    rows += [peer("saber/peer-a", 100), peer("saber/peer-b", 400), peer("firesaber/peer-a", 200)]
    rows += [peer("kyber512-90s/peer-a", 100), peer("ntru-hrss1373/peer-a", 100, "portable")]
    run = synthetic.run(rows, "measured", state={"cpu": "Xeon 8175M"})
    store.save(synthetic.results(run), tmp_path / "results.json")
    script = paths.SOURCES / "benchmarks" / "against_peers.py"
    env = {**os.environ, "PYTHONPATH": str(paths.SOURCES / "python")}
    out = subprocess.check_output(
        [sys.executable, script, tmp_path / "results.json"], env=env, text=True
    )
    worst = "1.28: firesaber/avx2/ntt encaps, against peer-a"
    assert f"| `avx2` |  |  | 0.30 | 0.80 |  |  | {worst} |" in out
    assert (
        "| `avx512` |  |  |  | 0.40 |  |  | 0.40: saber/avx512/ntt encaps, against peer-a |" in out
    )
    assert "| Fastest peers |  |  | a | a |" in out
    assert out.startswith("native on Test CPU (Xeon 8175M): ")
    assert "peer-b for saber: x 1, AVX2 code (-O3); is lax." in out
    assert "Not counted: ntru-hrss1373." in out
