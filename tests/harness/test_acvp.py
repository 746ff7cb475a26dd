"""The reader of NIST's ML-KEM tests, on small files in their format made from our corner cases."""

import json

import pytest

from kemrank.cli.catalogue import Task
from kemrank.cli.checks import acvp, vectors
from kemrank.cli.checks.probe import Depth
from kemrank.errors import UsageError

TASK = Task("kem", "ml-kem-512/ref/ntt", "keygen")


def groups_of(name):
    cases = vectors.read_json(vectors.VECTORS / "edge" / f"{name}.json")["cases"]
    good = next(case for case in cases if case["id"] == "baseline")
    bad_pk = next(case["pk"] for case in cases if case.get("pk_valid") is False)
    bad_sk = next(case["sk"] for case in cases if case.get("sk_valid") is False)
    coins, ek, dk = good["keygen_coins"], good["pk"], good["sk"]
    sent = {"c": good["ct"], "k": good["ss"]}
    tests = {
        "keyGen": [{"d": coins[:64], "z": coins[64:], "ek": ek, "dk": dk}],
        "encapsulation": [{"ek": ek, "m": good["encaps_coins"], **sent}],
        "decapsulation": [{"dk": dk, **sent}],
        "encapsulationKeyCheck": [{"ek": ek}, {"ek": bad_pk}, {"ek": ek + "00"}],
        "decapsulationKeyCheck": [{"dk": dk}, {"dk": bad_sk}],
    }
    for function, members in tests.items():
        for number, test in enumerate(members):
            test.update({key: value.upper() for key, value in test.items()}, tcId=number + 1)
            if "Check" in function:
                test["testPassed"] = number == 0
        named = {} if function == "keyGen" else {"function": function}
        yield {"parameterSet": name.upper(), **named, "tests": members}


class Files:
    def __init__(self, folder):
        self.folder = folder
        self.groups = [group for bits in (512, 768, 1024) for group in groups_of(f"ml-kem-{bits}")]
        self.paths = [folder / name / acvp.FILE for name in acvp.FOLDERS]

    def write(self, encoding="utf-8"):
        for second, path in enumerate(self.paths):
            groups = [group for group in self.groups if ("function" in group) == second]
            path.parent.mkdir(exist_ok=True)
            path.write_text(json.dumps({"vsId": 1, "testGroups": groups}, indent=1), encoding)
        return self.folder


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)


def refusal(folder):
    with pytest.raises(UsageError) as caught:
        acvp.load(folder)
    (line,) = str(caught.value).splitlines()
    assert str(folder) in line
    return line


def test_right_answers_pass_and_are_counted(native_harness, files):
    plain, nist = (
        native_harness.check([TASK], Depth.QUICK, at)[TASK] for at in (None, files.write())
    )
    assert nist.passed
    assert (nist.method, nist.cases) == (f"{plain.method}, NIST ACVP", plain.cases + 7)


@pytest.mark.parametrize(
    ("group", "test", "change", "expected"),
    [
        (0, 0, {"z": "00" * 32}, "ACVP keyGen 1: keygen gave the wrong sk"),
        (1, 0, {"m": "00" * 32}, "ACVP encapsulation 1: encaps gave the wrong ct and ss"),
        (2, 0, {"k": "00" * 32}, "ACVP decapsulation 1: decaps gave the wrong ss"),
        (3, 0, {"testPassed": False}, "encaps did not refuse an invalid key"),
        (3, 1, {"testPassed": True}, "encaps failed with status 1"),
        (4, 0, {"testPassed": False}, "decaps did not refuse an invalid key"),
        (4, 1, {"testPassed": True}, "decaps failed with status 1"),
    ],
)
def test_each_kind_of_test_can_fail(native_harness, files, group, test, change, expected):
    files.groups[group]["tests"][test].update(change)
    (failure,) = native_harness.check([TASK], Depth.QUICK, files.write())[TASK].failures
    assert expected in failure


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings_read_the_same(files, encoding):
    assert acvp.load(files.write()) == acvp.load(files.write(encoding))


def test_a_group_may_hold_the_key(files):
    wanted = acvp.load(files.write())
    files.groups[2]["dk"] = files.groups[2]["tests"][0].pop("dk")
    assert acvp.load(files.write()) == wanted


@pytest.mark.parametrize(
    ("group", "change", "expected"),
    [
        (0, {"d": None}, "test 1 has no d"),
        (0, {"d": "00"}, "test 1 has 1 bytes in d, not 32"),
        (0, {"d": "0g" * 32}, "testGroups.0.tests.0.d: it should be an even number of hex digits"),
        (0, {"d": 5}, "tests.0.d: it should be a string of hex digits"),
        (0, {"tcId": None}, "tests.0.tcId"),
        (3, {"testPassed": "false"}, "testPassed: Input should be a valid boolean"),
        (3, {"testPassed": None}, "has no testPassed"),
        (3, {"ek": "00"}, "1 bytes in ek, not 800"),
    ],
)
def test_a_bad_test_is_named(files, group, change, expected):
    files.groups[group]["tests"][0].update(change)
    assert expected in refusal(files.write())


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"parameterSet": "Kyber512"}, "parameterSet: Input should be 'ML-KEM-512'"),
        ({"function": "sign"}, "function: Input should be 'keyGen'"),
        ({"tests": []}, "has no tests for ML-KEM-512"),
        ({"tests": [1]}, "tests.0: it should be an object"),
    ],
)
def test_a_bad_group_is_named(files, change, expected):
    files.groups[0].update(change)
    if "function" in change:
        files.groups.append(next(groups_of("ml-kem-512")))
    assert expected in refusal(files.write())


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"", "not valid JSON"),
        (b'{"testGroups": [{"param', "not valid JSON"),
        (b"\xff\xfe\xfd", "not valid JSON"),
        (b"[]", "should be an object with testGroups"),
        (b"{}", "testGroups: Field required"),
        (b"[" * 1000000, "nested too deeply"),
    ],
    ids=lambda value: str(value[:12]),
)
def test_a_bad_file_is_named(files, data, expected):
    files.write()
    files.paths[1].write_bytes(data)
    assert expected in refusal(files.folder)


def test_missing_misplaced_and_huge_files_are_named(files):
    assert "is not a folder" in refusal(files.folder / "absent")
    assert "cannot read" in refusal(files.folder)
    files.write()
    files.paths[1].write_bytes(files.paths[0].read_bytes())
    assert "testGroups.0 names no function" in refusal(files.folder)
    with files.paths[0].open("wb") as file:
        file.truncate(vectors.MAX_FILE_BYTES + 1)
    assert "over the limit of 64 MiB" in refusal(files.folder)
