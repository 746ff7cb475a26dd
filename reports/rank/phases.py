"""An operation's time by phase."""

from kemrank.reports.results import Shares

REST = "rest"
TITLES = {
    "hashing": "hashing",
    "multiplying": "multiplying",
    "inverting": "inverting",
    "sampling": "sampling and sorting",
    "packing": "packing",
    REST: "the rest",
}
NOTE = (
    "Sampling includes sorting, and packing includes unpacking, compressing and rounding. The rest "
    "is mostly copying, wiping the stack, and NTRU's arithmetic modulo 3."
)


def split(shares: Shares) -> dict[str, float]:
    """The phases that were told apart, and last the rest."""
    known = {phase: share for phase, share in shares if share is not None}
    return known | {REST: max(0.0, 1 - sum(known.values()))}


def named(shares: Shares) -> dict[str, float]:
    return {TITLES[phase]: share for phase, share in split(shares).items()}
