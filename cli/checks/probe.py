"""Lists and checks what a built program can run: kemrank-probe, or kemrank-harness."""

import shlex
from collections import defaultdict
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path
from threading import Event

from pydantic import TypeAdapter

from kemrank.cli.catalogue import Catalogue, Implementation, Task
from kemrank.cli.checks import acvp as acvp_files
from kemrank.cli.checks import vectors, x25519
from kemrank.cli.hosts.child import ChildError, Reply, replies
from kemrank.cli.hosts.host import Host
from kemrank.cli.hosts.parallel import core_count, in_parallel
from kemrank.cli.ui import Advance
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.reports import hybrids
from kemrank.reports.results import PREPARED_OPERATIONS, Check, Features, SetInfo

PATIENCE = 120.0
"""Seconds that one call may take, under an emulator on a busy machine too."""

MAX_FAILURES = 5
PREPARED_METHOD = "prepared keys"


class Depth(Enum):
    QUICK = "quick"
    FULL = "full"


_KNOWN_ANSWERS = {Depth.QUICK: 1, Depth.FULL: 100}
_RANDOM_INPUTS = {Depth.QUICK: 4, Depth.FULL: 16}


@dataclass(frozen=True)
class Probe:
    command: tuple[str, ...]
    """The program on its host, after any emulator."""
    host: Host = field(default_factory=Host)
    password: str | None = field(default=None, repr=False, kw_only=True)
    """For the sudo that starts the command."""

    def ask(
        self,
        arguments: Sequence[str],
        lines: Iterable[str] = (),
        cancel: Event | None = None,
        patience: float | None = None,
    ) -> closing[Generator[Reply, None, None]]:
        """A context that gives the replies to one command. They may end in a ChildError."""
        argv = self.host.command([*self.command, *arguments])
        return closing(replies(argv, lines, patience or PATIENCE, cancel, self.password))

    def listing(self, command: str = "list") -> list[Reply]:
        try:
            with self.ask([command]) as entries:
                return list(entries)
        except ChildError as error:
            raise UsageError(f"{shlex.join([*self.command, command])}: {error}") from None

    def features(self) -> Features:
        """What the program says of each optional feature. Only x86-64 has any."""
        said = {name: state for reply in self.listing("features") for name, state in reply.items()}
        return TypeAdapter(Features).validate_python(said)

    def without(self, features: Iterable[str]) -> "Probe":
        """The same program, with those hidden from our code. Peers must join it afterwards."""
        options = (word for name in features for word in ("--without", name))
        return replace(self, command=(*self.command, *options))

    def catalogue(self) -> Catalogue:
        """What the program holds."""
        found = Catalogue({}, [], [], [])
        for entry in self.listing():
            _enter(found, entry)
        return found

    def check(
        self,
        tasks: Sequence[Task],
        depth: Depth,
        acvp: Path | None = None,
        advance: Advance = lambda steps: None,
    ) -> dict[Task, Check]:
        """Checks every task. Each id has a process of its own, so a crash fails no other."""
        nist = acvp_files.load(acvp).batches if acvp is not None else {}
        groups: dict[tuple[str, Id], list[Task]] = defaultdict(list)
        for task in tasks:
            groups[task.kind, task.id].append(task)

        cancel = Event()

        def check(key: tuple[str, Id]) -> list[Check]:
            kind, identifier = key
            if kind == "kem":
                return self._check_kem(groups[key], _batches(identifier, depth, nist), cancel)
            return self._compare(groups[key], depth, cancel)

        checks: dict[Task, Check] = {}
        with closing(in_parallel(check, groups, cancel, core_count(self.host))) as finished:
            for key, outcomes in finished:
                checks.update(zip(groups[key], outcomes, strict=True))
                advance(len(outcomes))
        return {task: checks[task] for task in tasks}

    def _check_kem(
        self, tasks: list[Task], batches: list[vectors.Batch], cancel: Event
    ) -> list[Check]:
        """If a task has prepared keys, each call that takes a key is followed by its twin."""
        prepared = any(task.is_prepared for task in tasks)
        plain = [call for batch in batches for call in batch.calls]
        calls = [each for call in plain for each in (call, prepared and call.prepared) if each]
        answers, ending = self.collect(["answer", tasks[0].id], list(map(str, calls)), cancel)
        failures = []
        if ending and len(answers) < len(calls):
            stopped = calls[len(answers)]
            failures.append(f"{stopped.case}: {stopped.operation} {ending}")
        elif ending:
            failures.append(ending)
        twins = {at for at, call in enumerate(calls) if call.operation in PREPARED_OPERATIONS}
        differences = [
            calls[at].difference(answer, answers[at - 1])
            for at, answer in enumerate(answers)
            if at in twins
        ]
        answers = [answer for at, answer in enumerate(answers) if at not in twins]
        for batch in batches:
            own, answers = answers[: len(batch.calls)], answers[len(batch.calls) :]
            if len(own) == len(batch.calls):
                failures += batch.failures(own)
        failures += filter(None, differences)
        method = ", ".join([batch.method for batch in batches] + [PREPARED_METHOD] * prepared)
        return [verdict(method, sum(batch.cases for batch in batches), failures)] * len(tasks)

    def _compare(self, tasks: list[Task], depth: Depth, cancel: Event) -> list[Check]:
        """After a crash, the tasks that had not started get a new process."""
        cases = _RANDOM_INPUTS[depth]
        failures: list[str | None] = []
        while rest := [str(task) for task in tasks[len(failures) :]]:
            answers, ending = self.collect(["compare", str(cases)], rest, cancel)
            if ending:
                answers = [*answers[: len(rest) - 1], {"failure": ending}]
            failures += [answer.get("failure", "gave no verdict") for answer in answers]
        return [
            verdict(_comparison(task), cases, [f"{task.operation}: {failure}"] if failure else [])
            for task, failure in zip(tasks, failures, strict=True)
        ]

    def collect(
        self, arguments: list[str], lines: list[str], cancel: Event
    ) -> tuple[list[Reply], str | None]:
        """The replies, and what went wrong unless each line got one and the program succeeded."""
        answers: list[Reply] = []
        if cancel.is_set():
            return answers, "cancelled"
        try:
            with self.ask(arguments, lines, cancel) as stream:
                for answer in stream:
                    if len(answers) == len(lines):
                        return answers, "gave more replies than it had requests"
                    answers.append(answer)
        except ChildError as error:
            if not cancel.is_set() and self.host.output("uname") is None:
                raise UsageError(f"lost contact with the machine: the check {error}") from None
            return answers, str(error)
        return answers, None if len(answers) == len(lines) else "gave no reply"


def _enter(catalogue: Catalogue, entry: Reply) -> None:
    match entry:
        case {"set": name, **fields}:
            catalogue.sets[name] = SetInfo.model_validate(fields)
        case {"implementation": identifier, "runnable": runnable}:
            name, backend, multiplier = Id(identifier).parts
            catalogue.implementations.append(Implementation(name, backend, multiplier, runnable))
        case {"task": name}:
            catalogue.tasks.append(Task.named(name))
        case _:
            raise UsageError(f"the program listed an unknown entry: {entry}")


def _batches(identifier: Id, depth: Depth, nist: dict[str, vectors.Batch]) -> list[vectors.Batch]:
    name = identifier.set
    if name in (hybrids.X25519, *hybrids.PROTOCOLS):
        return [x25519.batch(name)]
    batches = [vectors.known_answers(name, _KNOWN_ANSWERS[depth]), vectors.corner_cases(name)]
    return [*batches, nist[name]] if name in nist else batches


def _comparison(task: Task) -> str:
    if task.kind == "multiplier":
        plain = task.operation.startswith("product")
        return f"random{' and extreme' * plain} inputs against schoolbook"
    if task.id.backend == "ref":
        return "repeatable within its buffers; ref is the reference"
    return "random inputs against ref"


def verdict(method: str, cases: int, failures: list[str]) -> Check:
    shown = failures[:MAX_FAILURES]
    if len(failures) > len(shown):
        shown.append(f"and {len(failures) - len(shown)} more")
    return Check(passed=not failures, method=method, cases=cases, failures=shown)
