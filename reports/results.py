"""The contents of results.json. The published JSON Schema is generated from these classes."""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    FailFast,
    Field,
    GetPydanticSchema,
    model_validator,
)

from kemrank.ids import Id

FORMAT = 2
PEER_PREFIX = "peer-"
"""Starts the back end in the id of an implementation that is not ours."""
OTHER_FAMILY = "other"
"""The family of a set that a user brought."""
BROKE_WHEN_TIMED = "when timed, it "
"""Starts the reason for skipping a row that crashed, hung or reported an error."""
NO_FREE_CORE = "other work leaves no core free"
"""The warning of a run whose long calls will have been interrupted."""

Unit = Literal["cycles", "ns", "modelled-cycles", "simulated-cycles"]
Origin = Literal["measured", "modelled", "simulated", "published"]
Kind = Literal["kem", "multiplier", "kernel", "keccak"]
KEM_OPERATIONS = ("keygen", "encaps", "decaps")
PREPARED_OPERATIONS = ("prepare-pk", "prepare-sk", "encaps-prepared", "decaps-prepared")
"""Their rows have the kind `kem` too, but are no part of the rankings or of an exchange."""
UNITS: dict[Origin, tuple[Unit, ...]] = {
    "measured": ("cycles", "ns"),
    "modelled": ("modelled-cycles",),
    "simulated": ("simulated-cycles",),
    "published": ("cycles", "ns", "modelled-cycles", "simulated-cycles"),
}
Feature = Literal["sha-ni", "vaes", "vbmi"]
"""An extension of x86-64 that our code uses where it finds it, under the same id."""
Features = dict[Feature, Literal["on", "off", "absent"]]
IdField = Annotated[Id, GetPydanticSchema(lambda _, schema_of: schema_of(str)), AfterValidator(Id)]
Size = Annotated[int, Field(ge=0, lt=2**48)]
Figure = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Fraction = Annotated[float, Field(ge=0, le=1)]
_Item = TypeVar("_Item")
Many = Annotated[list[_Item], FailFast()]
"""Validation stops at its first fault, since a million faults would take gigabytes."""
Samples = Many[Many[Figure | None]]
"""By process, then by round: the median call of the round, or null if it was discarded.

The rows of one run line up, so equal positions were timed together. A model gives one process.
"""


def listed(features: Features, state: str) -> str:
    """Those in one state, such as "sha-ni, vaes"."""
    return ", ".join(sorted(name for name in features if features[name] == state))


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class SetInfo(Record):
    family: str
    level: Annotated[int, Field(ge=0, le=5)]
    """The claimed NIST level; for NTRU, that of the local model."""
    pk_bytes: Size
    sk_bytes: Size
    ct_bytes: Size
    keygen_coin_bytes: Size
    encaps_coin_bytes: Size
    submitted_multiplier: str
    """The strategy of the submission's reference code."""


class Check(Record):
    passed: bool
    method: str
    """What was compared, such as "1-case digest, corner cases"."""
    cases: Size
    failures: Many[str] = []


class Shares(Record):
    """Fractions of an operation's time. A phase that is null was not told apart from the rest."""

    hashing: Fraction
    multiplying: Fraction
    inverting: Fraction | None = None
    sampling: Fraction | None = None
    """With sorting."""
    packing: Fraction | None = None
    """With unpacking, compressing and rounding."""

    @model_validator(mode="after")
    def _within_the_whole(self) -> Self:
        if sum(share or 0 for _, share in self) > 1.01:  # Allows for rounding.
            raise ValueError("the shares add up to more than 1")
        return self


class Peer(Record):
    """An implementation that is not ours."""

    version: str
    flags: str
    binary_sha256: str
    notes: Many[str] = []
    """Where it does less work than ours, or gives other answers."""
    files: Many[str] = []
    """The files that were compiled, as the user's suite names them."""


class Activity(Record):
    """What the coprocessor did in the call with the median cycles."""

    busy: dict[str, Annotated[float, Field(ge=0, le=1)]]
    """Each unit's share of the cycles. The units work at the same time."""
    words_written: Size
    words_read: Size
    bus_cycles: Size
    """What those 32-bit transfers of inputs and outputs took. The samples leave it out."""


class LogicPath(Record):
    start: str
    cells: Many[str]
    """Their types, in order."""
    end: str


class Area(Record):
    """A circuit, synthesised for Xilinx's 7 series."""

    butterflies: Size
    tool: str
    stage: Literal["estimate before place and route"]
    luts: Size
    flip_flops: Size
    dsps: Size
    block_rams: Annotated[float, Field(ge=0, lt=2**48)]
    """Of 36 Kbit."""
    deepest_path: LogicPath


class Row(Record):
    kind: Kind
    id: IdField
    """SET/BACKEND/MULTIPLIER. A kernel that belongs to no multiplier has two parts."""
    operation: str
    check: Check
    """The check made in the same binary before timing. A row that failed it has no samples."""
    samples: Samples = []
    shares: Shares | None = None
    coin_time: Annotated[float, Field(gt=0, lt=1e18)] | None = None
    """What expanding the operation's coins from a 32-byte seed takes, in the run's unit. The
    samples include it only if the run's `coins` is "shake"."""
    stack_bytes: Size | None = None
    """The operation's peak stack use."""
    code_bytes: Size | None = None
    """The size of the functions that the operation ran."""
    peer: Peer | None = None
    activity: Activity | None = None

    @model_validator(mode="after")
    def _well_named(self) -> Self:
        parts = self.id.parts
        if len(parts) not in ((3,) if self.kind == "kem" else (2, 3)) or not all(parts):
            raise ValueError(f"the id {self.id!r} is not SET/BACKEND/MULTIPLIER")
        if "\0" in self.id + self.operation:  # pandas would take the name to end there.
            raise ValueError(f"{self.id!r} {self.operation!r} holds a null character")
        if self.kind == "kem" and self.operation not in KEM_OPERATIONS + PREPARED_OPERATIONS:
            raise ValueError(
                f"the operation {self.operation!r} is not keygen, encaps or decaps, "
                f"nor one of {', '.join(PREPARED_OPERATIONS)}"
            )
        return self


class Skipped(Record):
    id: IdField
    operation: str
    reason: str


class Controls(Record):
    twin_id: IdField
    twin_operation: str
    twin: Samples
    """A second entry of that row, which should not differ from the first."""
    fixed: Samples
    """A workload that no change to the library touches."""


class Refusal(Record):
    name: str
    reason: str


class Counter(Record):
    name: str
    refused: Many[Refusal] = []
    """Better counters, and why each could not be used."""
    read_cost: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = None
    """An empty pair of reads, already subtracted from the samples."""


class Build(Record):
    name: str
    """The compiler and flags in short, such as "gcc 12.2.0 -O3"."""
    compiler: str
    flags: str
    binary_sha256: str


class Run(Record):
    """One platform and build. Figures from different runs never share a ranking."""

    platform: str
    machine: str
    build: Build
    unit: Unit
    origin: Origin
    counter: Counter
    coins: Literal["free", "shake"] = "free"
    """With "shake", keygen and encaps include expanding their coins from a 32-byte seed."""
    state: dict[str, str] = {}
    """The machine's state: system, CPU, virtualisation, governor, turbo, throttling."""
    recipes: dict[str, str] = {}
    """For each id that follows a recipe, its own or its tuning's, that recipe with what the
    generator chose."""
    lanes: dict[str, str] = {}
    """For each id of a KEM whose back end has a choice of Keccak lanes, those that it ran."""
    features: Features = {}
    """On x86-64, whether our code could use each optional feature, as the timing program said. One
    that is "off" is in the CPU, but `--without` hid it. Peers choose for themselves."""
    warnings: Many[str] = []
    rows: Many[Row] = []
    skipped: Many[Skipped] = []
    controls: Controls | None = None
    area: dict[str, Area] | None = None
    """The coprocessor's, by back end."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.unit not in UNITS[self.origin]:
            raise ValueError(f"a {self.origin} figure cannot be in {self.unit}")
        seen = set()
        for row in self.rows:
            if (key := (row.kind, row.id, row.operation)) in seen:
                raise ValueError(f"{row.id} {row.operation} appears twice")
            seen.add(key)
        return self


class Request(Record):
    """What was asked for. `run --like` repeats it."""

    command: Many[str]
    """The command line as it was typed. It is for people, and is never run."""
    options: dict[str, Many[str]]
    """The suite, and each option of `run` that was not left at its default, without its dashes. A
    flag has no values. After `tune`, these are the options of its last race."""
    suite_text: str | None = None
    """Of the suite's file, unless the suite is built in."""
    tuning_text: str | None = None
    """Of the file of --tuning."""
    meson_options: str = ""
    """The variable KEMRANK_MESON_OPTIONS."""


class Results(Record):
    format: int
    version: str
    commit: str
    created: str
    """ISO 8601, in UTC."""
    suite: str
    request: Request | None = None
    complete: bool
    """False if the run was interrupted; the rows that are here had finished."""
    sets: dict[str, SetInfo]
    runs: Many[Run]

    @model_validator(mode="after")
    def _sets_are_described(self) -> Self:
        for run in self.runs:
            for row in run.rows:
                if row.kind == "kem" and row.id.set not in self.sets:
                    raise ValueError(f"the set of {row.id} is missing from `sets`")
        return self
