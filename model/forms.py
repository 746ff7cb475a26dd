"""The forms of instruction that a call ran."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from kemrank.cores.decode import Instruction
from kemrank.model.pipeline import Trace, instruction_at


class Form(NamedTuple):
    """A mnemonic, with all about its operands on which the model's cost depends."""

    mnemonic: str
    cls: str
    quads: int
    wide_results: int


@dataclass
class Use:
    count: int = 0
    cycles: int = 0
    example: str = ""


def forms_run(trace: Trace) -> dict[Form, Use]:
    uses: dict[Form, Use] = defaultdict(Use)
    columns = (trace.indices.tolist(), trace.executed.tolist(), trace.spent.tolist())
    for index, count, cycles in zip(*columns, strict=True):
        op = instruction_at(trace.image, index)
        use = uses[_form(op)]
        use.count += count
        use.cycles += cycles
        use.example = op.text
    return uses


@cache
def _form(op: Instruction) -> Form:
    mnemonic = "b.cond" if op.text.startswith("b.") else op.text.partition(" ")[0]
    return Form(mnemonic, op.cls, op.quads, op.wide_results)
