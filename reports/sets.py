"""The parameter sets as papers name and place them."""

import re
from typing import Literal, NamedTuple

from kemrank.manifest import library

NtruLevels = Literal["non-local", "local"]


class KnownSet(NamedTuple):
    family: str
    level: int
    """For NTRU, that of the local model."""


_SETS = library.load().sets
KNOWN = {name: KnownSet(each.family.name, each.level) for name, each in _SETS.items()}
NON_LOCAL_LEVELS = {
    "ntru-hps2048509": 0,
    "ntru-hps2048677": 1,
    "ntru-hrss701": 1,
    "ntru-hps4096821": 3,
}
"""The sets that the non-local model places lower."""
SUBMITTED_MULTIPLIERS = {each.family.name: each.family.submitted for each in _SETS.values()}
ONE_RING_FAMILIES = ("kyber", "saber")


def level(name: str, claimed: int, model: NtruLevels) -> int:
    return NON_LOCAL_LEVELS.get(name, claimed) if model == "non-local" else claimed


def recognise(spelling: str) -> str | None:
    """Our name for a set spelt like Kyber-512, NTRU-HPS677 or ntruhps2048677."""
    return _BY_KEY.get(_key(spelling))


def _key(spelling: str) -> str:
    key = re.sub(r"[\W_]", "", spelling.casefold())
    key = re.sub(r"^(crystals|ntru)|kem$", "", key)
    key = re.sub(r"^hps(2048|4096)", "hps", key)
    return re.sub(r"^kyber90s(\d+)$", r"kyber\g<1>90s", key)


_BY_KEY = {_key(name): name for name in KNOWN}
