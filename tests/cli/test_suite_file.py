"""Suites in TOML."""

import json
from pathlib import Path

import pytest

from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.selection import multipliers, suite_file, suites, toml_file
from kemrank.cli.setup import paths
from kemrank.errors import UsageError
from kemrank.reports import nguyen_gaj
from kemrank.reports.results import PREPARED_OPERATIONS

FIXTURE = Path(__file__).parent / "fixtures" / "suite-format-1.toml"


def select(path, platform, chosen=None):
    return suites.narrow(suite_file.load(path), [platform.catalogue], chosen or {}, [])[0]


def write(folder, text):
    path = folder / "suite.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def test_format_1_still_opens_whole(unbuilt):
    a72 = unbuilt("model:a72")
    suite = suite_file.load(FIXTURE)
    assert suite.seconds == 2.5
    assert suite.builds == (
        BuildOptions("gcc", "-O2 -fno-tree-vectorize"),
        BuildOptions("clang", "'-DNAME=a b'"),
    )
    pairs = [("kyber512", "ntt"), ("kyber512", "toom"), ("firesaber", "tmvp")]
    pairs += [("lightsaber", "toom"), ("saber", "toom")]
    assert {(task.id, task.operation) for task in select(FIXTURE, a72)} == {
        (f"{name}/{backend}/{multiplier}", operation)
        for name, multiplier in pairs
        for backend in ("ref", "neon")
        for operation in ("encaps", "decaps")
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows(tmp_path, unbuilt, encoding):
    native = unbuilt("native")
    text = FIXTURE.read_text().replace("\n", "\r\n").replace("kyber512", "Kyber512")
    assert select(write(tmp_path, text.encode(encoding)), native) == select(FIXTURE, native)


@pytest.mark.parametrize("path", sorted(paths.SOURCES.glob("examples/*.toml")), ids=str)
def test_examples_select_something(path, unbuilt):
    native = unbuilt("native")
    native.options = BuildOptions(recipes=multipliers.recipes(suite_file.load(path).multipliers))
    assert select(path, native)


def test_the_example_of_the_talk_keeps_ntrus_c_as_submitted(unbuilt):
    chosen = select(paths.SOURCES / "examples" / "nguyen-gaj.toml", unbuilt("native"))
    assert {"ntru-hrss701/ref/schoolbook", "saber/ref/toom"} <= {task.id for task in chosen}


def test_the_talks_suite_has_their_chains_and_c_as_submitted(unbuilt):
    suite, a72 = suites.SUITES["nguyen-gaj"], unbuilt("model:a72")
    a72.options = BuildOptions(recipes=multipliers.recipes(suite.multipliers))
    tasks = suite.tasks(a72.catalogue)
    ids = {task.id for task in tasks if task.kind == "kem"}
    assert {f"{name}/neon/{method}" for name, method in nguyen_gaj.METHODS.items()} < ids
    assert {each.multiplier for each in ids if each.startswith("ntru") and "/ref/" in each} == {
        "schoolbook"
    }
    assert {
        "multiplier:kyber768/ref/ntt:inner-product",
        "multiplier:saber/neon/toom:T4.K2.K2.S16:matrix-vector",
        "keccak:keccak/neon:shake128-6656-x2",
    } < set(map(str, tasks))


def test_the_multiplier_option_keeps_the_operations(tmp_path, a72):
    path = write(tmp_path, 'sets = "saber"\nbackends = "neon"\noperations = "keygen"')
    assert list(map(str, select(path, a72, {"saber": ["toom"]}))) == ["kem:saber/neon/toom:keygen"]


def test_prepared_keys_run_only_where_they_are_named(tmp_path, unbuilt):
    a72 = unbuilt("model:a72")

    def operations(line):
        path = write(tmp_path, f'sets = "saber"\nbackends = "neon"\n{line}')
        return {task.operation for task in select(path, a72)}

    assert operations('operations = "enc*"') == {"encaps"}
    assert operations('measure = "quick"\noperations = "prepare-sk"') == {"prepare-sk"}
    assert operations('operations = "*prepare*"') == set(PREPARED_OPERATIONS)
    assert operations('measure = "full"') > set(PREPARED_OPERATIONS)
    for name in ("quick", "schemes", "nguyen-gaj"):
        assert not any(task.is_prepared for task in suites.SUITES[name].tasks(a72.catalogue))
    assert not any(task.is_prepared for task in unbuilt("wasm:node").catalogue.tasks)


def test_every_back_end_can_be_named(qemu):
    assert {entry.backend for entry in qemu.catalogue.implementations} <= set(suite_file.BACKENDS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('set = ["saber"]', "unknown key 'set'; did you mean 'sets'?"),
        ('[[builds]]\ncflag = "-O2"', "unknown key 'builds[1].cflag'; did you mean 'cflags'?"),
        ('compilers = ["gcc"]', "a [[builds]] table"),
        ('[[builds]]\ncc = "gcc"\nseconds = 3', "'seconds' belongs above the first [table]"),
        ('[multipliers]\nsaber = "ntt"\nsets = "saber"', "'sets' belongs above"),
        ('measure = "kernel"', "did you mean 'kernels'?"),
        ('sets = ["kyber513"]', "did you mean 'kyber512'?"),
        ('backends = ["neno"]', "did you mean 'neon'?"),
        ('operations = ["encap"]', "did you mean 'encaps'?"),
        ('[multipliers]\nsabre = "toom"', "did you mean 'saber'?"),
        ('[multipliers]\nsaber = "tom"', "did you mean 'toom'?"),
        ('measure = "quick"\n[multipliers]\nsaber = "ntt"\n[[builds]]\ncc = 1', "builds[1].cc"),
        ('measure = "quick"\nsets = "saber"\nmultipliers.saber = "schoolbook"', "selects nothing"),
        ("sets = []", "sets: "),
        ("seconds = -1", "seconds: "),
        ("seconds = nan", "seconds: "),
        ("seconds = true", "seconds: "),
        ('seconds = "1,5"', "seconds: "),
        ("format = 2\nnovel = 1", "needs a newer kemrank"),
        ('sets = ["saber"', "not valid TOML"),
        ("", "empty"),
        (b'\n# caf\xe9\nsets = "saber"', "line 2 is not UTF-8"),
        pytest.param("#" * (toml_file.MOST_BYTES + 1), "over the limit", id="large"),
        pytest.param("a" + ".a" * 30000 + "=1", "line 1: a key is over the limit of 8", id="dots"),
        pytest.param("\n[a" + " . 'a.b' .\"#\"" * 9000 + "]", "line 2: a key is over", id="table"),
        pytest.param('a = {b = """x"""", c' + ".c" * 9 + " = 1}", "a key is over", id="inline"),
        pytest.param("a = " + "[{a = " * 9000, "over the limit of 8 deep", id="brackets"),
        pytest.param("sets = [" + '"*",' * 60000 + "]", "limit of 50,000 keys", id="values"),
        pytest.param("sets = [" + '"*",' * 257 + "]", "at most 256 items", id="names"),
        pytest.param("[[builds]]\n" * 101, "at most 100 items", id="builds"),
        pytest.param(f"sets = '{'a' * 2000}'", "at most 1024 characters", id="long"),
        pytest.param("seconds = 0x" + "f" * 9000, "limit of 1,024 characters", id="number"),
    ],
)
def test_a_bad_suite_names_the_cause(tmp_path, native, text, expected):
    path = write(tmp_path, text)
    with pytest.raises(UsageError) as caught:
        select(path, native)
    assert str(caught.value).startswith(f"{path}: ")
    assert expected in str(caught.value)


def test_dots_and_brackets_in_text_are_no_depth(tmp_path):
    text = "a" + ".a" * 20 + "[" * 20
    path = write(tmp_path, f'# {text}\n[[builds]]\ncc = \'{text}\'\ncflags = """\n{text}"""')
    assert suite_file.load(path).builds == (BuildOptions(text, text),)


@pytest.mark.long
def test_one_run_compares_two_builds(kemrank, native):
    kemrank.use_subset("-Dsets=kyber512 -Dmultipliers=ntt -Dbackends=ref")
    builds = '[[builds]]\n[[builds]]\ncc = "cc"\ncflags = "-O1 \'-DTEXT=$(touch x); y\'"\n'
    path = write(kemrank.folder, f'operations = "decaps"\nseconds = 1\n{builds}')
    done = kemrank("run", path, "--platform", "native", "--out", "out")
    assert done.returncode == 0, done.stderr
    results = json.loads((kemrank.folder / "out" / "results.json").read_text())
    assert results["suite"] == "suite.toml"
    first, second = results["runs"]
    assert "-O1" in second["build"]["name"]
    assert first["build"]["binary_sha256"] != second["build"]["binary_sha256"]
    assert [row["operation"] for row in first["rows"] + second["rows"]] == ["decaps"] * 2
    assert not list(kemrank.folder.rglob("x"))

    write(kemrank.folder, '[[builds]]\n[[builds]]\ncc = "cc"')
    assert "two of its builds are both" in kemrank("run", path, "--platform", "native").stderr
    assert "names its own builds" in kemrank("run", path, "--cc", "cc").stderr


def test_more_runs_than_a_results_file_holds_are_refused_unbuilt(kemrank):
    path = write(kemrank.folder, "".join(f'[[builds]]\ncflags = "-DN={n}"\n' for n in range(51)))
    done = kemrank("run", path, "--platform", "native", "--platform", "model:a72")
    assert done.returncode == 2
    assert "over the limit of 100 runs; split the builds" in done.stderr
    assert "Building" not in done.stderr
