"""A tuning: the default multiplier of some sets and back ends. docs/recipes.md gives the format."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from .library import load

FORMAT = 1
MULTIPLIER = re.compile(r"([a-z]+)(:([A-Z][0-9]+\.)*S[0-9]+)?")


def _table(value: object, key: str, known: Iterable[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{key} must be a table")
    if strange := [name for name in value if name not in known]:
        raise ValueError(
            f"{key} has the unknown key {strange[0]!r}; choose from {', '.join(known)}"
        )
    return value


def ids(file: Mapping[str, Any]) -> list[str]:
    """Of the defaults that a parsed file names. A ValueError says what is wrong with it."""
    library, found = load(), []
    if (version := file.get("format", FORMAT)) != FORMAT:
        raise ValueError(f"its format is {version!r:.20}; this kemrank reads format = {FORMAT}")
    top = _table(dict(file), "the file", ["format", "defaults"])
    for backend, sets in _table(top.get("defaults", {}), "defaults", library.backends).items():
        for name, multiplier in _table(sets, f"defaults.{backend}", library.sets).items():
            parts = isinstance(multiplier, str) and MULTIPLIER.fullmatch(multiplier)
            if not parts or parts[1] not in library.strategies:
                raise ValueError(
                    f"defaults.{backend}.{name} is {multiplier!r:.60}, which is no multiplier "
                    'such as "ntt" or "toom:T4.K2.K2.S16"'
                )
            found.append(f"{name}/{backend}/{multiplier}")
    if not found:
        raise ValueError("it names no default")
    return found


def text(remark: str, defaults: Mapping[str, Mapping[str, str]]) -> str:
    """The file for these multipliers, by back end and then by set."""
    lines = [f"# {' '.join(remark.split())}", f"format = {FORMAT}"]
    for backend, sets in defaults.items():
        lines += ["", f"[defaults.{backend}]", *(f'{name} = "{how}"' for name, how in sets.items())]
    return "\n".join([*lines, ""])
