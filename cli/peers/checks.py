"""Checks a peer in the harness, and finds out where it does less work than we do."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from threading import Event

from kemrank.cli.checks import vectors
from kemrank.cli.checks.probe import PREPARED_METHOD, Probe, verdict
from kemrank.cli.checks.vectors import Call
from kemrank.cli.hosts.child import Reply
from kemrank.cli.peers.linking import Guest
from kemrank.reports.results import Check, SetInfo

KNOWN_ANSWERS = 100
ROUND_TRIPS = 20
_KEY_CHECKS = {"encaps": "modulus check of pk", "decaps": "hash check of sk"}
_MALFORMED_KEYS = ("corner case pk-", "corner case sk-")


class _BrokenError(Exception):
    """It crashed, hung or wrote where it must not."""


def check(
    probe: Probe, guest: Guest, info: SetInfo, cancel: Event, prepared: bool = False
) -> tuple[Check, list[str]]:
    """The verdict, and notes for the peer's rows. Its `prepared` calls meet the same vectors."""

    def ask(calls: Sequence[Call]) -> list[Reply]:
        replies, ending = probe.collect(["answer", guest.id], list(map(str, calls)), cancel)
        for call, reply in zip(calls, replies, strict=False):
            if "fault" in reply:
                raise _BrokenError(call.failure(reply))
        if ending and len(replies) < len(calls):
            raise _BrokenError(
                f"{calls[len(replies)].case}: {calls[len(replies)].operation} {ending}"
            )
        if ending:
            raise _BrokenError(ending)
        return replies

    notes: list[str] = []
    if guest.level is None:
        known, corners = (
            vectors.known_answers(guest.set, KNOWN_ANSWERS),
            vectors.corner_cases(guest.set),
        )
        method, cases = f"{known.method}, {corners.method}", known.cases + corners.cases
        method += f", {PREPARED_METHOD}" * prepared
    else:
        method, cases = "round trips", ROUND_TRIPS
    try:
        if guest.level is None:
            failures = known.failures(ask(known.calls))
            calls = corners.calls
            if prepared and not failures:
                twins = replace(known, calls=[call.prepared or call for call in known.calls])
                failures = [f"{PREPARED_METHOD}: {f}" for f in twins.failures(ask(twins.calls))]
                calls = [*calls, *(call.prepared for call in calls if call.prepared)]
            if not failures:
                failures, notes = judge_corners(calls, ask(calls), guest.pinned)
        else:
            calls = _round_trips(info)
            replies = ask(calls)
            failures = _judge_round_trips(calls, replies)
            if not failures:
                (changed,) = ask([_with_changed_ciphertext(*replies[:2])])
                notes = ["checked by round trips only, and its level is as stated"]
                if changed["status"] == 0 and changed["ss"] == replies[1]["ss"]:
                    notes.append("decaps accepts a changed ciphertext, so it does less work")
    except _BrokenError as error:
        failures = [str(error)]
    return verdict(method, cases, failures), notes


def judge_corners(
    calls: Sequence[Call], replies: Sequence[Reply], pinned: bool
) -> tuple[list[str], list[str]]:
    """Failures and notes. How a malformed key is treated is a note, and for a pinned peer, which
    the user cannot mend, so is any other difference."""
    failures, skipped, differing = [], [], []
    for call, reply in zip(calls, replies, strict=True):
        operation = call.operation.removesuffix("-prepared")
        if call.refused and call.operation == "keygen":
            continue  # Past coins that give no key, other people's code draws more.
        if call.refused:
            if reply["status"] == 0:
                skipped.append(_KEY_CHECKS[operation])
        # Some implementations also report a rejected ciphertext in their status.
        elif problem := call.failure(reply | {"status": 0} if operation == "decaps" else reply):
            if pinned or call.case.startswith(_MALFORMED_KEYS):
                differing.append(call.case.removeprefix("corner case "))
            else:
                failures.append(problem)
    notes = [f"skips FIPS 203's {name}" for name in dict.fromkeys(skipped)]
    if differing:
        notes.append(f"differs on the corner cases {', '.join(dict.fromkeys(differing))}")
    return failures, notes


def _round_trips(info: SetInfo) -> list[Call]:
    """Trips with coins of their own, and then the first again."""

    def coins(label: str, count: int) -> str:
        return hashlib.shake_256(label.encode()).hexdigest(count)

    return [
        replace(call, case=f"round trip {index}")
        for index, seed in enumerate([*range(ROUND_TRIPS), 0])
        for call in (
            Call("", "keygen", (coins(f"keygen {seed}", info.keygen_coin_bytes),)),
            Call("", "encaps", ("-", coins(f"encaps {seed}", info.encaps_coin_bytes))),
            Call("", "decaps", ("-", "-")),
        )
    ]


def _judge_round_trips(calls: list[Call], replies: list[Reply]) -> list[str]:
    failures = vectors.Batch("", calls).failures(replies)
    trips = [replies[start : start + 3] for start in range(0, len(replies), 3)]
    for index, (_, sent, received) in enumerate(trips):
        if sent["ss"] != received["ss"]:
            failures.append(f"round trip {index}: decaps and encaps give different secrets")
    if trips.pop() != trips[0]:
        failures.append("the same coins give different outputs")
    for name, step in (("pk", 0), ("ct", 1), ("ss", 1)):
        if len({trip[step][name] for trip in trips}) < len(trips):
            failures.append(f"different coins give the same {name}")
    return failures


def _with_changed_ciphertext(keys: Reply, sent: Reply) -> Call:
    ciphertext = bytearray.fromhex(sent["ct"])
    ciphertext[0] ^= 1
    return Call("changed ciphertext", "decaps", (ciphertext.hex(), keys["sk"]))
