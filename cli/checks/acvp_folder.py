"""Finds and reads the ML-KEM files in a folder like gen-val/json-files of NIST's ACVP-Server."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, StrictBool, StringConstraints, ValidationError

from kemrank.cli.checks.vectors import MAX_FILE_BYTES, read_json
from kemrank.errors import UsageError

FILE = "internalProjection.json"
PROMPT, ANSWERS = "prompt.json", "expectedResults.json"
MOST_TESTS = 4000
"""This limit, and that on bytes, are for all of a folder's ML-KEM files together."""
MOST_FILES = 20_000
_WITHOUT_TESTS = ("registration.json", "validation.json")
_ML_KEM = re.compile("ml[-_ ]?kem", re.IGNORECASE)
_HEAD_BYTES = 4096


def _from_hex(text: object) -> bytes:
    if not isinstance(text, str):
        raise ValueError("it should be a string of hex digits")
    try:
        return bytes.fromhex(text)
    except ValueError:
        raise ValueError("it should be an even number of hex digits") from None


_Hex = Annotated[bytes, BeforeValidator(_from_hex)] | None


class _Keys(BaseModel):
    """Some releases give a whole group one key."""

    ek: _Hex = None
    dk: _Hex = None
    d: _Hex = None
    z: _Hex = None
    seed: _Hex = None


class Test(_Keys):
    tcId: int
    testPassed: StrictBool | None = None
    m: _Hex = None
    c: _Hex = None
    k: _Hex = None


class _Tests(_Keys):
    tgId: int | None = None
    tests: list[Test]


class Group(_Tests):
    parameterSet: Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True)]
    function: str | None = None
    keyFormat: str | None = None


class _Answers(BaseModel):
    testGroups: list[_Tests]


class Document(BaseModel):
    algorithm: str = "ML-KEM"
    mode: str | None = None
    revision: str = "FIPS203"
    testGroups: list[Group]


_Model = TypeVar("_Model", Document, _Answers)


@dataclass
class Folder:
    root: Path
    documents: dict[Path, Document] = field(default_factory=dict)
    """With their answers. The paths are relative to the root."""
    left_out: list[str] = field(default_factory=list)
    """Each file that is not among the documents, and why."""
    _bytes: int = 0
    _tests: int = 0

    def parse(self, name: Path, model: type[_Model]) -> _Model:
        path = self.root / name
        self._bytes += path.stat().st_size
        if self._bytes > MAX_FILE_BYTES:
            raise UsageError(f"{path} takes the files over the limit of {MAX_FILE_BYTES >> 20} MiB")
        tree = read_json(path)
        if isinstance(tree, list) and len(tree) == 2:  # A server puts its version first.
            tree = tree[1]
        if not isinstance(tree, dict):
            raise UsageError(f"{path} is not an ACVP file: it should be an object with testGroups")
        self._tests += _count(tree.get("testGroups"))
        if self._tests > MOST_TESTS:
            raise UsageError(f"{path} takes the files over the limit of {MOST_TESTS:,} tests")
        try:
            return model.model_validate(tree)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            problem = first["msg"].removeprefix("Value error, ")
            if first["type"] == "model_type":
                problem = "it should be an object"
            raise UsageError(f"{path} is not an ACVP file: {where}: {problem}") from None


def _count(groups: Any) -> int:
    """Of the tests in JSON that nothing has checked yet. A group counts as one at least."""
    if not isinstance(groups, list):
        return 0
    members = (each.get("tests") if isinstance(each, dict) else None for each in groups)
    return sum(max(len(tests), 1) if isinstance(tests, list) else 1 for tests in members)


def _files(root: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    seen, count = {root.resolve()}, 0
    for parent, folders, names in os.walk(root, onerror=refuse, followlinks=True):
        real = {Path(parent, name).resolve(): name for name in folders if name[0] != "."}
        folders[:] = sorted(name for path, name in real.items() if path not in seen)
        seen |= real.keys()
        count += len(names) + len(folders)
        if count > MOST_FILES:
            raise UsageError(f"{root} is over the limit of {MOST_FILES:,} files")
        yield from (
            Path(parent, name).relative_to(root) for name in sorted(names) if name[0] != "."
        )


def _is_for_ml_kem(root: Path, name: Path) -> bool:
    """Other algorithms have files of many megabytes, so only the start of each is read."""
    if _ML_KEM.search(str(name)):
        return True
    if name.suffix.lower() != ".json" or not (root / name).is_file():
        return False
    with (root / name).open("rb") as file:
        return bool(_ML_KEM.search(file.read(_HEAD_BYTES).replace(b"\0", b"").decode("latin-1")))


def _join(prompt: Document, answers: _Answers, path: Path) -> None:
    """Gives each test of the prompt its answer, from the file at `path`."""
    numbers = [test.tcId for group in answers.testGroups for test in group.tests]
    by_group = len(set(numbers)) < len(numbers)
    waiting = {
        (group.tgId if by_group else None, test.tcId): test
        for group in answers.testGroups
        for test in group.tests
    }
    if len(waiting) < len(numbers):
        raise UsageError(f"{path} has two answers with the same tcId")
    for group in prompt.testGroups:
        for test in group.tests:
            answer = waiting.pop((group.tgId if by_group else None, test.tcId), None)
            if answer is None:
                raise UsageError(f"{path} has no answer to test {test.tcId}")
            for name, value in answer.model_dump(exclude_none=True).items():
                if getattr(test, name) not in (None, value):
                    raise UsageError(f"{path}: test {test.tcId} has another {name} in the prompt")
                setattr(test, name, value)
    for _, number in waiting:
        raise UsageError(f"{path} answers test {number}, which the prompt does not have")


def _read(root: Path) -> Folder:
    folder, names = Folder(root), list(_files(root))
    ours = [name for name in names if _is_for_ml_kem(root, name)]
    foreign = set(names).difference(ours)
    spelled = {(name.parent, name.name.lower()): name for name in names}

    def partner(name: Path, own: str, other: str) -> Path | None:
        stems = (Path(each).stem.lower() for each in (own, other))
        return spelled.get((name.parent, name.name.lower().replace(next(stems), next(stems))))

    for name in ours:
        lower = name.name.lower()
        if lower in _WITHOUT_TESTS:
            continue
        if not lower.endswith(".json"):
            folder.left_out.append(f"{name}: it is not a JSON file")
        elif Path(ANSWERS).stem.lower() in lower:
            if (prompt := partner(name, ANSWERS, PROMPT)) is None or prompt in foreign:
                folder.left_out.append(f"{name}: it has no {PROMPT} beside it")
        elif Path(PROMPT).stem not in lower:
            folder.documents[name] = folder.parse(name, Document)
        elif answers := partner(name, PROMPT, ANSWERS):
            folder.documents[name] = folder.parse(name, Document)
            _join(folder.documents[name], folder.parse(answers, _Answers), root / answers)
            foreign.discard(answers)
        else:
            folder.left_out.append(f"{name}: it has no {ANSWERS} beside it")
    if others := sorted({name.parts[0] for name in foreign}):
        more = f" and {len(others) - 5} more" if len(others) > 5 else ""
        folder.left_out.append(f"{', '.join(others[:5])}{more}: files that do not name ML-KEM")
    return folder


def read(root: Path) -> Folder:
    try:
        return _read(root)
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from None
