"""Recognises a KEM's functions and sizes among names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import product

Names = tuple[str, ...]
"""Of keygen, encaps and decaps; or of the sizes of pk, sk, ct and ss."""

FUNCTIONS = ("crypto_kem_keypair", "crypto_kem_enc", "crypto_kem_dec")
SIZES = ("CRYPTO_PUBLICKEYBYTES", "CRYPTO_SECRETKEYBYTES", "CRYPTO_CIPHERTEXTBYTES", "CRYPTO_BYTES")

_OPERATIONS = (
    "(?:gen(?:erate)?_?)?key_?pair|key_?gen",
    "enc(?:aps?|apsulate)?",
    "dec(?:aps?|apsulate)?",
)
_MEASURE = "(?:{0})_?(?:bytes|size|len(?:gth)?)|length_(?:{0})"
_LENGTHS = (
    _MEASURE.format("public_?key|pk|ek"),
    _MEASURE.format("(?:secret|private)_?key|sk|dk"),
    _MEASURE.format("cipher_?text|ct"),
    _MEASURE.format("shared_?(?:secret|key)|ss") + "|bytes",
)
MENTION_OF_SIZES = re.compile(_LENGTHS[0], re.IGNORECASE)
_INNER = re.compile(r"(ind_?|ow_?)?cpa|(?<![a-z])pke|internal|derand", re.IGNORECASE)
"""The encryption inside a KEM, and the forms that take their coins as arguments."""


def _families(names: Iterable[str], parts: Iterable[str]) -> dict[Names, str]:
    """Names that differ only in these parts, each family with the stem that it shares."""
    patterns = [re.compile(f"(?i)(.*?)(?:{part})(_.*|[0-9].*|)") for part in parts]
    found: dict[Names, list[list[str]]] = defaultdict(lambda: [[] for _ in patterns])
    for name in sorted(names):
        for index, pattern in enumerate(patterns):
            if match := pattern.fullmatch(name):
                found[match.groups()][index].append(name)
    return {
        family: re.sub("crypto|kem|[^a-z0-9]", "", "".join(ends).lower())
        for ends, members in found.items()
        for family in product(*members)
    }


def functions(names: Iterable[str]) -> list[Names]:
    return [each for each in _families(names, _OPERATIONS) if not _INNER.search(each[0])]


def sizes(names: Iterable[str]) -> dict[Names, str]:
    return _families(names, _LENGTHS)


def stem(family: Names) -> str:
    """What the functions' names say of the scheme, spelled as for sizes."""
    return _families(family, _OPERATIONS).get(family, "")


def is_keygen(name: str) -> bool:
    return bool(re.search(_OPERATIONS[0], name, re.IGNORECASE)) and not _INNER.search(name)
