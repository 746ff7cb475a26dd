"""Asks the compiler what a header declares, and how large its sizes are."""

import re
from dataclasses import dataclass
from pathlib import Path

from kemrank.cli.peers.discovery import names
from kemrank.cli.peers.discovery.compiler import Compiler, Unit
from kemrank.cli.peers.discovery.names import Names

_MARK = "KR_MARK"
_WORD = r"[A-Za-z_]\w*"


@dataclass
class Header:
    unit: Unit
    text: str
    """After preprocessing."""
    usual: Names
    """What its macros make of the suite file's names for the functions, or else of NIST's."""
    sizes: dict[Names, str]
    declared: set[str]

    @property
    def path(self) -> Path:
        return self.unit.source

    @property
    def functions(self) -> list[Names]:
        usual = [self.usual] if self.declared.issuperset(self.usual) else []
        return list(dict.fromkeys([*usual, *names.functions(self.declared)]))

    def returns_nothing(self, function: str) -> bool:
        return bool(re.search(rf"\bvoid\s+{re.escape(function)}\s*\(", self.text))


def including(header: Header | Path | None) -> str:
    path = header.path if isinstance(header, Header) else header
    return "#include <stddef.h>\n#include <stdint.h>\n" + (f"#include <{path}>\n" if path else "")


def read(compiler: Compiler, path: Path, usual: Names) -> Header:
    """Its unit has a problem if it cannot be preprocessed."""
    unit = Unit(path)
    source = compiler.new_file(".c", including(path) + f" {_MARK} ".join(["", *usual]) + "\n")
    compiler.scan(unit, source)
    done = compiler.cc(source, unit.places, "-E", "-P", "-dD")
    if done.returncode or unit.problem:
        unit.problem = unit.problem or done.stderr
        return Header(unit, "", usual, {}, set())
    macros: set[str] = set()
    for action, name in re.findall(rf"^#(define|undef) ({_WORD})(?![\w(])", done.stdout, re.M):
        (macros.add if action == "define" else macros.discard)(name)
    text, *expanded = re.sub(r"(?m)^#.*", "", done.stdout).split(_MARK)
    declared = set(re.findall(rf"\b({_WORD})\s*\(", text))
    constants = set(re.findall(rf"\b({_WORD})\s*=", text))
    sizes = names.sizes(macros | constants)
    return Header(unit, text, tuple(each.strip() for each in expanded), sizes, declared)


def values(compiler: Compiler, header: Header, sizes: Names) -> bytes | None:
    """Equal for equal sizes, and None if they are no constants. An object file holds them."""
    digits = [f"(char)(({size}) >> {shift} & 127)" for size in sizes for shift in range(0, 28, 7)]
    array = ", ".join([*map(repr, _MARK), *digits])
    text = f"{including(header)}const char kr_sizes[] = {{{array}}};\n"
    unit = Unit(compiler.new_file(".c", text), header.unit.places)
    file = compiler.make(unit, "-fno-lto", "-w")
    return None if unit.problem else file.read_bytes().partition(_MARK.encode())[2][: len(digits)]
