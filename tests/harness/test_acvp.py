"""The reader of NIST's ML-KEM tests, on small files in their format made from our corner cases."""

import copy
import json
import shutil
from xml.etree import ElementTree

import pytest

from kemrank.cli.catalogue import Task
from kemrank.cli.checks import acvp, acvp_folder, junit, vectors
from kemrank.cli.checks.probe import Depth
from kemrank.cli.main import main
from kemrank.errors import UsageError
from kemrank.reports.results import Check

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
        self.paths = [folder / name / acvp_folder.FILE for name in acvp.FOLDERS]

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


def test_a_set_may_be_in_lower_case(files):
    wanted = acvp.load(files.write())
    files.groups[1]["parameterSet"] = " ml-kem-512"
    assert acvp.load(files.write()) == wanted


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
        ({"parameterSet": "Kyber512"}, "its parameterSet 'KYBER512' is unknown"),
        ({"function": 5}, "function: Input should be a valid string"),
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
        (b"[" + b"[]," * 1000000, "limit of 1,000,000 lists and objects"),
    ],
    ids=lambda value: str(value[:12]),
)
def test_a_bad_file_is_named(files, data, expected):
    files.write()
    files.paths[1].write_bytes(data)
    assert expected in refusal(files.folder)


def test_missing_misplaced_and_huge_files_are_named(files):
    assert "is not a folder" in refusal(files.folder / "absent")
    assert "such as ML-KEM-keyGen-FIPS203 holds" in refusal(files.folder)
    files.write()
    files.paths[1].write_bytes(files.paths[0].read_bytes())
    assert "testGroups.0 names no function" in refusal(files.folder)
    with files.paths[0].open("wb") as file:
        file.truncate(vectors.MAX_FILE_BYTES + 1)
    assert "over the limit of 16 MiB" in refusal(files.folder)


def test_too_many_tests_are_refused(files):
    files.groups[3]["tests"] += [0] * acvp_folder.MOST_TESTS
    assert "over the limit of 4,000 tests" in refusal(files.write())


def add(files, name, groups, **head):
    path = files.folder / name
    path.parent.mkdir(exist_ok=True, parents=True)
    path.write_text(json.dumps({"algorithm": "ML-KEM", **head, "testGroups": groups}))


def seeded(files, spelling=("d", "z"), **change):
    """A decapsulation in the revision FIPS203-tr1, whose key is a seed."""
    made, sent = (files.groups[index]["tests"][0] for index in (0, 2))
    keys = {**made, "seed": made["d"] + made["z"]}
    test = {"tcId": 9, "c": sent["c"], "k": sent["k"], **{key: keys[key] for key in spelling}}
    return [{**files.groups[2], "keyFormat": "seed", "tests": [test | change]}]


TR1 = "ML-KEM-encapDecap-FIPS203-tr1"


@pytest.mark.parametrize("spelling", [("d", "z"), ("d", "z", "ek", "dk"), ("seed",)])
@pytest.mark.parametrize(
    ("change", "failures"),
    [({}, []), ({"k": "00" * 32}, [f"{TR1}: ACVP decapsulation 9: decaps gave the wrong ss"])],
)
def test_a_key_may_be_a_seed(native_harness, files, spelling, change, failures):
    groups = seeded(files, spelling, **change)
    add(files, f"{TR1}/{acvp_folder.FILE}", groups, revision="FIPS203-tr1")
    assert native_harness.check([TASK], Depth.QUICK, files.write())[TASK].failures == failures


@pytest.mark.parametrize("name", ["newer/tests.json", "a/b/ml_kem.JSON", "loose.json"])
def test_a_file_counts_wherever_it_is(files, name):
    add(files, name, seeded(files))
    assert acvp.load(files.write()).batches["ml-kem-512"].cases == 8


def split(path, spoil=lambda answers: None):
    """Writes a file's tests as a prompt, and their answers in another order."""
    prompt, answers = json.loads(path.read_text()), []
    outputs = {None: ("ek", "dk"), "encapsulation": ("c", "k"), "decapsulation": ("k",)}
    for number, group in enumerate(prompt["testGroups"]):
        keys = outputs.get(group.get("function"), ("testPassed",))
        tests = [{"tcId": t["tcId"], **{key: t.pop(key) for key in keys}} for t in group["tests"]]
        group["tgId"] = number + 1
        answers.insert(0, {"tgId": number + 1, "tests": tests[::-1]})
    spoil(answers)
    path.with_name("prompt.json").write_text(json.dumps(prompt))
    path.with_name("expectedResults.json").write_text(json.dumps([{}, {"testGroups": answers}]))


@pytest.mark.parametrize("numbered_through", [False, True])
def test_a_prompt_is_joined_with_its_answers(files, numbered_through):
    if numbered_through:
        for number, test in enumerate(test for group in files.groups for test in group["tests"]):
            test["tcId"] = number
    wanted = acvp.load(files.write()).batches
    for path in files.paths:
        split(path)
    assert acvp.load(files.folder).batches == wanted
    for path in files.paths:
        path.unlink()
    assert acvp.load(files.folder).batches == wanted


def test_answers_beside_a_whole_file_count_too(native_harness, files):
    files.write()
    split(files.paths[0], lambda answers: answers[-1]["tests"][0].update(ek="00" * 800))
    (failure,) = native_harness.check([TASK], Depth.QUICK, files.folder)[TASK].failures
    assert "keygen gave the wrong pk" in failure


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda answers: answers[0]["tests"].pop(), "has no answer to test 1"),
        (lambda answers: answers[0]["tests"].append({"tcId": 7}), "answers test 7, which"),
        (lambda answers: answers.append(answers[0]), "two answers with the same tcId"),
        (lambda answers: answers[0]["tests"][0].update(d="00"), "has another d in the prompt"),
    ],
)
def test_answers_to_another_prompt_are_refused(files, spoil, expected):
    files.write()
    split(files.paths[0], spoil)
    assert expected in refusal(files.folder)


def test_the_verdict_counts_the_tests_and_names_the_rest(native, files, tmp_path_factory, capsys):
    odd = [copy.deepcopy(files.groups[2]) | {key: "novel"} for key in ("function", "keyFormat")]
    add(files, f"{TR1}/{acvp_folder.FILE}", seeded(files, k="00" * 32) + odd)
    add(files, "ML-KEM-draft/prompt.json", [])
    add(files, "ML-KEM-draft/old.json", files.groups[:1], revision="draft")
    add(files, "SHA3-256/prompt.json", [], algorithm="SHA3-256")
    shutil.copy(files.write() / "ML-KEM-draft/old.json", files.folder / TR1 / "more.json.gz")
    report = tmp_path_factory.mktemp("junit") / "out.xml"
    assert main(["check", f"--only={TASK.id}", f"--acvp={files.folder}", f"--junit={report}"]) == 1
    *lines, count, last = capsys.readouterr().out.splitlines()
    assert count == "NIST ACVP: 8 tests run: 8 on each ml-kem-512" and last.endswith(", 1 failed")
    gaps = [line.removeprefix("NIST ACVP: LEFT OUT ") for line in lines if "LEFT OUT" in line]
    for expected in (
        f"{TR1}/internalProjection.json, group 2: its function 'novel' is unknown",
        f"{TR1}/internalProjection.json, group 3: its keyFormat 'novel' is unknown",
        f"{TR1}/more.json.gz: it is not a JSON file",
        "ML-KEM-draft/prompt.json: it has no expectedResults.json",
        "ML-KEM-draft/old.json: it is for ML-KEM, revision draft",
        "SHA3-256: files that do not name ML-KEM",
        "group 3: 1 of its 3 tests, whose keys are invalid by their length",
        "ml-kem-768: its 7 tests, since none of its implementations was checked",
    ):
        assert any(expected in gap for gap in gaps), expected
    skipped = ElementTree.parse(report).iterfind(".//testcase[skipped]")
    assert [case.get("name") for case in skipped] == gaps


def test_junit_has_what_jenkins_requires(tmp_path):
    failed = Check(passed=False, method="m", cases=1, failures=["printed '\x1b<&'", "again"])
    junit.write(tmp_path / "out.xml", {"native": {"a": failed}}, {"native": {"b": "why"}})
    (suite,) = ElementTree.parse(tmp_path / "out.xml").getroot()
    counts = {"tests": "2", "failures": "1", "errors": "0", "skipped": "1"}
    assert suite.attrib == {"name": "native", **counts}
    assert suite.findtext("testcase/failure") == "printed '\\x1b<&'\nagain"
