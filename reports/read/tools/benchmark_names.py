"""Finds the set, the back end and the operation in a name such as BM_Kyber768_Encaps."""

import re
from typing import NamedTuple

from kemrank.manifest import library
from kemrank.reports import sets
from kemrank.reports.read import words
from kemrank.reports.read.findings import UNNAMED

_OPTION = re.compile(
    r"/((min_time|min_warmup_time|iterations|repeats|threads):[^/]*|(real|manual|process)_time\b)"
)
_PREFIX = re.compile(r"^(?i:bm|bench|benchmark)([_/:]+|(?=[A-Z][a-z]))(Speed(?=[A-Z]))?")
_OPERATION = re.compile(
    r"(?:(?<![A-Za-z])|(?<=[A-Za-z])(?=[A-Z][a-z]))"
    r"(?i:(?:(?:crypto_)?(?<![Ll][-_])(?<![Ll])kem_)?"
    r"(key[-_ ]?(?:generation|gen|pair)|generate_?key(?:_?pair)?"
    r"|(?:en|de)c(?:ap(?:sulation|sulate|s)?)?))(?![a-z])"
)
_INNER = re.compile(r"(?i)cpa|pke|poly")
"""Parts of a KEM, which have an `enc` or a `keypair` of their own."""
_BACKENDS = {*library.load().backends, "opt", "aarch64", "x86", "portable"}


class Name(NamedTuple):
    scheme: str
    backend: str
    operation: str


def without_options(name: str) -> str:
    return _OPTION.sub("", name)


def parse(name: str) -> Name | None:
    """None if the name is not plainly that of one whole KEM operation."""
    name = _PREFIX.sub("", without_options(name))
    found = list(_OPERATION.finditer(name))
    if len(found) != 1 or _INNER.search(name):
        return None
    operation = words.KEM_OPERATIONS[words.key(found[0][1])]
    before, after = (_parts(text) for text in (name[: found[0].start()], name[found[0].end() :]))
    parts, backends = [], []
    for part in before + after:
        head, _, tail = part.replace("-", "_").rpartition("_")
        if words.backend(tail) in _BACKENDS:
            backends.append(words.backend(tail))
            part = part[: len(head)]
        parts += [part] if part else []
    spans = [(a, a + size) for size in (3, 2, 1) for a in range(len(parts) - size + 1)]
    for start, end in spans:
        if known := sets.recognise("".join(parts[start:end])):
            rest = parts[:start] + parts[end:]
            # A number may count a batch, and a word that touches the operation may change it.
            touching = _touching(name, found[0].start(), found[0].end())
            if any(part in touching or re.fullmatch(r"(\w+:)?\d+", part) for part in rest):
                return None
            return Name(known, "-".join(rest + backends).lower() or UNNAMED, operation)
    return Name("-".join(parts), "-".join(backends) or UNNAMED, operation) if parts else None


def _parts(text: str) -> list[str]:
    return [part for each in re.split(r"::|[/<>(),]", text) if (part := each.strip("_-. "))]


def _touching(name: str, start: int, end: int) -> list[str]:
    """The text on each side of the operation, as far as a slash or a bracket."""
    before, after = (re.split(r"::|[/<>(),]", text) for text in (name[:start], name[end:]))
    return _parts(before[-1]) + _parts(after[0])
