"""Selects implementations by the patterns of --only."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

from kemrank.errors import UsageError
from kemrank.ids import Id

PARTS = ("set", "back end", "multiplier")
FAMILY = "family:"


def select(patterns: Iterable[str], ids: Iterable[str], families: Mapping[str, str]) -> list[Id]:
    """The ids that match any pattern, once each and in their order. No patterns keep all.

    A pattern is SET/BACKEND/MULTIPLIER, shell-style in each part and in any letter case. Trailing
    parts are optional, and `family:NAME` stands for the sets that `families` maps to NAME.
    """
    unique = list(dict.fromkeys(map(Id, ids)))
    matches = [_match(pattern, unique, families) for pattern in patterns]
    if not matches:
        return unique
    kept = set().union(*matches)
    return [name for name in unique if name in kept]


def _match(pattern: str, ids: list[Id], families: Mapping[str, str]) -> set[Id]:
    globs = Id(pattern.lower().rstrip("/")).parts
    if len(globs) > len(PARTS):
        raise UsageError(f"pattern {pattern!r} has too many parts; use SET/BACKEND/MULTIPLIER")
    left = {name: (name.set, name.backend, name.multiplier) for name in ids}
    for index, glob in enumerate(globs):
        what = PARTS[index]
        values = {name: parts[index] for name, parts in left.items()}
        if index == 0 and glob.startswith(FAMILY):
            what, glob = "family", glob.removeprefix(FAMILY)
            values = {name: families.get(value, "") for name, value in values.items()}
        left = {name: left[name] for name in left if fnmatchcase(values[name].lower(), glob)}
        if not left:
            scope = f" of {'/'.join(globs[:index])}" if index else ""
            choices = ", ".join(dict.fromkeys(filter(None, values.values())))
            advice = f"choose from {choices}" if choices else "there is none to choose from"
            raise UsageError(f"pattern {pattern!r}: no {what}{scope} matches {glob!r}; {advice}")
    return set(left)
