"""Known answers and corner cases, as calls to make and the replies that they must get."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from kemrank.cli.hosts.child import Reply
from kemrank.cli.setup.paths import SOURCES
from kemrank.errors import UsageError
from kemrank.reports.read import encoding

VECTORS = SOURCES / "vectors"
MAX_FILE_BYTES = 16 << 20
_MOST_BRACKETS = 1_000_000
"""Each list or object costs far more memory than its text."""
_INVALID_KEY, _UNUSABLE_COINS = 1, 3


@dataclass(frozen=True)
class Call:
    """A request to the probe's `answer` command."""

    case: str
    operation: str
    inputs: tuple[str, ...]
    """In lower-case hex. "-" stands for the latest output of that name."""
    outputs: dict[str, str] = field(default_factory=dict)
    """Those that are known."""
    refused: bool = False
    """Whether a key check must fail, or key generation find its coins unusable."""

    def __str__(self) -> str:
        return " ".join((self.operation, *self.inputs))

    @property
    def prepared(self) -> "Call | None":
        """The same call by way of a prepared key, if it takes a key."""
        takes_key = self.operation in ("encaps", "decaps")
        return replace(self, operation=f"{self.operation}-prepared") if takes_key else None

    def difference(self, reply: Reply, plain: Reply) -> str | None:
        """For a prepared call: how its reply differs from the plain call's."""
        names = [name for name in ("status", "ct", "ss") if reply.get(name) != plain.get(name)]
        problem = reply.get("fault") or (
            names and f"differs from the plain call in {' and '.join(names)}"
        )
        return f"{self.case}: {self.operation} {problem}" if problem else None

    def failure(self, reply: Reply) -> str | None:
        problem = self._problem(reply)
        return problem and f"{self.case}: {self.operation} {problem}"

    def _problem(self, reply: Reply) -> str | None:
        status = reply.get("status")
        if "fault" in reply:
            return str(reply["fault"])
        if self.refused:
            return self._problem_with_refusal(reply)
        if status != 0:
            return f"failed with status {status}"
        wrong = [name for name, value in self.outputs.items() if reply.get(name) != value]
        return f"gave the wrong {' and '.join(wrong)}" if wrong else None

    def _problem_with_refusal(self, reply: Reply) -> str | None:
        if self.operation == "keygen":
            status, bad, what = _UNUSABLE_COINS, "unusable coins", "coins"
        else:
            status, bad, what = _INVALID_KEY, "an invalid key", "key"
        if reply.get("status") != status:
            return f"did not refuse {bad}"
        left = "".join(reply.get(name, "") for name in ("pk", "sk", "ct", "ss")).strip("0")
        return f"refused the {what} but did not zero its outputs" if left else None


@dataclass(frozen=True)
class Batch:
    """Calls from one source."""

    method: str
    calls: list[Call]

    @property
    def cases(self) -> int:
        return len({call.case for call in self.calls})

    def failures(self, replies: Sequence[Reply]) -> list[str]:
        found = (call.failure(reply) for call, reply in zip(self.calls, replies, strict=True))
        return [failure for failure in found if failure]


@dataclass(frozen=True)
class KnownAnswers(Batch):
    """All three operations per seed, held to the digest of their records in NIST's format."""

    seeds: list[bytes]
    digest: str

    def failures(self, replies: Sequence[Reply]) -> list[str]:
        failures = super().failures(replies)
        records = []
        for count, seed in enumerate(self.seeds):
            keys, sent, received = replies[3 * count : 3 * count + 3]
            if received.get("ss") != sent.get("ss"):
                failures.append(f"known answer {count}: decaps and encaps give different secrets")
            values = {"seed": seed.hex()} | keys | sent
            lines = (
                f"{name} = {values.get(name, '').upper()}\n"
                for name in ("seed", "pk", "sk", "ct", "ss")
            )
            records.append(f"count = {count}\n" + "".join(lines))
        if hashlib.sha256("\n".join(records).encode()).hexdigest() != self.digest:
            failures.insert(0, f"the {self.method} of the known answers is wrong")
        return failures


class Drbg:
    """The generator of NIST's known-answer tests: AES-256 CTR_DRBG with no derivation function."""

    def __init__(self, seed: bytes) -> None:
        self._state = bytes(48)
        self._state = bytes(a ^ b for a, b in zip(self._stream(48), seed, strict=True))

    def _stream(self, length: int) -> bytes:
        key, counter = self._state[:32], self._state[32:]
        cipher = Cipher(algorithms.AES(key), modes.CTR(counter)).encryptor()
        return cipher.update(bytes(16 + length))[16:]  # The counter steps before each block.

    def draw(self, length: int) -> bytes:
        whole_blocks = length + -length % 16
        stream = self._stream(whole_blocks + 48)
        self._state = stream[whole_blocks:]
        return stream[:length]


def read_json(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise UsageError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MiB")
        if data.count(b"[") + data.count(b"{") > _MOST_BRACKETS:
            raise UsageError(f"{path} is over the limit of {_MOST_BRACKETS:,} lists and objects")
        return json.loads(encoding.decode(data, str(path)))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"{path} is not valid JSON: {error}") from None
    except RecursionError:
        raise UsageError(f"{path} is nested too deeply") from None


@cache
def known_answers(name: str, count: int) -> KnownAnswers:
    """The first case, or all 100, of a set."""
    path = VECTORS / "kat-digests.json"
    entry = read_json(path).get(name)
    if entry is None:
        raise UsageError(f"{path} has no known answers for {name}")
    master = Drbg(bytes(range(48)))
    seeds = [master.draw(48) for _ in range(count)]
    calls = []
    for index, seed in enumerate(seeds):
        generator = Drbg(seed)
        keygen, encaps = (
            b"".join(map(generator.draw, entry[sizes])).hex()
            for sizes in ("keygen_calls", "encaps_calls")
        )
        case = f"known answer {index}"
        calls += [
            Call(case, "keygen", (keygen,)),
            Call(case, "encaps", ("-", encaps)),
            Call(case, "decaps", ("-", "-")),
        ]
    digest = entry[{1: "sha256_1", 100: "sha256_100_bare"}[count]]
    return KnownAnswers(f"{count}-case digest", calls, seeds, digest)


@cache
def corner_cases(name: str) -> Batch:
    path = VECTORS / "edge" / f"{name}.json"
    calls: list[Call] = []
    for case in read_json(path)["cases"]:
        found = list(_corner_calls(case))
        if not found:
            raise UsageError(f"{path}: case {case['id']} has nothing to check")
        calls += found
    return Batch("corner cases", calls)


def _corner_calls(case: dict[str, Any]) -> Iterator[Call]:
    name = f"corner case {case['id']}"

    def pick(*fields: str) -> dict[str, str]:
        return {key: case[key] for key in fields}

    if case.get("coins_valid") is False:
        yield Call(name, "keygen", (case["keygen_coins"],), refused=True)
    elif "keygen_coins" in case:
        yield Call(name, "keygen", (case["keygen_coins"],), pick("pk", "sk"))
    if case.get("pk_valid") is False:
        yield Call(name, "encaps", (case["pk"], case["encaps_coins"]), refused=True)
    elif "encaps_coins" in case:
        yield Call(name, "encaps", (case["pk"], case["encaps_coins"]), pick("ct", "ss"))
    if False in (case.get("sk_valid"), case.get("ct_valid")):
        yield Call(name, "decaps", (case["ct"], case["sk"]), refused=True)
    elif {"sk", "ct", "ss"} <= case.keys():
        yield Call(name, "decaps", (case["ct"], case["sk"]), pick("ss"))
    if "bad_ct" in case:
        yield Call(name, "decaps", (case["bad_ct"], case["sk"]), {"ss": case["bad_ss"]})
