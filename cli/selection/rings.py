"""A user's ring in a command: --ring and --small, and the rows that they add."""

import argparse
from dataclasses import replace

from kemrank.cli.catalogue import Catalogue, Task, main_tasks
from kemrank.cli.selection.suites import SUITES, Suite
from kemrank.errors import UsageError
from kemrank.ids import Id
from kemrank.manifest import ring


def name_of(args: argparse.Namespace) -> str:
    """That of --ring, or of a ring that --only names in full. It is empty if there is none."""
    try:
        if args.ring is not None:
            return ring.parse(args.ring, args.small).name
        if args.small is not None:
            raise UsageError(f"--small needs a --ring, such as {ring.EXAMPLE}")
        named = filter(ring.names_a_ring, (Id(pattern.lower()).set for pattern in args.only))
        return next((ring.named(name).name for name in named), "")
    except ValueError as error:
        raise UsageError(str(error)) from None


def words(name: str) -> tuple[str, ...]:
    """For Meson's option `recipes`."""
    return (name,) if name else ()


def scoped(option: str, name: str) -> str:
    """A --multiplier that names no set, or the family `ring`, is for the ring."""
    scope, _, multiplier = option.rpartition("=")
    return f"{name}={multiplier}" if name and scope.strip().lower() in ("", ring.USERS) else option


def added_to(suite: Suite, name: str) -> Suite:
    """Its products take the place of `quick` and `multipliers`, and join any other suite."""
    alone = suite in (SUITES["quick"], SUITES["multipliers"])

    def tasks(catalogue: Catalogue) -> list[Task]:
        others = [] if alone else [task for task in suite.tasks(catalogue) if task.id.set != name]
        return [*others, *(task for task in catalogue.tasks if task.id.set == name)]

    return replace(suite, tasks=tasks, hurried=suite.hurried and not alone) if name else suite


def unserved(catalogue: Catalogue, tasks: list[Task]) -> dict[Task, str]:
    """Why each absent strategy cannot stand beside the selected products of a user's ring."""
    places = dict.fromkeys((t.id.set, t.id.backend) for t in tasks if ring.names_a_ring(t.id.set))
    return {
        task: f"{absence.multiplier} cannot serve this ring: {absence.reason}"
        for name, backend in places
        for absence in catalogue.absences
        if absence.set == name
        for task in main_tasks([Id.of(name, backend, absence.multiplier)])
    }
