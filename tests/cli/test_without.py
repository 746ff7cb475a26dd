"""The optional CPU features: what the program says of them, --without, and the base paths."""

import json

import pytest

from kemrank.cli.hosts import cpu
from kemrank.cli.hosts.host import Host
from kemrank.cli.jobs import run_options
from kemrank.cli.main import main

FLAGS = {
    "sha-ni": {"sha_ni"},
    "vaes": {"vaes", "vpclmulqdq"},
    "vbmi": {"avx512vbmi", "avx512_vbmi2", "gfni"},
}


def expected(*off):
    present = cpu.features(Host())
    if "avx2" not in present:
        pytest.skip("needs x86-64 with AVX2")
    return {
        name: ("off" if name in off else "on") if flags <= present else "absent"
        for name, flags in FLAGS.items()
    }


@pytest.mark.parametrize("off", [(), ("vaes",), ("sha-ni", "vbmi"), tuple(FLAGS)])
def test_the_program_hides_those_named_and_no_others(native, off):
    assert native.probe.without(off).features() == expected(*off)


@pytest.mark.parametrize(
    ("words", "names"),
    [
        (["--without=VAES, sha_ni,", "--without=vbmi"], ["vaes", "sha-ni", "vbmi"]),
        (["--without=all"], list(FLAGS)),
        (["--without=none"], []),
    ],
)
def test_features_are_read_as_people_type_them(words, names):
    assert run_options.Parser().parse_args(words).without == names


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run", "--without=vaes,avx512"], "unknown feature 'avx512'; choose from sha-ni, vaes"),
        (["check", "--constant-time", "--without=vaes"], "leave out --without"),
    ],
)
def test_mistakes_are_refused(capsys, words, cause):
    assert main(words) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.long
def test_a_run_records_its_features_and_like_repeats_them(kemrank):
    wanted = expected("sha-ni", "vaes")
    where = ["--platform=native", "--only=kyber768-90s/avx2"]
    first = kemrank("run", "deploy", *where, "--without=sha-ni,vaes", "--out=first")
    assert first.returncode == 0, first.stderr
    for out, more, features in (("again", [], wanted), ("all", ["--without=none"], expected())):
        done = kemrank("run", "--like=first", *more, f"--out={out}")
        (run,) = json.loads((kemrank.folder / out / "results.json").read_text())["runs"]
        assert run["features"] == features
        assert ("(without " in run["build"]["name"]) == ("off" in features.values())
        assert ("optional features: was" in done.stdout) == (features != wanted)


@pytest.mark.long
def test_check_catches_a_fault_in_a_base_path_that_this_cpu_would_not_take(kemrank):
    if expected()["sha-ni"] != "on":
        pytest.skip("needs SHA-NI")
    root = kemrank.use_copy("-Dsets=kyber512-90s -Dmultipliers=ntt -Dbackends=avx2,ref")
    source = root / "common/nineties/x86/sha2.c"
    sound = "chain_word(&chain, i)"
    assert sound in source.read_text()
    source.write_text(source.read_text().replace(sound, f"{sound} ^ (KR_SHA2_BITS == 256)"))
    done = kemrank("check", "--only=*/avx2/ntt")
    assert done.returncode == 1, done.stderr
    assert "FAILED native kyber512-90s/avx2/ntt: without sha-ni" in done.stdout
