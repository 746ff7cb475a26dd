"""Reads the language of hardware/programs/, which docs/coprocessor.md describes."""

import ast
import inspect
import operator
import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple, get_args

from kemrank.errors import UsageError
from kemrank.hardware import interface
from kemrank.hardware.interface import SEED_BYTES, Parameters
from kemrank.hardware.isa import Hash, SourceError
from kemrank.hardware.program import Program
from kemrank.hardware.storage import Memory, Span
from kemrank.reports import files

SUFFIX = ".kasm"
_MOST_STATEMENTS = 10_000
_MEMORIES: dict[str, Memory] = {name: name for name in get_args(Memory)}
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}


class Line(NamedTuple):
    path: Path
    number: int
    indent: int
    text: str


def _lines(path: Path) -> list[Line]:
    text = files.read(path, files.MIB).decode("utf-8-sig", errors="replace").expandtabs()
    code = (line.partition("#")[0].rstrip() for line in text.splitlines())
    return [
        Line(path, number, len(line) - len(line.lstrip()), line.strip())
        for number, line in enumerate(code, 1)
        if line
    ]


def _whole(value: object) -> int:
    if not isinstance(value, int):
        raise SourceError(f"{getattr(value, 'name', 'this')} is not a number")
    if value.bit_length() > 32:
        raise SourceError("a number has over 32 bits")
    return value


class _Assembler:
    def __init__(self, parameters: Parameters) -> None:
        self.program = Program()
        self.statements = 0
        self.open_files: list[Path] = []
        places = {
            "coins": (interface.COINS, 2 * SEED_BYTES),
            "ss": (interface.SS, SEED_BYTES),
            "ct": (interface.CT, parameters.ct_bytes),
            "sk": (interface.SK, parameters.sk_bytes),
            "pk": (interface.PK, parameters.pk_bytes),
        }
        self.names: dict[str, Any] = {
            **vars(parameters),
            "round3": not parameters.fips,
            **{function.name.lower(): function for function in Hash},
            **{name: Span("bytes", name, *place) for name, place in places.items()},
        }

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int(number)):
                return number
            case ast.Name(id=name):
                if name not in self.names:
                    raise SourceError(f"unknown name {name!r}")
                return self.names[name]
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](_whole(self.value(left)), _whole(self.value(right)))
            case ast.Subscript(value=whole, slice=ast.Slice(lower=low, upper=high, step=None)):
                if isinstance(span := self.value(whole), Span):
                    return span[slice(*(end and _whole(self.value(end)) for end in (low, high)))]
            case ast.Subscript(value=whole, slice=index):
                parts, at = self.value(whole), _whole(self.value(index))
                if isinstance(parts, Span) or (isinstance(parts, list) and 0 <= at < len(parts)):
                    return parts[at]
            case ast.Call(func=ast.Name(id="split"), args=[whole, size], keywords=[]):
                span, step = self.value(whole), _whole(self.value(size))
                if isinstance(span, Span) and step > 0:
                    return [span[at : at + step] for at in range(0, len(span), step)]
        raise SourceError(f"cannot evaluate {ast.unparse(node)}")

    def values(self, text: str) -> list[Any]:
        try:
            match ast.parse(f"[{text}]", mode="eval").body:
                case ast.List(elts=items):
                    return [self.value(item) for item in items]
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            pass
        raise SourceError(f"cannot read {text!r:.60}")

    def one(self, text: str) -> Any:
        if len(found := self.values(text)) != 1:
            raise SourceError(f"expected one value, not {text!r}")
        return found[0]

    def include(self, path: Path) -> None:
        if path in self.open_files:
            raise SourceError(f"{path.name} includes itself")
        self.open_files.append(path)
        self.block(_lines(path))
        self.open_files.pop()

    def block(self, lines: Sequence[Line]) -> None:
        taken: bool | None = None
        at = 0
        while at < len(lines):
            line = lines[at]
            body = list(takewhile(lambda each: each.indent > lines[0].indent, lines[at + 1 :]))
            at += 1 + len(body)
            try:
                if line.indent != lines[0].indent or bool(body) != line.text.endswith(":"):
                    raise SourceError("an indented block must follow a colon, and only a colon")
                taken = self.statement(line, body, taken)
            except SourceError as error:
                raise UsageError(f"{line.path}, line {line.number}: {error}") from None

    def statement(self, line: Line, body: list[Line], taken: bool | None) -> bool | None:
        """`taken` and the result tell an `else` whether the `if` before it ran."""
        self.statements += 1
        if self.statements > _MOST_STATEMENTS:
            raise SourceError(f"the program runs over {_MOST_STATEMENTS} statements")
        if self.program.ended and line.text != "else:":
            raise SourceError("nothing may follow `gives`")
        word, _, rest = line.text.partition(" ")
        if found := re.fullmatch(r"if (.+):", line.text):
            condition = bool(_whole(self.one(found[1])))
            self.block(body if condition else [])
            return condition
        if line.text == "else:" and taken is not None:
            self.block([] if taken else body)
        elif found := re.fullmatch(r"for (\w+) < (.+):", line.text):
            for index in range(_whole(self.one(found[2]))):
                self.names[found[1]] = index
                self.block(body)
        elif found := re.fullmatch(r"let +(\w+) *= *(.+)", line.text):
            self.names[found[1]] = self.one(found[2])
        elif found := re.fullmatch(r"include +(\w+)", line.text):
            self.include(line.path.with_name(found[1] + SUFFIX))
        elif word in _MEMORIES:
            self.declare(_MEMORIES[word], rest)
        elif word in self.program.mnemonics:
            self.program.source = f"{line.path.name}:{line.number}  {' '.join(line.text.split())}"
            self.instruction(word, rest)
        else:
            raise SourceError(f"unknown statement {line.text!r:.60}")
        return None

    def declare(self, memory: Memory, text: str) -> None:
        for item in text.split(","):
            if not (found := re.fullmatch(r"(\w+)(?:\[(.+)\])?", item.strip())):
                raise SourceError(f"expected NAME or NAME[LENGTH], not {item.strip()!r}")
            length = _whole(self.one(found[2] or "1"))
            self.names[found[1]] = self.program.storage.allocate(memory, found[1], length)

    def instruction(self, mnemonic: str, text: str) -> None:
        operands, arrow, target = text.partition("->")
        append = self.program.mnemonics[mnemonic]
        given, named = self.values(operands), {"to": self.one(target)} if arrow else {}
        try:
            inspect.signature(append).bind(*given, **named)
        except TypeError:
            raise SourceError(f"these are not the operands of `{mnemonic}`") from None
        append(*given, **named)


def assemble(path: Path, parameters: Parameters) -> Program:
    assembler = _Assembler(parameters)
    try:
        assembler.include(path)
    except RecursionError:
        raise UsageError(f"{path}: the blocks are nested too deeply") from None
    if not assembler.program.ended:
        raise UsageError(f"{path}: the program does not end with `gives`")
    return assembler.program
