"""x86-64 code on this CPU, stepped through: its traces must not change with the secrets."""

import json
import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from threading import Event
from typing import Literal, NamedTuple, get_args

from kemrank.cli.builds.binutils import Binutils, Place
from kemrank.cli.checks.probe import verdict
from kemrank.cli.constant_time.inspector import describe_leak
from kemrank.cli.constant_time.mappings import Mappings
from kemrank.cli.constant_time.strides import Stride, stride_in
from kemrank.cli.hosts.child import ChildError
from kemrank.ids import Id
from kemrank.model.trials import TRIALS
from kemrank.reports.results import Check, Feature

METHOD = "the same branches, addresses and masks for all secrets tried, stepped on this CPU"
PROGRAM = "harness/secrets/kemrank-steps"
OPTIONAL = {"avx2": {"sha-ni", "vaes"}, "avx512": set(get_args(Feature))}


class Run(NamedTuple):
    value: int
    features: list[str]
    """The optional ones that were on."""
    stops: list[bytes]


class Stepper:
    """A process of harness/secrets/steps.c, which describes the requests."""

    def __init__(self, program: Path, identifier: str, cancel: Event) -> None:
        self.program, self._cancel = program.resolve(), cancel
        self.strides: dict[int, Stride] = {}
        """All that have run, by their addresses."""
        self._mappings: Mappings | None = None
        pipe = subprocess.PIPE
        self._child = subprocess.Popen([program, identifier], stdin=pipe, stdout=pipe)

    def close(self) -> None:
        self._child.kill()
        self._child.communicate()

    def _send(self, *words: str | int) -> None:
        assert self._child.stdin
        line = " ".join(word if isinstance(word, str) else f"{word:x}" for word in words)
        with suppress(BrokenPipeError):  # Its output ends too, and then we say why.
            self._child.stdin.write(f"{line}\n".encode())
            self._child.stdin.flush()

    def _locate(self, address: int) -> tuple[Path, int]:
        if not self._mappings:
            maps = Path(f"/proc/{self._child.pid}/maps").read_bytes()
            self._mappings = Mappings(os.fsdecode(maps))
        return self._mappings.locate(address)

    def is_ours(self, address: int) -> bool:
        return self._locate(address)[0] == self.program

    def _teach(self, start: int) -> None:
        stride = self.strides[start] = stride_in(*self._locate(start))
        stops = [start + stop for stop in stride.stops]
        self._send(len(stops), *stops, len(stride.words), *stride.words)

    def run(
        self, mode: Literal["watch", "digest", "list"], path: int, operation: str, trial: int
    ) -> Run:
        if self._cancel.is_set():
            raise ChildError("was cancelled")
        self._send(mode, path, list(TRIALS).index(operation), trial)
        stops: list[bytes] = []
        for line in self._child.stdout or ():
            if line.startswith(b"?"):
                self._teach(int(line[1:], 16))
            elif line.startswith(b"="):
                _, right, value, states = line.decode().split()
                if right != "1":
                    raise ChildError(f"gave a wrong result for {TRIALS[operation][trial]}")
                features = [name for name, state in json.loads(states).items() if state == "on"]
                return Run(int(value, 16), features, stops)
            else:
                stops.append(line)
        status = self._child.wait()
        ending = signal.strsignal(-status) if status < 0 else f"status {status}"
        raise ChildError(f"ended the program: {ending}")

    def divergence(self, path: int, operation: str, trial: int) -> tuple[str, Place]:
        """What first differs from trial 0. Within the C library, the place is that of the call."""
        one, other = (self.run("list", path, operation, each).stops for each in (0, trial))
        pairs = enumerate(zip(one, other, strict=False))
        index = next((i for i, (a, b) in pairs if a != b), None)
        if index is None:
            raise ChildError("took two paths with the same inputs")
        (start, *words), (rival, *others) = one[index].split(), other[index].split()
        starts = (int(one[i].split()[0], 16) for i in reversed(range(index)))
        trail = (each + self.strides[each].instructions[-1].ip for each in starts)
        what, found = "a branch", []
        if start == rival:
            uses = zip(self.strides[int(start, 16)].words.values(), words, others, strict=True)
            what, offset = next(use for use, a, b in uses if a != b)
            found = [int(start, 16) + offset]
        ours = (at for each in (found, trail) for at in each if self.is_ours(at))
        places = Binutils().places(self.program, list(islice(ours, 3)))  # past a linker's stub
        return what, next((each for each in places if each.function[:2] != "0x"), places[0])


@dataclass
class Outcome:
    check: Check | None = None
    """None if Valgrind has seen all of the code that this CPU can run."""
    lacking: set[str] = field(default_factory=set)


def _distinct_paths(stepper: Stepper, operation: str, count: int) -> Iterator[tuple[int, Run]]:
    """The paths of common/cpu.h whose first trials differ, each with the fewest features."""
    seen = set()
    for path in reversed(range(count)):
        first = stepper.run("digest", path, operation, 0)
        if first.value not in seen:
            seen.add(first.value)
            yield path, first


def examine(program: Path, identifier: str, under_valgrind: bool, cancel: Event) -> Outcome:
    """If Valgrind has run the implementation, only operations with several paths are left."""
    outcome, cases = Outcome(), 0
    failures: dict[tuple[str, Place | None], str] = {}
    with closing(Stepper(program, identifier, cancel)) as stepper:
        for operation, trials in TRIALS.items():
            try:
                # These two also make the later operations' inputs.
                asks, present, _ = max(stepper.run("watch", 0, operation, each) for each in (0, 1))
                if asks:
                    outcome.lacking = OPTIONAL.get(Id(identifier).backend, set()) - {*present}
                count = 2 ** len(present) if asks else 1
                if under_valgrind and count == 1:
                    continue
                paths = list(_distinct_paths(stepper, operation, count))
                for path, first in paths if len(paths) > 1 or not under_valgrind else ():
                    cases += len(trials)
                    for odd in range(1, len(trials)):
                        if stepper.run("digest", path, operation, odd).value != first.value:
                            what, place = stepper.divergence(path, operation, odd)
                            leak = describe_leak(operation, trials[odd], what, place)
                            if asks and first.features:
                                leak += f", with {' and '.join(first.features)}"
                            failures.setdefault((operation, place), leak)
                            break
            except ChildError as error:
                failures[operation, None] = f"{operation} {error}"
                break
    if cases or failures:
        outcome.check = verdict(METHOD, cases, list(failures.values()))
    return outcome
