"""Which of the selected rows cannot follow their recipe, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kemrank.cli import ui
from kemrank.cli.catalogue import Task
from kemrank.cli.platforms.base import Platform
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.reports import hybrids


class Wishes:
    """A platform's catalogue as if every back end followed every recipe.

    Selecting from it shows which refusals concern the user."""

    def __init__(self, platform: Platform, words: Sequence[str]) -> None:
        self._contents, real = platform.contents, platform.catalogue
        held = {entry.id for entry in real.implementations}
        lacking = {
            wish.id: wish
            for word in words
            for entry in real.implementations
            if (wish := replace(entry, multiplier=word.partition("=")[2])).id not in held
            and self._names(word, wish.id)
        }
        self.reasons = {name: self._reason(name) for name in lacking}
        tasks = dict.fromkeys(
            Task(task.kind, name, task.operation)
            for name in lacking
            for task in real.tasks
            if not task.is_kernel and task.id.parts[:2] == name.parts[:2]
        )
        self.catalogue = replace(
            real,
            implementations=[*real.implementations, *lacking.values()],
            tasks=[*real.tasks, *tasks],
        )

    def _names(self, word: str, name: Id) -> bool:
        scope, _, multiplier = word.partition("=")
        sets = self._contents.library.sets
        return name.multiplier == multiplier and sets[hybrids.half(name.set)].is_in(scope)

    def _reason(self, name: Id) -> str:
        library, strategy = self._contents.library, name.multiplier.partition(":")[0]
        absent = library.sets[name.set].ring.pick(library.strategies[strategy].absent)
        reason = self._contents.refused_recipes.get(name) or absent or "it is not in this build"
        return f"{Id.of(name.set, name.backend, strategy)}: {reason}"

    def fates(self, word: str, tasks: Sequence[Task]) -> Iterator[str]:
        """For each task of the recipe, why it cannot be had, or "" if it can."""
        return (self.reasons.get(task.id, "") for task in tasks if self._names(word, task.id))


def settle(
    words: Sequence[str], wishes: Sequence[Wishes], selections: Sequence[Sequence[Task]]
) -> list[list[Task]]:
    """The selected tasks that can be had. It fails if a recipe is left with none of its own."""
    pairs = list(zip(wishes, selections, strict=True))
    left_out: list[str] = []
    for word in words:
        selected = [fate for each, tasks in pairs for fate in each.fates(word, tasks)]
        fates = selected or [f for each in wishes for f in each.fates(word, each.catalogue.tasks)]
        if fates and all(fates):
            raise UsageError(fates[0])
        left_out += filter(None, selected)
    for reason in dict.fromkeys(left_out):
        ui.warn(f"leaving out {reason}")
    return [[task for task in tasks if task.id not in each.reasons] for each, tasks in pairs]
