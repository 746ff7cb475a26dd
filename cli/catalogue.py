"""What one built program can run."""

from dataclasses import dataclass, field

from kemrank.reports.results import Kind, SetInfo


@dataclass(frozen=True)
class Task:
    """One thing to time: a future row of the results."""

    kind: Kind
    id: str
    operation: str

    def __str__(self) -> str:
        """The name by which the probe and the harness know it."""
        return f"{self.kind}:{self.id}:{self.operation}"


@dataclass(frozen=True)
class Implementation:
    set: str
    backend: str
    multiplier: str
    method: str
    runnable: bool
    """Whether the CPU has the features that it needs."""

    @property
    def id(self) -> str:
        return f"{self.set}/{self.backend}/{self.multiplier}"


@dataclass(frozen=True)
class Absence:
    set: str
    multiplier: str
    reason: str


@dataclass(frozen=True)
class Catalogue:
    sets: dict[str, SetInfo]
    implementations: list[Implementation]
    """Within a set, faster back ends and then faster multipliers come first."""
    absences: list[Absence]
    tasks: list[Task]
    """Every task of every kind that the CPU can run."""
    peers: list[Task] = field(default_factory=list)
    """Those of --peers, which are not among `tasks`."""
    own: list[Task] = field(default_factory=list)
    """Likewise, those of the suite file's implementations."""
    variants: tuple[str, ...] = ()
    """Back ends that `quick` keeps beside the fastest, since they trade speed for area."""
