"""Names the phases of a scheme's own code, alike for the models and for real processors.

Hashing and multiplying are told apart before this. What is left goes by the name of the function.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping

from kemrank.reports.results import Shares

ANCHOR = "kr_workload_run"
"""The harness gives addresses as offsets from this function."""

# A kernel of a family's poly.h, or a helper that a compiler may leave out of line.
_INVERTING = (
    r"invert(_\w+)?|(start|finish)_inverse|divsteps\w*|\w+_bits|(un)?slice|permute|(to|from)_powers"
    r"|add_square|(to|low)_bytes|product\w*|multiply(?!_prepared|_ternary|_stack)\w*"
    r"|jump(_halfway)?|join_jumps|step_by_step|take_pair|pair_times|transpose|cyclic_\d+_\w+"
)
_FUNCTIONS = {
    "sampling": r"sample(_(iid|fixed_type|uniform|noise|small|short))?|correlate"
    r"|complete_entry|sort\w*|merge_\w+|compare_exchange|layer",
    "packing": r"(un)?pack(_\w+)?|round_pack|(en|de)code|(de)?compress\w*|\w+_message",
}


def phase_of(function: str, operation: str) -> str | None:
    """None for the rest. Narrow products serve an inversion only in key generation."""
    name = function.partition(".")[0]  # GCC adds .cold, .constprop.0 and the like.
    patterns = _FUNCTIONS | ({"inverting": _INVERTING} if operation == "keygen" else {})
    found = (
        phase for phase, names in patterns.items() if re.fullmatch(rf"(kr_\w+_)?({names})", name)
    )
    return next(found, None)


def with_phases(
    hashing: float, multiplying: float, weights: Mapping[str, float], operation: str
) -> Shares:
    """Splits the time that is left in proportion to the `weights` of its functions."""
    named = dict.fromkeys(("inverting", *_FUNCTIONS), 0.0)
    left, total = max(0, 1 - hashing - multiplying), sum(weights.values())
    for function, weight in weights.items():
        if weight and (phase := phase_of(function, operation)):
            named[phase] += left * weight / total
    shares = {"hashing": hashing, "multiplying": multiplying, **named}
    return Shares(**{phase: round(share, 4) for phase, share in shares.items()})


class Symbols:
    """A program's functions, from what `nm` prints for ELF or Mach-O."""

    def __init__(self, listing: str) -> None:
        found = re.findall(r"(?m)^([0-9a-f]+) (\w) (?!\$|\.L|ltmp)(\S+)$", listing)
        ordered = sorted(
            (int(address, 16), name.removeprefix("_") if kind in "tT" else "")
            for address, kind, name in found
        )
        self.starts = [start for start, _ in ordered]
        self.names = [name for _, name in ordered]
        self.anchor = next((start for start, name in ordered if name == ANCHOR), None)

    def count(self, offsets: Iterable[int]) -> Counter[str]:
        """How many of the offsets lie in each function; under "" those in none."""
        places = (bisect_right(self.starts, (self.anchor or 0) + offset) for offset in offsets)
        return Counter(self.names[at - 1] if 0 < at < len(self.names) else "" for at in places)
