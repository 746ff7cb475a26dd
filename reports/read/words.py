"""The words by which people name operations, units and implementations."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

from kemrank.manifest import library
from kemrank.reports import sets
from kemrank.reports.results import PREPARED_OPERATIONS, Kind, Unit

Value = TypeVar("Value")

KECCAK = "keccak"


def key(text: str) -> str:
    """A word without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", text.casefold())


def spellings(words: Mapping[Value, str]) -> dict[str, Value]:
    return {key(word): value for value, line in words.items() for word in line.split()}


class Measure(NamedTuple):
    unit: Unit
    scale: float = 1
    is_rate: bool = False

    def convert(self, value: float) -> float:
        return self.scale / value if self.is_rate and value else self.scale * value


_MEASURE_WORDS = {
    Measure("cycles"): "cycles cycle cc ccs clock-cycles cpu-cycles",
    Measure("cycles", 1e3): "kc kcc kccs kcycles kilocycles thousand-cycles thousands-of-cycles "
    "1000-cycles x1000-cycles",
    Measure("cycles", 1e6): "mc mcycles megacycles million-cycles millions-of-cycles",
    Measure("ns"): "ns nsec nanoseconds",
    Measure("ns", 1e3): "us µs usec µsec microseconds",
    Measure("ns", 1e6): "ms msec milliseconds",
    Measure("ns", 1e9): "s sec seconds",
    Measure("ns", 1e9, is_rate=True): "per-second per-s per-sec 1-per-s ops-per-s op-per-s "
    "ops-per-sec ops-per-second operations-per-second",
    Measure("modelled-cycles"): "modelled-cycles modeled-cycles",
    Measure("simulated-cycles"): "simulated-cycles",
}
_MEASURES = spellings(_MEASURE_WORDS)
UNIT_CHOICES = ", ".join(words.split()[0] for words in _MEASURE_WORDS.values())
KEM_OPERATIONS = spellings(
    {
        "keygen": "keygen k kg gen keygens keypair key-generation generate-key generate-keypair",
        "encaps": "encaps e enc encap encapsulate encapsulation",
        "decaps": "decaps d dec decap decapsulate decapsulation",
    }
)
MEANS = ("mean", "average", "avg")
_KIND_WORDS: dict[Kind, str] = {
    "kem": "kem",
    "multiplier": "multiplier multipliers product products",
    "kernel": "kernel kernels",
    "keccak": "keccak",
}
_KINDS = spellings(_KIND_WORDS)
_BACKENDS = spellings({"ref": "ref c reference ref-c c-ref reference-c portable-c baseline clean"})


def _operations() -> dict[Kind, dict[str, str]]:
    parts = library.load()
    kernels = [
        *(each.family.kernels for each in parts.sets.values()),
        *(names for each in parts.strategies.values() for names in each.kernels.values()),
        *(names for hash, names in parts.hash_kernels.items() if hash != KECCAK),
    ]
    products = {
        "product": "product mul multiply multiplication polymul polynomial-multiplication",
        "product-full": "product-full full-product",
        "inner-product": "inner-product inner-prod dot-product",
        "matrix-vector": "matrix-vector matrix-vector-product matrix-vector-mul matvec",
    }
    transforms = {"ntt": "forward-ntt", "inverse-ntt": "intt inv-ntt"}
    return {
        "kem": KEM_OPERATIONS | {key(name): name for name in PREPARED_OPERATIONS},
        "multiplier": spellings(products),
        "kernel": {key(name): name for names in kernels for name in names} | spellings(transforms),
        "keccak": {key(name): name for name in parts.hash_kernels[KECCAK]},
    }


_OPERATIONS = _operations()


def measure(text: str) -> Measure | None:
    word = key(text.replace("/", " per "))
    return _MEASURES.get(re.sub("per(op|operation|call)$", "", word))


def operation(text: str, kind_text: str, scheme: str) -> tuple[Kind, str]:
    """A row's kind, which its operation implies if it is not given. Raises ValueError."""
    if kind_text and key(kind_text) not in _KINDS:
        raise ValueError(f"unknown kind {kind_text!r:.40}; choose from {', '.join(_KIND_WORDS)}")
    kind = _KINDS.get(key(kind_text), "keccak" if sets.key(scheme) == KECCAK else None)
    text = text.lower().replace("×", "x")
    if kind in (None, "keccak") and (name := _keccak(text, sure=kind is not None)):
        return "keccak", name
    for each in [kind] if kind else _OPERATIONS:
        if name := _OPERATIONS[each].get(key(text) if each == "kem" else sets.key(text)):
            return each, name
    if kind in (None, "kem"):
        raise ValueError(
            f"unknown operation {text!r:.40}; choose from keygen, encaps, decaps, or say in a "
            "`kind` column that it is a product, a kernel or keccak"
        )
    return kind or "kem", text


def _keccak(text: str, *, sure: bool) -> str | None:
    """A name like permute-x2 or shake128-1664-x1."""
    name = re.sub(r"[\s_-]+", "-", text)
    name = re.sub(r"^(permutation|(keccak-?)?[fp]-?(1600|\[1600\]))", "permute", name)
    if not sure and not re.match("permute|shake-?(128|256)|sha-?3", name):
        return None
    name = re.sub(r"-?(?<![a-z])(?:x(\d\d?)|(?<=-)(\d\d?)x)$", r"-x\1\2", name)
    ours = _OPERATIONS["keccak"]
    return ours.get(sets.key(name)) or ours.get(sets.key(f"{name}x1"), name)


def backend(text: str) -> str:
    name = text.lower().rstrip(".")
    return _BACKENDS.get(sets.key(name).replace(".", ""), name)


def multiplier(text: str) -> str:
    return "toom" if sets.key(text) in ("toom", "toomcook") else text.lower()
