"""NIST's ML-KEM tests, as calls to make and the replies that they must get."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from kemrank.cli.checks import acvp_folder
from kemrank.cli.checks.acvp_folder import ANSWERS, FILE, PROMPT, Document, Group, Test
from kemrank.cli.checks.vectors import VECTORS, Batch, Call, read_json
from kemrank.errors import UsageError

FOLDERS = ("ML-KEM-keyGen-FIPS203", "ML-KEM-encapDecap-FIPS203")
METHOD = "NIST ACVP"
_SETS = ("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024")
_KEY_CHECKS = {"encapsulationKeyCheck": "ek", "decapsulationKeyCheck": "dk"}
_FUNCTIONS = ("keyGen", "encapsulation", "decapsulation", *_KEY_CHECKS)
_KEY_FORMATS = (None, "none", "expanded", "seed")
_SIZE_OF = {"ek": "pk_bytes", "dk": "sk_bytes", "c": "ct_bytes"}
_SEED_BYTES = 32
_BY_LENGTH = "whose keys are invalid by their length, since the library takes no lengths"


@dataclass
class Tests:
    batches: dict[str, Batch] = field(default_factory=dict)
    """By the name of the set."""
    left_out: list[str] = field(default_factory=list)
    """Each file or group that is not all among the batches, and why."""


def load(root: Path) -> Tests:
    if not root.is_dir():
        raise UsageError(f"{root} is not a folder; it should hold {' and '.join(FOLDERS)}")
    folder = acvp_folder.read(root)
    tests = Tests(left_out=folder.left_out)
    covered: set[tuple[str, bool]] = set()
    calls: dict[str, dict[str, Call]] = defaultdict(dict)
    for name, document in folder.documents.items():
        try:
            found = _calls_of(name, document, tests.left_out)
        except ValueError as error:
            raise UsageError(f"{root / name}: {error}") from None
        for group, steps in found:
            covered.add((group.parameterSet, group.function in (None, "keyGen")))
            # A prompt repeats the tests of the whole file beside it.
            calls[group.parameterSet.lower()] |= {f"{steps}{step}": step for step in steps}
    for is_keygen, usual in zip((True, False), FOLDERS, strict=True):
        if missing := [name for name in _SETS if (name, is_keygen) not in covered]:
            causes = [each for each in tests.left_out if not each.endswith(_BY_LENGTH)]
            raise UsageError(
                f"{root} has no tests for {', '.join(missing)} such as {usual} holds, in {FILE} "
                f"or in {PROMPT} and {ANSWERS}"
                + "".join(f"; left out {each}" for each in causes[:3])
            )
    tests.batches = {name: Batch(METHOD, list(each.values())) for name, each in calls.items()}
    return tests


def _calls_of(
    name: Path, document: Document, left_out: list[str]
) -> list[tuple[Group, list[Call]]]:
    """Each test's group and calls. What cannot be run is added to `left_out`."""
    if document.algorithm.upper() != "ML-KEM" or not document.revision.startswith("FIPS203"):
        left_out.append(f"{name}: it is for {document.algorithm}, revision {document.revision}")
        return []
    if not document.testGroups:
        left_out.append(f"{name}: it has no tests")
    sizes = read_json(VECTORS / "kat-digests.json")
    source = name.parent if name.name in (FILE, PROMPT) and name.parent.name else name
    is_keygen = "encapdecap" not in (document.mode or str(name)).lower()
    found = []
    seen: Counter[tuple[str, str, int]] = Counter()
    for index, group in enumerate(document.testGroups):
        if group.function is None and not is_keygen:
            raise ValueError(f"testGroups.{index} names no function")
        title = f"{name}, group {index + 1 if group.tgId is None else group.tgId}"
        if reason := _unknown(group):
            left_out.append(f"{title}: {reason}")
            continue
        function, unfit = group.function or "keyGen", 0
        for test in group.tests:
            try:
                steps = _calls(function, group, test, sizes[group.parameterSet.lower()])
            except ValueError as error:
                raise ValueError(f"test {test.tcId} {error}") from None
            seen[key := (group.parameterSet, function, test.tcId)] += 1
            again = f" ({seen[key]})" if seen[key] > 1 else ""
            case = f"{source}: ACVP {function} {test.tcId}{again}"
            if steps:
                found.append((group, [replace(step, case=case) for step in steps]))
            unfit += not steps
        if unfit:
            left_out.append(f"{title}: {unfit} of its {len(group.tests)} tests, {_BY_LENGTH}")
    return found


def _unknown(group: Group) -> str | None:
    for key, known in (
        ("parameterSet", _SETS),
        ("function", (None, *_FUNCTIONS)),
        ("keyFormat", _KEY_FORMATS),
    ):
        if getattr(group, key) not in known:
            return f"its {key} {getattr(group, key)!r:.60} is unknown"
    return None if group.tests else "it has no tests"


def _calls(function: str, group: Group, test: Test, sizes: dict[str, int]) -> list[Call]:
    """No calls for a key that is invalid by its length."""

    def size(name: str) -> int:
        return sizes[_SIZE_OF[name]] if name in _SIZE_OF else _SEED_BYTES * (1 + (name == "seed"))

    def has(name: str) -> bytes | None:
        data: bytes | None = getattr(test, name) or getattr(group, name, None)
        return data

    def given(name: str) -> bytes:
        if (data := has(name)) is None:
            raise ValueError(f"has no {name}")
        return data

    def value(name: str) -> str:
        if len(given(name)) != size(name):
            raise ValueError(f"has {len(given(name))} bytes in {name}, not {size(name)}")
        return given(name).hex()

    def keygen(*known: str) -> Call:
        seed = value("seed") if has("seed") and not has("d") else value("d") + value("z")
        return Call("", "keygen", (seed,), {{"ek": "pk", "dk": "sk"}[n]: value(n) for n in known})

    match function:
        case "keyGen":
            return [keygen("ek", "dk")]
        case "encapsulation":
            outputs = {"ct": value("c"), "ss": value("k")}
            return [Call("", "encaps", (value("ek"), value("m")), outputs)]
        case "decapsulation" if group.keyFormat != "seed" and (has("dk") or not has("d")):
            return [Call("", "decaps", (value("c"), value("dk")), {"ss": value("k")})]
        case "decapsulation":
            decaps = Call("", "decaps", (value("c"), "-"), {"ss": value("k")})
            return [keygen(*filter(has, ("ek", "dk"))), decaps]

    if test.testPassed is None:
        raise ValueError("has no testPassed")
    key, refused = _KEY_CHECKS[function], not test.testPassed
    if refused and len(given(key)) != size(key):
        return []
    if key == "ek":
        return [Call("", "encaps", (value("ek"), "00" * size("m")), refused=refused)]
    return [Call("", "decaps", ("00" * size("c"), value("dk")), refused=refused)]
