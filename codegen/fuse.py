"""Chooses the instructions for multiples of a vector: a multiply-add, a shift, or a product."""

from collections import defaultdict
from dataclasses import replace

from codegen.graph import Block, Node, copy
from codegen.schedule import Tuning, timing

MULTIPLY_ADD = {"add": "mla", "sub": "mls"}


def shift_of(node: Node) -> int | None:
    factor = node.constant or 0
    return factor.bit_length() - 1 if factor > 0 and factor.bit_count() == 1 else None


def absorbs(user: Node, multiple: Node) -> bool:
    if user.op not in MULTIPLY_ADD or user.args[0] is user.args[1]:
        return False
    return user.op == "add" or user.args[1] is multiple


def other(user: Node, multiple: Node) -> Node:
    return user.args[user.args[0] is multiple]


def fuse(block: Block, tuning: Tuning) -> Block:
    """Rewrites each `mul` that has a constant. The result is equal modulo the lanes' size.

    A multiply-add destroys its accumulator, so it pays only if that is not needed again, or if
    the core copies registers without a pipe.
    """
    users: dict[Node, list[Node]] = defaultdict(list)
    for node in block.code:
        for arg in node.args:
            users[arg].append(node)
    move = copy(block.code[0])
    copies_are_free = not timing(tuning.core, move.text, move.bank).pipes

    code, credit = [], 0.0
    for node in block.code:
        if node.op != "mul" or node.constant is None:
            code.append(node)
            continue
        readers, shift = users[node], shift_of(node)
        fuses = len(readers) <= 1 + copies_are_free and all(absorbs(r, node) for r in readers)
        if fuses and not copies_are_free:
            fuses = users[other(readers[0], node)][-1] is readers[0]
        if fuses and shift is not None:
            fuses, credit = (credit >= 1 - tuning.fused), (credit + tuning.fused) % 1
        if fuses:
            operands = node.text.removeprefix("mul").replace("{1}", "{2}").replace("{0}", "{1}")
            for reader in readers:
                reader.text = MULTIPLY_ADD[reader.op] + operands
                reader.args, reader.constant = (other(reader, node), *node.args), node.constant
            continue
        if shift is not None:
            operands = node.text.removeprefix("mul").rpartition(",")[0]
            node.text, node.args = f"shl{operands}, #{shift}", node.args[:1]
        code.append(node)
    return replace(block, code=code)
