"""The known answers of X25519, and of its hybrids."""

from dataclasses import replace
from itertools import cycle

from kemrank.cli.checks import vectors
from kemrank.cli.checks.vectors import Batch, Call
from kemrank.reports import hybrids
from kemrank.reports.results import KEM_OPERATIONS

METHOD = "OpenSSL's known answers for X25519"


def batch(name: str) -> Batch:
    """For a hybrid, every case of each half stands beside an ordinary case of the other."""
    classical = vectors.corner_cases(hybrids.X25519).calls
    if name == hybrids.X25519:
        return Batch(METHOD, classical)
    ours = vectors.corner_cases(hybrids.half(name)).calls
    calls: list[Call] = []
    for operation in KEM_OPERATIONS:
        firsts, seconds = (
            [c for c in each if c.operation == operation] for each in (ours, classical)
        )
        calls += map(_joined, firsts, cycle(call for call in seconds if call.outputs))
        calls += map(_joined, cycle(call for call in firsts if call.outputs), seconds)
    return Batch(f"corner cases beside {METHOD}", list({str(c): c for c in calls}.values()))


def _joined(first: Call, second: Call) -> Call:
    known = first.outputs.keys() & second.outputs.keys()
    return replace(
        first,
        case=f"{first.case}, with X25519's {second.case}",
        inputs=tuple(a + b for a, b in zip(first.inputs, second.inputs, strict=True)),
        outputs={name: first.outputs[name] + second.outputs[name] for name in sorted(known)},
        refused=first.refused or second.refused,
    )
