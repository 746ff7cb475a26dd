"""Runs the trials of harness/secrets/trials.c, and compares their traces."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from kemrank.model.emulator import HEAP, Cpu, Memory
from kemrank.model.image import Image, ModelError
from kemrank.model.tracer import Divergence, TracedCpu

_COINS = ("random coins", "other coins", "coins of all zeros", "coins of all ones")
_MALFORMED = (
    "a secret key of all zeros",
    "a secret key of all ones",
    "a secret key of random bytes",
)
_CIPHERTEXTS = (
    "a valid ciphertext",
    "a ciphertext rejected for its first bit",
    "another secret key",
    "another valid ciphertext",
    "a ciphertext rejected for its last bit",
    *_MALFORMED,
)
TRIALS = {
    "keygen": _COINS,
    "encaps": _COINS,
    "decaps": _CIPHERTEXTS,
    "prepare-sk": ("a secret key", "another secret key", *_MALFORMED),
    "encaps-prepared": _COINS,
    "decaps-prepared": _CIPHERTEXTS,
}
_RUN = "kr_trials_run"


@dataclass(frozen=True)
class Leak:
    operation: str
    trial: str
    """The first whose trace is not that of the operation's first trial."""
    where: Divergence


@dataclass(frozen=True)
class Residue:
    """Secrets that an operation leaves behind. All sizes are bytes of stack."""

    operation: str
    length: int
    declared: int
    needed: int
    """What it would have to declare, or 0 if nothing would do."""


class Trials:
    """One emulated core. It serves one thread."""

    def __init__(self, image: Image, hwcap: int, tracer: Path) -> None:
        self.memory = Memory(image, hwcap)
        self.plain = Cpu(self.memory)
        self.plain.link()
        self.traced = TracedCpu(self.memory, tracer)

    def _open(self, identifier: str) -> None:
        self.memory.write(HEAP, identifier.encode() + b"\0")
        if not self.plain.call("kr_trials_open", HEAP) & 1:
            raise ModelError(f"this core cannot run {identifier}")

    def leaks(self, identifier: str) -> Iterator[Leak]:
        """At most one for each operation."""
        self._open(identifier)
        for number, (operation, trials) in enumerate(TRIALS.items()):
            load = partial(self.plain.call, "kr_trials_load", number)
            traces = []
            for index, trial in enumerate(trials):
                load(index)
                traces.append(self.traced.trace(_RUN))
                if not self.plain.call("kr_trials_finish") & 1:
                    raise ModelError(f"{operation} gave a wrong result for {trial}")
            if odd := next((i for i, trace in enumerate(traces) if trace != traces[0]), None):
                where = self.traced.divergence(_RUN, partial(load, 0), partial(load, odd))
                yield Leak(operation, trials[odd], where)

    def residues(self, identifier: str) -> Iterator[Residue]:
        """At most one for each operation."""
        self._open(identifier)
        for number, operation in enumerate(TRIALS):
            if length := self.plain.call("kr_trials_residue", number):
                declared = self.plain.call("kr_trials_declared", number)
                needed = self.plain.call("kr_trials_needed", number)
                yield Residue(operation, length, declared, needed)
