"""Which tasks a run measures."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from kemrank.cli.builds.toolchain import BuildOptions
from kemrank.cli.catalogue import Catalogue, Task
from kemrank.cli.peers.own import Own
from kemrank.cli.selection import talk
from kemrank.cli.selection.multipliers import Choices
from kemrank.errors import UsageError
from kemrank.ids import Id, is_recipe
from kemrank.manifest import library
from kemrank.reports import hybrids, nguyen_gaj, patterns
from kemrank.reports.rank import roles
from kemrank.reports.results import Kind

BASELINE = "ref"


def _contenders(catalogue: Catalogue) -> set[Id]:
    return {entry.id for name in catalogue.sets for entry in catalogue.contenders(name)}


def _quick(catalogue: Catalogue) -> list[Task]:
    """`ref` as submitted, the best back end with each multiplier but schoolbook, and one that
    may beat it with its default alone. So the rows do not depend on which of those is preferred.

    Where the general generator writes a set's multipliers, only the default is worth building."""
    runnable = [entry for entry in catalogue.implementations if entry.runnable]
    best = {e.set: catalogue.rivals.get(e.backend, e.backend) for e in reversed(runnable)}
    general = {name for name, each in library.load().sets.items() if each.ring.general}
    ids = _contenders(catalogue) | {
        entry.id
        for entry in runnable
        if (
            entry.backend == best[entry.set]
            and entry.multiplier != "schoolbook"
            and entry.set not in general
        )
        or entry.backend in catalogue.variants
        or (
            entry.backend == BASELINE
            and entry.multiplier == catalogue.sets[entry.set].submitted_multiplier
        )
    }
    return [task for task in _of_kind("kem")(catalogue) if task.id in ids]


def _of_kind(kind: Kind) -> Callable[[Catalogue], list[Task]]:
    """Without the operations of prepared keys."""
    return lambda catalogue: [
        task for task in catalogue.tasks if task.kind == kind and not task.is_prepared
    ]


def _deploy(catalogue: Catalogue) -> list[Task]:
    """Each set's default and its rival, with prepared keys, alone and in its hybrid."""
    defaults, halves = _contenders(catalogue), catalogue.with_x25519
    return [t for t in catalogue.tasks if t.kind == "kem" and halves.get(t.id, t.id) in defaults]


@dataclass(frozen=True)
class Suite:
    tasks: Callable[[Catalogue], list[Task]]
    hurried: bool = False
    """Whether a platform may leave out what is slow there."""
    builds: tuple[BuildOptions, ...] = ()
    """Each platform runs once per build. Without any, the command line names the build."""
    seconds: float | None = None
    """The time budget of each measured run."""
    implementations: tuple[Own, ...] = ()
    """The user's own, which join the rows of `tasks`."""
    operations: tuple[str, ...] = ()
    """Those that its file names."""
    multipliers: Choices = field(default_factory=dict)
    """Those that its file names. The recipes among them are built."""
    x25519: bool = False
    """Whether the platforms offer it X25519 and the hybrids."""
    tables: tuple[str, ...] = ()
    """What `run` prints after the last platform."""
    verify: Callable[[Sequence[Catalogue]], None] = lambda catalogues: None
    """Fails if the suite names something that no platform has."""


SUITES = {
    "quick": Suite(_quick, hurried=True),
    "schemes": Suite(_of_kind("kem")),
    "multipliers": Suite(_of_kind("multiplier")),
    "kernels": Suite(_of_kind("kernel")),
    "keccak": Suite(_of_kind("keccak")),
    "full": Suite(lambda catalogue: catalogue.tasks),
    roles.SUITE: Suite(_deploy, x25519=True, tables=("roles",)),
    nguyen_gaj.NAME: Suite(
        lambda catalogue: talk.tasks(catalogue, _quick(talk.narrowed(catalogue))),
        multipliers=talk.CHAINS,
        tables=(nguyen_gaj.NAME,),
    ),
}


def families_of(catalogues: Iterable[Catalogue]) -> dict[str, str]:
    return {name: info.family for each in catalogues for name, info in each.sets.items()}


def with_multipliers(suite: Suite, catalogue: Catalogue, chosen: Choices) -> list[Task]:
    """The suite, with a set's tuned rows on the chosen multipliers alone. `ref` keeps the row of
    its submitted multiplier, since that is the baseline, unless `ref` is all there is.

    Where a recipe is chosen, the products are timed beside the KEM."""
    tasks = suite.tasks(catalogue)
    members = set(tasks)
    tuned = {task.id.set for task in tasks if task.id.backend != BASELINE}
    groups = {(task.kind, task.operation, task.id.set, task.id.backend) for task in tasks}
    kems = {(scheme, backend) for kind, _, scheme, backend in groups if kind == "kem"}

    def keep(task: Task) -> bool:
        scheme, backend, multiplier = task.id.set, task.id.backend, task.id.multiplier
        info = catalogue.sets.get(half := hybrids.half(scheme))
        names = [*chosen.get(half, ()), *chosen.get(info.family, ())] if info else []
        if not names or not multiplier or (backend == BASELINE and scheme in tuned):
            return task in members
        beside = task.kind == "multiplier" and any(map(is_recipe, names))
        return multiplier in names and (
            (task.kind, task.operation, scheme, backend) in groups
            or (beside and (scheme, backend) in kems)
        )

    return list(filter(keep, catalogue.tasks))


def with_peers(tasks: list[Task], catalogue: Catalogue) -> list[Task]:
    """Pinned peers join each set and operation that is there, the user's own each operation."""
    raced = {(task.id.set, task.operation) for task in tasks if task.kind == "kem"}
    operations = {operation for _, operation in raced}
    return [
        *tasks,
        *(task for task in catalogue.peers if (task.id.set, task.operation) in raced),
        *(task for task in catalogue.own if task.operation in operations),
    ]


def only(
    wanted: Sequence[str], tasks: Sequence[Sequence[Task]], catalogues: Sequence[Catalogue]
) -> list[list[Task]]:
    """Each platform's tasks that match a pattern. A pattern must match on some platform."""
    ids = list(dict.fromkeys(task.id for each in tasks for task in each))
    kept = set(patterns.select(wanted, ids, families_of(catalogues)))
    return [[task for task in each if task.id in kept] for each in tasks]


def narrow(
    suite: Suite, catalogues: Sequence[Catalogue], chosen: Choices, wanted: Sequence[str]
) -> list[list[Task]]:
    """Each platform's part of the suite, under --multiplier and --only."""
    suite.verify(catalogues)
    tasks = [with_peers(with_multipliers(suite, each, chosen), each) for each in catalogues]
    try:
        return only(wanted, tasks, catalogues)
    except UsageError as error:
        asked = any(each.lower().startswith(hybrids.X25519) for each in wanted)
        if asked and not any(each.with_x25519 for each in catalogues):
            place = f"the suite `{roles.SUITE}`, on native and the models"
            raise UsageError(f"{error}; X25519 is only in {place}") from None
        try:
            only(wanted, [catalogue.tasks for catalogue in catalogues], catalogues)
        except UsageError:
            raise error from None
        raise UsageError(f"{error}; the suites `schemes` and `full` have more") from None
