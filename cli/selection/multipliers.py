"""Users' choices of multipliers: strategies, and recipes for them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from kemrank.cli.catalogue import Catalogue
from kemrank.cli.platforms.base import Platform
from kemrank.cli.selection import toml_file
from kemrank.errors import UsageError, unknown
from kemrank.ids import is_recipe
from kemrank.manifest import library, ring, tuning

Choices = Mapping[str, Sequence[str]]
"""The multipliers of each family or set."""

MOST_RECIPES = 15
LONGEST_RECIPE = 64


def spell(typed: str) -> str:
    """STRATEGY or STRATEGY:RECIPE, as an id has it."""
    name, colon, recipe = "".join(typed.split()).partition(":")
    name, recipe = name.lower(), recipe.upper()
    if not colon:
        return name
    able = [each.name for each in library.load().strategies.values() if each.recipes]
    if name not in able:
        raise UsageError(f"{typed!r:.60}: only {', '.join(able)} take a recipe")
    if len(recipe) > LONGEST_RECIPE or not re.fullmatch(r"([A-Z][0-9]+\.)*[A-Z][0-9]+", recipe):
        raise UsageError(
            f"{typed!r:.60} is no recipe; write its splits and its leaf, such as toom:T4.K2.K2.S16"
        )
    return f"{name}:{recipe}"


def parse(options: Sequence[str]) -> Choices:
    """From each `--multiplier FAMILY_OR_SET=MULTIPLIER`."""
    chosen: dict[str, list[str]] = {}
    for option in options:
        scope, equals, typed = option.partition("=")
        if not equals:
            raise UsageError(
                f"--multiplier takes FAMILY=NAME or SET=NAME, such as saber=toom, not {option!r}"
            )
        chosen.setdefault(scope.strip().lower(), []).append(spell(typed))
    return chosen


def recipes(*choices: Choices) -> tuple[str, ...]:
    """The words for Meson's option `recipes`."""
    sets = library.load().sets.values()
    words = {}
    for scope, names in (item for chosen in choices for item in chosen.items()):
        for name in filter(is_recipe, names):
            if not ring.names_a_ring(scope) and not any(each.is_in(scope) for each in sets):
                scopes = [*(each.family.name for each in sets), *(each.name for each in sets)]
                raise unknown("family or set", scope, dict.fromkeys(scopes))
            words[f"{scope}={name}"] = name
    if len(set(words.values())) > MOST_RECIPES:
        raise UsageError(f"one run takes at most {MOST_RECIPES} recipes")
    return tuple(words)


def verify(chosen: Choices, catalogues: Sequence[Catalogue]) -> None:
    """Fails if no platform has a chosen multiplier."""
    families = {name: info.family for each in catalogues for name, info in each.sets.items()}
    for scope, names in chosen.items():
        offered = {
            entry.multiplier
            for each in catalogues
            for entry in each.implementations
            if scope in (entry.set, families[entry.set])
        }
        if not offered:
            raise unknown("family or set", scope, dict.fromkeys([*families.values(), *families]))
        for name in names:
            if name in offered:
                continue
            for absence in (a for each in catalogues for a in each.absences):
                if ring.names_a_ring(scope) and (absence.set, absence.multiplier) == (scope, name):
                    raise UsageError(f"{name} cannot serve {scope}: {absence.reason}")
            raise unknown(f"{scope} multiplier", name, sorted(offered))


def read_tuning(path: Path, text: str | None = None) -> tuning.Tuning:
    try:
        return tuning.parse(toml_file.read(path, text))
    except (UsageError, ValueError) as error:
        raise UsageError(f"{path}: {error}") from None
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None


def expect_tuning(choices: tuning.Tuning, platforms: Sequence[Platform]) -> None:
    """Fails if a tuning cannot be followed, or suits none of the platforms."""
    for platform in platforms:
        for reason in platform.contents.unmet_choices():
            raise UsageError(f"the tuning names {reason}")
    backends = dict.fromkeys(key.backend for key in choices)
    offered = {task.id.backend for each in platforms for task in each.catalogue.tasks}
    if choices and offered.isdisjoint(backends):
        raise UsageError(f"the tuning is for {', '.join(backends)}, which no chosen platform runs")
