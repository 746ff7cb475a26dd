"""Which memory an instruction touches, so that the pipeline can work out its address.

Unicorn can report each access itself, but that doubles the time that the model takes.
"""

import re
from functools import cache
from typing import NamedTuple

from unicorn import arm64_const as arm

from kemrank.cores.decode import LOAD, STORE, Instruction

WHOLE, UNSIGNED, SIGNED = range(3)
"""How an index register is read: all of it, or its low half extended."""

_BYTES = {"b": 1, "h": 2, "s": 4, "w": 4, "d": 8, "x": 8, "q": 16}
_ADDRESS = re.compile(
    r"\[(?P<base>x\d+|sp)"
    r"(, #(?P<offset>-?\w+)|, (?P<index>[xw]\w+)(, (?P<extend>\w+)( #(?P<shift>\d))?)?)?\]"
)


class Access(NamedTuple):
    """The address is base + offset + (indexer << shift). Registers have Unicorn's numbers, or 0."""

    offset: int = 0
    base: int = 0
    indexer: int = 0
    bytes: int = 0
    shift: int = 0
    extend: int = WHOLE


def _register(name: str | None) -> int:
    if not name or name.endswith("zr"):
        return 0
    return int(getattr(arm, f"UC_ARM64_REG_{name.replace('w', 'x').upper()}"))


def _size(mnemonic: str, data: str) -> int:
    if data.startswith("{"):
        shapes = re.findall(r"v\d+\.(\d*)([bhsd])", data)
        replicates = mnemonic.endswith("r")
        return sum(_BYTES[kind] * (1 if replicates else int(lanes or 1)) for lanes, kind in shapes)
    banks = re.findall(r"\b([bhswdxq])(?:\d+|zr)\b", data)
    narrow = re.search(r"(?:sw|[bh])$", mnemonic)
    each = _BYTES[narrow[0][-1] if narrow else banks[-1]]
    return each * (2 if re.fullmatch(r"(ld|st)[aln]?x?p(sw)?", mnemonic) else 1)


@cache
def access_of(op: Instruction) -> Access:
    """None for `dc zva`, whose cost covers its line."""
    mnemonic, _, operands = op.text.partition(" ")
    if op.kind not in (LOAD, STORE) or op.cls == "zero_line":
        return Access()
    if not (found := _ADDRESS.search(operands)):  # A literal, which Capstone gives from address 0.
        data, _, offset = operands.partition("#")
        signed = (int(offset, 0) + 2**63) % 2**64 - 2**63
        return Access(signed, arm.UC_ARM64_REG_PC, bytes=_size(mnemonic, data))
    return Access(
        int(found["offset"] or "0", 0),
        _register(found["base"]),
        _register(found["index"]),
        _size(mnemonic, operands[: found.start()]),
        int(found["shift"] or 0),
        {"uxtw": UNSIGNED, "sxtw": SIGNED}.get(found["extend"], WHOLE),
    )
