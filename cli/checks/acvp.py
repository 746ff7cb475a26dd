"""NIST's ML-KEM tests, from a folder laid out like gen-val/json-files of the ACVP-Server."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, BeforeValidator, StrictBool, ValidationError

from kemrank.cli.checks.vectors import VECTORS, Batch, Call, read_json
from kemrank.errors import UsageError

FOLDERS = ("ML-KEM-keyGen-FIPS203", "ML-KEM-encapDecap-FIPS203")
FILE = "internalProjection.json"
_SIZE_OF = {"ek": "pk_bytes", "dk": "sk_bytes", "c": "ct_bytes"}
_SEED_BYTES = 32


def _from_hex(text: object) -> bytes:
    if not isinstance(text, str):
        raise ValueError("it should be a string of hex digits")
    try:
        return bytes.fromhex(text)
    except ValueError:
        raise ValueError("it should be an even number of hex digits") from None


_Hex = Annotated[bytes, BeforeValidator(_from_hex)] | None
_Set = Literal["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"]


class _Keys(BaseModel):
    """Some releases give a whole group one key."""

    ek: _Hex = None
    dk: _Hex = None


class _Test(_Keys):
    tcId: int
    testPassed: StrictBool | None = None
    d: _Hex = None
    z: _Hex = None
    m: _Hex = None
    c: _Hex = None
    k: _Hex = None


class _Group(_Keys):
    parameterSet: _Set
    function: Literal[
        "keyGen", "encapsulation", "decapsulation", "encapsulationKeyCheck", "decapsulationKeyCheck"
    ] = "keyGen"
    tests: list[_Test]


class _Document(BaseModel):
    testGroups: list[_Group]


def load(folder: Path) -> dict[str, Batch]:
    """The tests of each ML-KEM set."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder; it should hold {' and '.join(FOLDERS)}")
    sizes = read_json(VECTORS / "kat-digests.json")
    calls: dict[str, list[Call]] = defaultdict(list)
    for path in (folder / name / FILE for name in FOLDERS):
        covered = set()
        for group in _groups(path):
            name = group.parameterSet.lower()
            for test in group.tests:
                try:
                    call = _call(group, test, sizes[name])
                except ValueError as error:
                    raise UsageError(f"{path}: test {test.tcId} {error}") from None
                if call:
                    calls[name].append(call)
                    covered.add(group.parameterSet)
        if missing := [name for name in get_args(_Set) if name not in covered]:
            raise UsageError(f"{path} has no tests for {', '.join(missing)}")
    return {name: Batch("NIST ACVP", found) for name, found in calls.items()}


def _groups(path: Path) -> list[_Group]:
    document = read_json(path)
    if not isinstance(document, dict):
        raise UsageError(f"{path} is not an ACVP file: it should be an object with testGroups")
    try:
        groups = _Document.model_validate(document).testGroups
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] == "model_type":
            problem = "it should be an object"
        raise UsageError(f"{path} is not an ACVP file: {where}: {problem}") from None
    for index, group in enumerate(groups):
        if (group.function == "keyGen") != (path.parent.name == FOLDERS[0]):
            raise UsageError(f"{path}: testGroups.{index} names no function that this file holds")
    return groups


def _call(group: _Group, test: _Test, sizes: dict[str, int]) -> Call | None:
    """None for a key that is invalid by its length, which the library's interface cannot take."""
    case = f"ACVP {group.function} {test.tcId}"

    def size(name: str) -> int:
        return sizes[_SIZE_OF[name]] if name in _SIZE_OF else _SEED_BYTES

    def given(name: str) -> bytes:
        data: bytes | None = getattr(test, name) or getattr(group, name, None)
        if data is None:
            raise ValueError(f"has no {name}")
        return data

    def value(name: str) -> str:
        if len(given(name)) != size(name):
            raise ValueError(f"has {len(given(name))} bytes in {name}, not {size(name)}")
        return given(name).hex()

    match group.function:
        case "keyGen":
            keys = {"pk": value("ek"), "sk": value("dk")}
            return Call(case, "keygen", (value("d") + value("z"),), keys)
        case "encapsulation":
            outputs = {"ct": value("c"), "ss": value("k")}
            return Call(case, "encaps", (value("ek"), value("m")), outputs)
        case "decapsulation":
            return Call(case, "decaps", (value("c"), value("dk")), {"ss": value("k")})

    if test.testPassed is None:
        raise ValueError("has no testPassed")
    key, refused = "ek" if group.function == "encapsulationKeyCheck" else "dk", not test.testPassed
    if refused and len(given(key)) != size(key):
        return None
    if key == "ek":
        return Call(case, "encaps", (value("ek"), "00" * size("m")), refused=refused)
    return Call(case, "decaps", ("00" * size("c"), value("dk")), refused=refused)
