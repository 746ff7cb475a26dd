"""Cuts x86-64 code into strides: runs of instructions whose addresses and masks all follow from the
registers at their start. So a stop between strides sees as much as a stop at every instruction."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import iced_x86 as iced
from iced_x86 import FlowControl, Mnemonic, OpAccess, OpKind, Register, RegisterExt

_FIRST_MASK, _FIRST_VECTOR = 16, 24  # of kr_step_word
_MAX_BYTES = 4096
_LONGEST_INSTRUCTION = 15


def _mnemonics(names: str) -> set[int]:
    return {getattr(Mnemonic, name) for name in names.split()}


_TOUCH_NO_MEMORY = _mnemonics("LEA NOP RESERVEDNOP")
_MASKED_BY_VECTOR = _mnemonics("VPMASKMOVD VPMASKMOVQ VMASKMOVPS VMASKMOVPD MASKMOVDQU VMASKMOVDQU")
_MOVES = _mnemonics(" ".join(n for n in vars(Mnemonic) if re.match("VMOV|VP?EXPAND", n)))
_BIT_TESTS = _mnemonics("BT BTC BTR BTS")
_SEARCHES = _mnemonics("CMPSB CMPSW CMPSD CMPSQ SCASB SCASW SCASD SCASQ")
_ADDITIONS = _mnemonics("ADD SUB")
_READS = {OpAccess.NONE, OpAccess.READ, OpAccess.COND_READ, OpAccess.NO_MEM_ACCESS}


class Use(NamedTuple):
    what: str
    offset: int
    """Of the instruction, from the start of its stride."""


@dataclass(frozen=True)
class Stride:
    instructions: list[iced.Instruction]
    """Their addresses count from the start, as do the stops."""
    stops: tuple[int, ...]
    """Where the next stride may start. With none, its one instruction runs under the trap flag."""
    words: dict[int, Use]
    """The registers that steer it, as words of kr_step_word, each with its first use."""


def _steering(own: iced.Instruction, info: iced.InstructionInfo) -> Iterator[tuple[Any, str]]:
    """The registers that decide which memory an instruction touches."""
    accesses = info.used_memory()
    explicit = OpKind.MEMORY in map(own.op_kind, range(own.op_count))  # which a prefetch is too
    if own.mnemonic in _TOUCH_NO_MEMORY or not (accesses or explicit):
        return
    for register in (own.memory_base, own.memory_index) if explicit else ():
        yield register, "an address"
    for access in accesses:
        yield from ((access.base, "an address"), (access.index, "an address"))
    if own.mnemonic in _BIT_TESTS and own.op1_kind == OpKind.REGISTER:
        yield own.op1_register, "an address"
    if own.is_string_instruction and (own.has_rep_prefix or own.has_repne_prefix):
        yield Register.RCX, "a length"
    # Compilers fold their constants into masked arithmetic at will.
    if own.mnemonic in _MOVES or own.op0_kind == OpKind.MEMORY or own.memory_base != Register.RIP:
        yield own.op_mask, "a mask"
    if own.mnemonic in _MASKED_BY_VECTOR:
        yield own.op1_register, "a mask"
    if own.is_vsib and own.op_count == 3:
        yield own.op2_register, "a mask"


def _words(register: Any) -> range:
    number = RegisterExt.number(RegisterExt.full_register(register))
    if RegisterExt.is_vector_register(register):
        first = _FIRST_VECTOR + 8 * number
        return range(first, first + RegisterExt.size(register) // 8)
    first = number + _FIRST_MASK * RegisterExt.is_k(register)
    return range(first, first + 1)


def _changed(own: iced.Instruction, info: iced.InstructionInfo) -> set[Any]:
    """The registers that it writes, unless it only moves them by a constant."""
    used = info.used_registers()
    written = {RegisterExt.full_register(u.register) for u in used if u.access not in _READS}
    if own.mnemonic in (Mnemonic.PUSH, Mnemonic.POP) and own.op0_register != Register.RSP:
        return written - {Register.RSP}
    if own.mnemonic in _ADDITIONS and own.op1_kind not in (OpKind.REGISTER, OpKind.MEMORY):
        return written - {own.op0_register}
    return written


def _exits(own: iced.Instruction) -> tuple[int, ...] | None:
    """Where a jump may lead, or nothing if the code does not say. None for other instructions."""
    if own.flow_control == FlowControl.NEXT:
        return () if own.is_string_instruction and own.mnemonic in _SEARCHES else None
    if own.op0_kind != OpKind.NEAR_BRANCH64:
        return ()
    target = (own.near_branch_target + 2**63) % 2**64 - 2**63
    return (
        (target, own.next_ip) if own.flow_control == FlowControl.CONDITIONAL_BRANCH else (target,)
    )


def stride(code: bytes) -> Stride:
    """The one that starts this code."""
    factory = iced.InstructionInfoFactory()
    taken: list[iced.Instruction] = []
    words: dict[int, Use] = {}
    changed: set[Any] = set()
    for own in iced.Decoder(64, code):
        info, exits = factory.info(own), _exits(own)
        uses = [use for use in _steering(own, info) if use[0] not in (Register.NONE, Register.RIP)]
        if exits and any(0 <= each <= own.ip for each in exits):
            exits = ()  # A breakpoint there would stop the stride itself.
        stale = any(RegisterExt.full_register(register) in changed for register, _ in uses)
        if taken and (stale or exits == () or own.ip > len(code) - _LONGEST_INSTRUCTION):
            break
        taken.append(own)
        for register, what in uses:
            for word in _words(register):
                words.setdefault(word, Use(what, own.ip))
        if exits is not None:
            return Stride(taken, exits, words)
        changed |= _changed(own, info)
    return Stride(taken, (taken[-1].next_ip,), words)


@cache
def stride_in(file: Path, offset: int) -> Stride:
    with file.open("rb") as stream:
        stream.seek(offset)
        return stride(stream.read(_MAX_BYTES))
