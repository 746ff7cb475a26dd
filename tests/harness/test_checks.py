"""Each of the probe's checkers catches a planted fault, and blames nothing else."""

import subprocess

import pytest

from kemrank.cli.catalogue import Task
from kemrank.cli.checks import probe, vectors
from kemrank.cli.checks.probe import Depth, Probe
from kemrank.cli.hosts.host import Host
from kemrank.errors import UsageError

VICTIM, OTHER = "ml-kem-512/ref/ntt", "lightsaber/ref/ntt"
KEMS = [Task("kem", identifier, "decaps") for identifier in (VICTIM, OTHER)]
KERNELS = [Task("kernel", "mock/tuned", name) for name in ("first", "second")]


def failures(harness, tasks, depth=Depth.QUICK):
    checks = harness.check(tasks, depth)
    assert all(check.passed == (not check.failures) for check in checks.values())
    return ["; ".join(checks[task].failures) for task in tasks]


def test_sound_code_passes(mocked):
    checks = mocked(victim=VICTIM).check([*KEMS, *KERNELS], Depth.FULL)
    assert all(check.passed for check in checks.values())
    assert checks[KEMS[0]].method == "100-case digest, corner cases"
    assert checks[KEMS[0]].cases == 100 + vectors.corner_cases("ml-kem-512").cases


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("wrong-ct", "the 1-case digest of the known answers is wrong"),
        ("wrong-rejection", "corner case ct-all-ff: decaps gave the wrong ss"),
        ("no-key-check", "encaps did not refuse an invalid key"),
        ("not-zeroed", "did not zero its outputs"),
        ("error", "encaps failed with status 2"),
        ("overflow", "encaps wrote outside ct"),
        ("changed-input", "encaps changed its input pk"),
        ("crash", "known answer 0: encaps crashed with SIGSEGV"),
    ],
)
def test_a_faulty_kem_fails(mocked, fault, expected):
    victim, other = failures(mocked(victim=VICTIM, fault=fault), KEMS)
    assert expected in victim
    assert not other


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("prepared-rejection", "ct-all-ff: decaps-prepared differs from the plain call in ss"),
        ("prepared-unchecked", "encaps-prepared differs from the plain call in status"),
        ("prepared-overflow", "encaps-prepared wrote outside its prepared pk"),
        ("prepared-changed", "decaps-prepared changed its prepared sk"),
    ],
)
def test_faulty_prepared_keys_fail_where_they_are_asked_for(mocked, fault, expected):
    tasks = [Task("kem", identifier, "prepare-pk") for identifier in (VICTIM, OTHER)]
    harness = mocked(victim=VICTIM, fault=fault)
    victim, other = failures(harness, tasks)
    assert expected in victim
    assert not other
    assert failures(harness, KEMS[:1]) == [""]


def test_a_rare_fault_needs_the_full_digest(mocked):
    harness = mocked(victim=VICTIM, fault="wrong-late")
    assert failures(harness, KEMS[:1]) == [""]
    assert "100-case digest" in failures(harness, KEMS[:1], Depth.FULL)[0]


def test_a_hang_fails(mocked, monkeypatch):
    monkeypatch.setattr(probe, "PATIENCE", 0.5)
    assert "hung" in failures(mocked(victim=VICTIM, fault="hang"), KEMS[:1])[0]


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("wrong-kernel", "differs from ref"),
        ("unrepeatable", "gave two results for one input"),
        ("overflow", "wrote outside its work area"),
        ("crash", "crashed with SIGSEGV"),
    ],
)
def test_a_faulty_kernel_fails_and_the_next_is_still_checked(mocked, fault, expected):
    assert failures(mocked(fault=fault), KERNELS) == [f"first: {expected}", ""]


def test_a_kernel_without_a_reference_fails(mocked):
    assert "no ref kernel" in failures(mocked(), [Task("kernel", "mock/tuned", "orphan")])[0]


@pytest.mark.parametrize("victim", [OTHER, "ml-kem-512/ref/schoolbook"])
@pytest.mark.parametrize("operation", ["product", "inner-product", "matrix-vector"])
def test_a_wrong_product_fails(mocked, victim, operation):
    tasks = [Task("multiplier", victim, operation)]
    assert failures(mocked(victim=victim), tasks) == [""]
    wrong = failures(mocked(victim=victim, fault="wrong-product"), tasks)
    assert wrong == [f"{operation}: differs from schoolbook"]


def test_a_program_that_says_nothing_passes_nothing():
    assert all("gave no reply" in found for found in failures(Probe(("true",)), KEMS + KERNELS))


def test_a_lost_machine_is_no_failed_check():
    class Gone(Host):
        def command(self, argv):
            return ["sh", "-c", "echo Connection closed >&2; exit 255"]

    with pytest.raises(UsageError, match=r"lost contact.*Connection closed"):
        Probe(("harness",), Gone()).check(KEMS, Depth.QUICK)


def test_the_generator_gives_nists_first_seed():
    assert vectors.known_answers("saber", 1).seeds[0].hex().startswith("061550234d158c5e")


@pytest.mark.parametrize(
    ("arguments", "given", "message"),
    [
        ([], "", "usage: "),
        (["answer", "frodo"], "", "no implementation 'frodo'"),
        (["answer", VICTIM], "sign 00", "unknown request 'sign'"),
        (["answer", VICTIM], "keygen 00", "coins must have 64 bytes"),
        (["answer", VICTIM], "keygen " + "zz" * 64, "not in lower-case hex"),
        (["answer", VICTIM], "decaps - - -", "too many inputs"),
        (["compare", "many"], "", "CASES must be a number"),
        (["time", "clock", "dice", "1", "0"], "control", "COINS must be free or shake"),
        (["time", "clock", "free", "0", "0"], "control", "ROUNDS must be a number"),
        (["time", "clock", "free", "1", "0"], "", "names no task"),
    ],
)
def test_the_harness_refuses_a_bad_request(native_harness, arguments, given, message):
    command = [*native_harness.command, *arguments]
    done = subprocess.run(command, input=given, capture_output=True, text=True)
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ({"status": 3, "pk": "00", "sk": "00"}, None),
        ({"status": 0, "pk": "00", "sk": "00"}, "did not refuse unusable coins"),
        ({"status": 1, "pk": "00", "sk": "00"}, "did not refuse unusable coins"),
        ({"status": 3, "pk": "00", "sk": "01"}, "refused the coins but did not zero its outputs"),
    ],
)
def test_unusable_coins_must_be_refused(reply, problem):
    calls = [call for call in vectors.corner_cases("sntrup761").calls if call.refused]
    assert len(calls) == 4
    assert calls[0].failure(reply) == (problem and f"corner case g-is-zero: keygen {problem}")
