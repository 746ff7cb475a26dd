"""The parameter sets as papers name and place them."""

import re
import unicodedata
from typing import Literal, NamedTuple

from kemrank.manifest import library
from kemrank.reports import hybrids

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
RANKED_WITH_LEVEL_1 = ("sntrup761",)
"""They claim level 2, where they would have no rival."""
SUBMITTED_MULTIPLIERS = {each.family.name: each.family.submitted for each in _SETS.values()}
ONE_RING_FAMILIES = ("kyber", "saber")


def level(name: str, claimed: int, model: NtruLevels) -> int:
    """The one at which a set is ranked."""
    if hybrids.half(name) in RANKED_WITH_LEVEL_1:
        return 1
    return NON_LOCAL_LEVELS.get(name, claimed) if model == "non-local" else claimed


def recognise(spelling: str) -> str | None:
    """Our name for a set spelt like Kyber-512, NTRU-HPS677 or ntruhps2048677, but not Saber+."""
    return _BY_KEY.get(key(spelling))


def key(spelling: str) -> str:
    """A name without its case, spaces, hyphens, underscores and invisible characters."""
    return "".join(
        char
        for char in spelling.casefold()
        if char not in "_−\t" and unicodedata.category(char) not in ("Zs", "Pd", "Cf")
    )


def _names(name: str) -> set[str]:
    """Ours, and those that the set's submission and the papers give it."""
    if KNOWN[name].family == "saber":
        return {name, f"{name}-kem"}
    if name.startswith("sntrup"):
        size = name.removeprefix("sntrup")
        return {name, f"streamlined-ntru-prime-{size}", f"ntru-prime-{name}"}
    if name.startswith("kyber"):
        forms = {name, re.sub(r"(\d+)-90s", r"90s-\1", name)}
        return forms | {f"crystals-{form}" for form in forms}
    forms = {name, re.sub("hps(2048|4096)", "hps", name)}
    return forms | {form.removeprefix("ntru-") for form in forms}


_BY_KEY = {key(form): name for name in KNOWN for form in _names(name)}
