"""Whether measurements stand behind the instructions that the library spends its time on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from kemrank.model.forms import Form, forms_run
from kemrank.model.loops import Result
from kemrank.model.pipeline import Trace

WEIGHTY = 0.01
"""A form with a larger share of a default operation must have a measurement behind it,"""
TOLERANCE = 0.15
"""and may be this much too fast at most."""


class Share(NamedTuple):
    """A form's largest share of any operation's instructions or cycles."""

    fraction: float
    operation: str
    example: str


def shares(traces: Iterable[tuple[str, Trace]]) -> dict[Form, Share]:
    largest: dict[Form, Share] = {}
    for operation, trace in traces:
        instructions, cycles = trace.instructions, trace.cycles
        for form, use in forms_run(trace).items():
            fraction = max(use.count / instructions, use.cycles / cycles)
            share = Share(fraction, operation, use.example)
            largest[form] = max(share, largest.get(form, share))
    return largest


@dataclass(frozen=True)
class Calibration:
    results: list[Result]
    shares: dict[Form, Share]

    def share(self, result: Result) -> float | None:
        """That of the loop's rarest form; None if the default operations lack one."""
        if result.forms <= self.shares.keys():
            return min(self.shares[form].fraction for form in result.forms)
        return None

    def unmeasured(self) -> list[Share]:
        """The forms in use that no loop has, the weightiest first."""
        covered = {form for result in self.results for form in result.forms}
        return sorted((self.shares[form] for form in self.shares.keys() - covered), reverse=True)

    def faults(self) -> Iterator[str]:
        for share in self.unmeasured():
            if share.fraction > WEIGHTY:
                yield (
                    f"'{share.example}' has no measurement, and its form is "
                    f"{share.fraction:.1%} of {share.operation}"
                )
        for result in self.results:
            if result.dispute or (self.share(result) or 0) <= WEIGHTY:
                continue
            for what, timing in result.timings.items():
                if timing.error < -TOLERANCE:
                    yield (
                        f"'{result.loop.step()}' is {-timing.error:.0%} too fast: its {what} is "
                        f"{timing.modelled:.2f} cycles, and measures {timing.measured:.2f}"
                    )

    def summary(self) -> str:
        """The error over the forms in use, without those that borrow their figures."""
        errors = [
            timing.error
            for result in self.results
            if self.share(result) and not result.loop.borrows
            for timing in result.timings.values()
        ]
        if not errors:
            return "no instruction in use has been measured"
        near = sum(abs(error) <= TOLERANCE for error in errors)
        weighty = [result for result in self.results if (self.share(result) or 0) > WEIGHTY]
        borrowed = sum(bool(result.loop.borrows) for result in weighty)
        disputed = sum(bool(result.dispute) for result in weighty)
        return (
            f"{near} of {len(errors)} measured latencies and throughputs are modelled within "
            f"{TOLERANCE:.0%}; the median absolute error is {median(map(abs, errors)):.1%}, and "
            f"the range {min(errors):+.0%} to {max(errors):+.0%}. "
            f"Forms over {WEIGHTY:.0%} of an operation: {len(weighty)}, with {borrowed} held to a "
            f"relative's figures and {disputed} disputed"
        )
