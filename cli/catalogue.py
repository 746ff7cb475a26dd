"""What a platform can run. It comes from the manifest, so it needs no build."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import cast

from kemrank.ids import Id
from kemrank.manifest import ring
from kemrank.manifest.contents import KECCAK, Contents
from kemrank.manifest.library import Backend, Cpu, Set
from kemrank.reports.results import KEM_OPERATIONS, PREPARED_OPERATIONS, Kind, SetInfo


@dataclass(frozen=True)
class Task:
    """One thing to time: a future row of the results."""

    kind: Kind
    id: Id
    operation: str

    def __init__(self, kind: Kind, id: str, operation: str) -> None:
        vars(self).update(kind=kind, id=Id(id), operation=operation)

    @staticmethod
    def named(name: str) -> "Task":
        """The id in the middle may hold a colon too."""
        kind, _, rest = name.partition(":")
        id, _, operation = rest.rpartition(":")
        return Task(cast(Kind, kind), id, operation)

    def __str__(self) -> str:
        """The name by which the probe and the harness know it."""
        return f"{self.kind}:{self.id}:{self.operation}"

    @property
    def is_kernel(self) -> bool:
        return self.kind in ("kernel", "keccak")

    @property
    def is_prepared(self) -> bool:
        return self.operation in PREPARED_OPERATIONS


@dataclass(frozen=True)
class Implementation:
    set: str
    backend: str
    multiplier: str
    runnable: bool
    """Whether the CPU has the features that it needs."""

    @property
    def id(self) -> Id:
        return Id.of(self.set, self.backend, self.multiplier)


@dataclass(frozen=True)
class Absence:
    set: str
    multiplier: str
    reason: str


@dataclass(frozen=True)
class Catalogue:
    sets: dict[str, SetInfo]
    implementations: list[Implementation]
    """Within a set, the default back end comes first, and in each its default multiplier."""
    absences: list[Absence]
    tasks: list[Task]
    """Every task of every kind that the CPU can run. A back end may lack some of its kernels."""
    peers: list[Task] = field(default_factory=list)
    """Those of --peers, which are not among `tasks`."""
    own: list[Task] = field(default_factory=list)
    """Likewise, those of the suite file's implementations."""
    variants: tuple[str, ...] = ()
    """Back ends that `quick` keeps beside the fastest, since they trade speed for area."""
    rivals: dict[str, str] = field(default_factory=dict)
    """Each back end that the CPU runs and that may beat an earlier one, with that one."""
    with_x25519: dict[Id, Id] = field(default_factory=dict)
    """The ids among `tasks` that need X25519's library, each with the one of ours that it needs."""

    def default(self, name: str) -> Implementation:
        """What `kemrank_find` gives for the set, or else the first of all."""
        runnable = [entry for entry in self.implementations if entry.runnable]
        return next((entry for entry in runnable if entry.set == name), runnable[0])

    def contenders(self, name: str) -> list[Implementation]:
        """The set's default, and then the default multiplier on each rival of that back end."""
        rivals = {*self.rivals, *self.rivals.values()}
        firsts: dict[str, Implementation] = {}
        for entry in self.implementations:
            if entry.runnable and entry.set == name and (not firsts or entry.backend in rivals):
                firsts.setdefault(entry.backend, entry)
        return list(firsts.values())


def kem_tasks(ids: Iterable[str]) -> list[Task]:
    return [Task("kem", each, operation) for each in ids for operation in KEM_OPERATIONS]


def prepared_tasks(ids: Iterable[str]) -> list[Task]:
    return [Task("kem", each, operation) for each in ids for operation in PREPARED_OPERATIONS]


def main_tasks(ids: Iterable[Id]) -> list[Task]:
    """What a multiplier is judged by: the KEM's operations, or the product of a user's ring."""
    found = []
    for each in ids:
        if ring.names_a_ring(each.set):
            alone = Set.of_ring(ring.named(each.set))
            found += [Task("multiplier", each, name) for name in _products(alone)]
        else:
            found += kem_tasks([each])
    return found


def describe(each: Set) -> SetInfo:
    return SetInfo(
        family=each.family.name,
        level=each.level,
        pk_bytes=each.bytes.pk,
        sk_bytes=each.bytes.sk,
        ct_bytes=each.bytes.ct,
        keygen_coin_bytes=each.bytes.keygen_coins,
        encaps_coin_bytes=each.bytes.encaps_coins,
        submitted_multiplier=each.family.submitted,
    )


def _products(each: Set) -> Iterator[str]:
    if each.ring.max_small:
        yield "product"
    if each.ring.needs_full:
        yield "product-full"
    if each.rank > 1:
        yield from ("inner-product", "matrix-vector")


def of(contents: Contents, features: Collection[str], cpu: Cpu) -> Catalogue:
    """For a CPU with these features. Of the sets with equal products, the first lists them."""
    able = [each for each in contents.backends if set(contents.needs(each)) <= set(features)]
    rivals = {
        b.name: e.name
        for b in contents.challengers
        for e in able
        if b.rival == e.name and b in able
    }
    found = Catalogue({}, [], [], [], rivals=rivals)
    scopes = {name: at for at, name in enumerate([KECCAK, *contents.library.sets])}

    def place(scope: str, backend: Backend) -> tuple[int, bool]:
        return scopes[scope], not contents.is_preferred(backend, scope, cpu)

    first_of_shape: dict[tuple[str, int, str], str] = {}
    for entry in sorted(contents.implementations, key=lambda e: place(e.set.name, e.backend)):
        each, runnable = entry.set, entry.backend in able
        found.sets.setdefault(each.name, describe(each))
        found.implementations.append(
            Implementation(each.name, entry.backend.name, entry.multiplier, runnable)
        )
        shape = (each.ring.name, each.rank, entry.strategy.recipe)
        first = first_of_shape.setdefault(shape, each.name)
        if runnable and each.is_kem:
            found.tasks.extend(kem_tasks([entry.id]))
            if contents.architecture != "wasm32":  # The npm package has no prepared keys.
                found.tasks.extend(prepared_tasks([entry.id]))
        if runnable and first == each.name:
            found.tasks.extend(Task("multiplier", entry.id, name) for name in _products(each))
    for kernels in sorted(contents.kernel_lists, key=lambda k: place(k.scope, k.backend)):
        if kernels.backend in able:
            kind: Kind = "keccak" if kernels.scope == KECCAK else "kernel"
            found.tasks.extend(Task(kind, kernels.id, name) for name in kernels.names)
    found.absences.extend(Absence(s.name, m.name, why) for s, m, why in contents.absences())
    return found
