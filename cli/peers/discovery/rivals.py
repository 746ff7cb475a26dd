"""What a source file that does not compile would have defined. Only its text can tell."""

import re
from collections.abc import Iterable

from kemrank.cli.peers.discovery.compiler import Compiler, Unit

_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
_DEFINITIONS = (
    re.compile(r"\b(\w+)\)?\s*\((?:[^;{}()]|\([^;{}()]*\))*+\)\s*\{"),
    re.compile(r"^(?!static)\w[^;(){}=\n]*?\b(\w+)\s*(?:\[[^;=]*?\]\s*)?=", re.MULTILINE),
    re.compile(r"\.globa?l\s+(?:\w+\()*_?(\w+)"),
)
_INCLUDE = re.compile(r'^\s*#\s*include\s*["<](?:.*/)?(.*)[">]', re.MULTILINE)


class BrokenError(Exception):
    """A tool's output, which says why something that is needed cannot be built."""

    def __init__(self, output: str, suspect: Unit | None = None) -> None:
        """A suspect is a unit that only seems to be needed."""
        super().__init__(output)
        self.suspect = suspect


def seems_to_define(compiler: Compiler, unit: Unit) -> set[str]:
    """Names as they are written, to which a macro may yet add a namespace."""
    texts = (
        compiler.tree.text(p) for p in {unit.source, *unit.includes} if p.suffix not in (".h", "")
    )
    text = _COMMENT.sub(" ", "\n".join(texts))
    found = {name for pattern in _DEFINITIONS for name in pattern.findall(text)}
    return found | ({"constructor"} if re.search(r"\(\(_*constructor", text) else set())


def could_be(written: Iterable[str], symbol: str) -> bool:
    return any(symbol == name or symbol.endswith(f"_{name}") for name in written)


def broken(compiler: Compiler, units: Iterable[Unit]) -> dict[Unit, set[str]]:
    """Those that fail, with what they seem to define. Programs do not count, nor generators, nor
    files that another would include under some flags."""
    failed = [unit for unit in units if unit.problem]
    if not failed:
        return {}
    texts = (compiler.tree.text(source) for source in compiler.units)
    parts = {name for text in texts for name in _INCLUDE.findall(text)}
    parts |= {path.name for unit in compiler.units.values() for path in unit.includes}
    found = {unit: seems_to_define(compiler, unit) for unit in failed}
    return {
        unit: written
        for unit, written in found.items()
        if unit.source.name not in parts and written.isdisjoint(("main", "randombytes"))
    }
