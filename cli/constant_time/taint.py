"""Native code under Valgrind's Memcheck, with the secrets marked as undefined. The x86-64 code that
Valgrind cannot run is stepped through."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from threading import Event
from xml.etree import ElementTree

from kemrank.cli import ui
from kemrank.cli.builds.binutils import Binutils, Place
from kemrank.cli.checks.probe import PATIENCE, verdict
from kemrank.cli.constant_time.inspector import TRIALS_PROGRAM, Inspector, wiping_by
from kemrank.cli.hosts.child import ChildError, Reply, replies
from kemrank.cli.hosts.parallel import in_parallel
from kemrank.cli.platforms.native import Native
from kemrank.cli.setup import packages
from kemrank.cli.ui import Advance
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.reports.results import Check

METHOD = "no branch or address depends on a secret, under Valgrind"
PROGRAM = "harness/secrets/kemrank-taint"

_CALLS = 8  # keygen and prepare-sk; plain and prepared, encaps and two decaps (one is rejected)
_BATCH = 16  # ids that share a start of Valgrind
_PATIENCE = 10 * PATIENCE
_KINDS = {"UninitCondition": "a branch", "UninitValue": "an address"}


def _has_valgrind() -> bool:
    source = b"#include <valgrind/memcheck.h>\n"
    if not (shutil.which("valgrind") and shutil.which("cc")):
        return False
    return not subprocess.run(["cc", "-E", "-"], input=source, capture_output=True).returncode


VALGRIND = packages.Need(
    "Valgrind with its headers",
    _has_valgrind,
    {"apt-get": ["valgrind"], "dnf": ["valgrind", "valgrind-devel"]},
)


def _is_clean(reply: Reply) -> bool:
    return not reply["errors"] and not reply["problem"]


def _mimics_a_register_instruction(place: Place) -> bool:
    """SIMDe may branch or index where the instruction that it stands in for does neither."""
    in_simde = re.search(r"(^|/)simde/|^common/vector/x86/simde\.h:", place.line)
    return bool(in_simde) and not re.search("load|store|gather|scatter", place.function)


class Taint(Inspector):
    def __init__(self, platform: Native) -> None:
        super().__init__(platform, Binutils())
        self._cancel = Event()
        self._on_simde = False
        self._lacking: set[str] = set()
        """The optional features that stepped code may ask this CPU for in vain."""

    def needs(self) -> list[packages.Need]:
        return [*self.platform.needs(), self.binutils.need(), VALGRIND]

    @cached_property
    def _trials(self) -> Path:
        return self.program(TRIALS_PROGRAM)

    @cached_property
    def _program(self) -> Path:
        return self.program(PROGRAM)

    def wiping(self, identifier: str) -> Check:
        return wiping_by([str(self._trials)], identifier)

    def leaks(self, ids: Sequence[str], advance: Advance) -> dict[str, Check]:
        checks: dict[str, Check] = {}
        batches = [ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH)]
        self._cancel.clear()
        with tempfile.TemporaryDirectory() as folder:
            # Valgrind gives up on debugging information that is newer than itself.
            stripped = Path(folder, self._program.name)
            self.binutils.run("objcopy", "--strip-debug", self._program, stripped)
            _, ending, _ = self._run(stripped, ())
            if ending:
                raise UsageError(f"cannot check this build: before any operation, {ending}")
            work = partial(self._check_batch, stripped)
            for batch, found in in_parallel(work, batches, self._cancel):
                checks |= found
                advance(len(batch))
        return checks

    def _run(self, program: Path, ids: Sequence[str]) -> tuple[list[Reply], str, bytes]:
        """The replies, what went wrong if anything, and Memcheck's log."""
        answers, ending = [], ""
        with tempfile.NamedTemporaryFile(dir=program.parent) as log:
            # The first option keeps out ~/.valgrindrc, which could turn the reports off.
            command = ["valgrind", "--command-line-only=yes", "--quiet", "--error-limit=no"]
            command += ["--leak-check=no", "--vgdb=no", "--xml=yes"]
            command += ["--vex-guest-max-insns=25"]  # A long run of AVX2 would exhaust its memory.
            command += [f"--xml-file={log.name.replace('%', '%%')}", str(program), *ids]
            try:
                for answer in replies(command, (), _PATIENCE, self._cancel):
                    answers.append(answer)
            except ChildError as error:
                ending = f"under Valgrind it {error}"
            return answers, ending, log.read()

    def _check_batch(self, program: Path, ids: Sequence[str]) -> dict[str, Check]:
        """Memcheck logs each place only once, so an id with errors runs again on its own."""
        answers, ending, log = self._run(program, ids)
        checks = {}
        for index, identifier in enumerate(ids):
            answer = answers[index] if index < len(answers) else None
            if answer and not answer["runnable"]:
                continue
            if answer and _is_clean(answer):
                checks[identifier] = verdict(METHOD, _CALLS, [])
            elif len(ids) > 1 and not self._cancel.is_set():
                checks |= self._check_batch(program, [identifier])
            else:
                checks[identifier] = verdict(METHOD, _CALLS, self._failures(answer, ending, log))
        return checks

    def _failures(self, answer: Reply | None, ending: str, log: bytes) -> list[str]:
        if not answer:
            unknown = ", perhaps at an instruction that Valgrind lacks" * ("SIGILL" in ending)
            return [(ending or "under Valgrind it gave no reply") + unknown]
        errors = list(dict.fromkeys(_errors(log, self._program.name)))
        places = self.binutils.places(self._program, [address for _, _, address in errors])
        failures = [
            f"{operation}: {_KINDS[kind]} in {place} depends on a secret"
            if kind in _KINDS
            else f"{operation}: Memcheck reports {kind} in {place}"
            for (operation, kind, _), place in zip(errors, places, strict=True)
            if kind not in _KINDS or not _mimics_a_register_instruction(place)
        ]
        if answer["errors"] and not errors:
            failures.append(f"Memcheck counted {answer['errors']} errors")
        return [*dict.fromkeys(failures), *filter(None, [answer["problem"]])]

    def stepped(self, ids: Sequence[str], unchecked: Sequence[str]) -> dict[str, Check]:
        # If Valgrind ran avx512, that is on SIMDe, whose own branches would count here.
        self._on_simde = any(Id(n).backend == "avx512" and n not in unchecked for n in ids)
        ids = [name for name in ids if name in unchecked or Id(name).backend == "avx2"]
        if not ids or self.platform.cpu()[0] != "x86_64":
            return {}
        from kemrank.cli.constant_time import stepping  # Its decoder is installed only here.

        program = self.program(stepping.PROGRAM)
        self._cancel.clear()

        def examine(name: str) -> stepping.Outcome:
            return stepping.examine(program, name, name not in unchecked, self._cancel)

        checks: dict[str, Check] = {}
        with ui.progress("Stepping through what Valgrind cannot run", len(ids)) as advance:
            for name, outcome in in_parallel(examine, ids, self._cancel):
                checks |= {name: outcome.check} if outcome.check else {}
                self._lacking |= outcome.lacking
                advance(1)
        return checks

    def gaps(self, ids: Sequence[str], unchecked: Sequence[str]) -> list[str]:
        found = []
        if backends := ", ".join(dict.fromkeys(Id(name).backend for name in unchecked)):
            found.append(f"{len(unchecked)} implementations, as Valgrind cannot run {backends}")
        if self._on_simde:
            found.append("AVX-512 machine code; Valgrind ran its source on SIMDe")
        if self._lacking:
            found.append(f"any path for {' or '.join(sorted(self._lacking))}, which this CPU lacks")
        return found


def _errors(log: bytes, program: str) -> Iterator[tuple[str, str, int]]:
    """The operation, the kind, and the innermost address within the program, of each error."""
    operation = "start-up"
    try:
        entries = ElementTree.fromstring(log)
    except ElementTree.ParseError:
        return
    for entry in entries:
        if entry.tag == "clientmsg":
            operation = entry.findtext("text", "").strip()
        elif entry.tag == "error":
            for frame in entry.iterfind("stack[1]/frame"):
                if frame.findtext("obj", "").endswith(program):
                    yield operation, entry.findtext("kind", ""), int(frame.findtext("ip", ""), 16)
                    break
