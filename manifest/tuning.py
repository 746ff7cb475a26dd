"""A tuning: the multipliers, recipes and Keccak lanes to build. docs/tuning.md gives the format."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from . import ring
from .library import KECCAK, ROOT, load

FORMAT = 1
DEFAULTS, LANES, PREFERRED = "defaults", "lanes", "preferred"
YES, NO = "yes", "no"
RECIPE = re.compile(r"([A-Z][0-9]+\.)*S[0-9]+")
MULTIPLIER = re.compile(rf"([a-z]+)(:{RECIPE.pattern})?")
WORD = re.compile(r"(\w+)\.([\w-]+)\.([\w+^-]+)=([\w:.]+)")
"""One choice, as Meson's option `recipes` takes it."""


class Key(NamedTuple):
    table: str
    """DEFAULTS, LANES, PREFERRED, or a strategy that follows recipes."""
    backend: str
    subject: str
    """A set, or in a strategy's table a ring."""

    def __str__(self) -> str:
        return ".".join(self)


Tuning = dict[Key, str]


def _table(value: object, key: str, known: Collection[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{key} must be a table")
    if strange := [name for name in value if name not in known]:
        raise ValueError(
            f"{key} has the unknown key {strange[0]!r}; choose from {', '.join(known)}"
        )
    return value


def _subjects(names: Iterable[str] = ()) -> dict[str, list[str]]:
    """The keys that each table may have, with the users' rings among the names."""
    library = load().with_rings(map(ring.named, filter(ring.names_a_ring, names)))
    return {
        PREFERRED: list(library.sets),
        DEFAULTS: list(library.sets),
        LANES: [each.name for each in load().sets.values() if each.hash == KECCAK],
        **{
            strategy.name: [r.name for r in library.rings.values() if strategy.has_recipe_for(r)]
            for strategy in library.strategies.values()
            if strategy.recipes
        },
    }


def _checked(key: Key, value: object) -> str:
    library, text = load(), value if isinstance(value, str) else ""
    if key.table == DEFAULTS:
        parts = MULTIPLIER.fullmatch(text)
        fits = bool(parts and parts[1] in library.strategies)
        wanted = 'no multiplier such as "ntt" or "toom:T4.K2.K2.S16"'
    elif key.table == LANES:
        choices = library.backends[key.backend].lanes
        fits, wanted = text in choices, f"not among its lanes: {', '.join(choices) or 'none'}"
    elif key.table == PREFERRED:
        if not library.backends[key.backend].rival:
            able = ", ".join(each.name for each in library.backends.values() if each.rival)
            raise ValueError(f"{key}: only {able} can be preferred or not")
        fits, wanted = text in (YES, NO), f'neither "{YES}" nor "{NO}"'
    else:
        fits, wanted = bool(RECIPE.fullmatch(text)), 'no recipe such as "T4.K2.K2.S16"'
    if not fits:
        raise ValueError(f"{key} is {value!r:.60}, which is {wanted}")
    return text


def parse(file: Mapping[str, Any]) -> Tuning:
    """Of a file's tables. A ValueError says what is wrong with them."""
    tables, found = dict(file), {}
    if (version := tables.pop("format", FORMAT)) != FORMAT:
        raise ValueError(f"its format is {version!r:.20}; this kemrank reads format = {FORMAT}")
    for table, backends in _table(tables, "the file", _subjects()).items():
        for backend, rows in _table(backends, table, load().backends).items():
            known = _subjects(rows if isinstance(rows, dict) else ())[table]
            for subject, value in _table(rows, f"{table}.{backend}", known).items():
                key = Key(table, backend, subject)
                found[key] = _checked(key, value)
    if not found:
        raise ValueError("it names no default, lanes or recipe")
    return found


def read(path: Path) -> Tuning:
    return parse(tomllib.loads(path.read_text(encoding="utf-8-sig")))


def our_files() -> list[Path]:
    return sorted((ROOT / "tunings").glob("*.toml"))


@cache
def ours() -> Mapping[Key, str]:
    """Those of tunings/, which hold wherever a user's tuning says nothing."""
    found: Tuning = {}
    for path in our_files():
        try:
            found |= read(path)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
    return found


def words(tuning: Mapping[Key, str]) -> list[str]:
    return [f"{key}={value}" for key, value in tuning.items()]


def from_words(given: Iterable[str]) -> Tuning:
    """It passes over words of other kinds."""
    tables: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for parts in filter(None, map(WORD.fullmatch, given)):
        tables[parts[1]][parts[2]][parts[3]] = parts[4]
    return parse(tables) if tables else {}


def _quoted(subject: str) -> str:
    return f'"{subject}"' if ring.names_a_ring(subject) else subject


def text(remarks: Iterable[str], tuning: Mapping[Key, str]) -> str:
    lines = [*(f"# {' '.join(remark.split())}" for remark in remarks), f"format = {FORMAT}"]
    for backend in load().backends:
        for table, subjects in _subjects(key.subject for key in tuning).items():
            keys = [key for name in subjects if (key := Key(table, backend, name)) in tuning]
            rows = [f'{_quoted(key.subject)} = "{tuning[key]}"' for key in keys]
            lines += ["", f"[{table}.{backend}]", *rows] if rows else []
    return "\n".join([*lines, ""])
