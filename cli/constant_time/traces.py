"""AArch64 code in the emulator: its traces must not change with the secrets."""

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from kemrank.cli.builds.binutils import Binutils
from kemrank.cli.checks.probe import verdict
from kemrank.cli.constant_time.inspector import (
    TRIALS_PROGRAM,
    WIPED,
    Inspector,
    describe_leak,
    wiping_verdict,
)
from kemrank.cli.hosts.parallel import in_parallel
from kemrank.cli.platforms.qemu import Qemu
from kemrank.cli.setup import packages
from kemrank.cli.ui import Advance
from kemrank.errors import UsageError
from kemrank.model.image import Image, ModelError
from kemrank.model.trials import TRIALS, Leak, Trials
from kemrank.reports.results import Check

METHOD = "the same branches and addresses for all secrets tried, in the emulator"
TRACER = "model/tracer.so"


class Traces(Inspector):
    def __init__(self, platform: Qemu) -> None:
        super().__init__(platform, Binutils.for_aarch64())
        self.hwcap = platform.model.hwcap
        self._threads = threading.local()

    def needs(self) -> list[packages.Need]:
        return [packages.COMPILERS, packages.aarch64_compiler(), self.binutils.need()]

    @cached_property
    def _built(self) -> tuple[Image, Path]:
        return Image(self.program(TRIALS_PROGRAM)), self.platform.builder.program(TRACER)

    def _trials(self) -> Trials:
        if not hasattr(self._threads, "trials"):
            image, tracer = self._built
            self._threads.trials = Trials(image, self.hwcap, tracer)
        trials: Trials = self._threads.trials
        return trials

    def _describe(self, leak: Leak) -> str:
        (place,) = self.binutils.places(self._built[0].path, [leak.where.pc])
        what = "a branch" if leak.where.is_branch else "an address"
        return describe_leak(leak.operation, leak.trial, what, place)

    def _check(self, identifier: str) -> Check:
        failures = []
        try:
            for leak in self._trials().leaks(identifier):
                failures.append(self._describe(leak))
        except ModelError as error:
            failures.append(str(error))
        return verdict(METHOD, sum(map(len, TRIALS.values())), failures)

    def leaks(self, ids: Sequence[str], advance: Advance) -> dict[str, Check]:
        try:
            self._trials()
        except ModelError as error:
            raise UsageError(f"{self.platform.name} cannot run this build: {error}") from None
        checks = {}
        for identifier, check in in_parallel(self._check, ids):
            checks[identifier] = check
            advance(1)
        return checks

    def wiping(self, identifier: str) -> Check:
        try:
            return wiping_verdict(self._trials().residues(identifier))
        except ModelError as error:
            return verdict(WIPED, 0, [str(error)])
