"""The global symbols of an object file, under their names in C."""

import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from kemrank.errors import UsageError

_MACH_O = b"\xcf\xfa\xed\xfe"
_CONSTRUCTORS = (b".init_array", b"__mod_init_func")
_UNDEFINED = re.compile(
    r"undefined reference to [`']([^']+)'|undefined (?:hidden )?symbol: (\S+)"
    r'|^ +"?_([\w$.]+)"?, referenced from',
    re.MULTILINE,
)


@dataclass
class Table:
    strong: set[str] = field(default_factory=set)
    weak: set[str] = field(default_factory=set)
    """Definitions that another file may replace."""
    needs: set[str] = field(default_factory=set)
    has_constructor: bool = False

    @property
    def defines(self) -> set[str]:
        return self.strong | self.weak


def read(nm: str, file: Path) -> Table:
    data = file.read_bytes()
    is_mach_o = data.startswith(_MACH_O)  # Only -m tells its weak symbols from the others.
    command = [shutil.which(nm) or "nm", "-g", "-m" if is_mach_o else "-P", str(file)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise UsageError(f"{command[0]} failed: {done.stderr.strip()}")
    table = Table(has_constructor=any(section in data for section in _CONSTRUCTORS))
    for words in filter(None, map(str.split, done.stdout.splitlines())):
        if is_mach_o:
            name = words[-1].removeprefix("_")
            needed, weak = "(undefined)" in words, "weak" in words or "(common)" in words
        else:
            name, needed, weak = words[0], words[1] in "Uwv", words[1] in "WVC"
        (table.needs if needed else table.weak if weak else table.strong).add(name)
    return table


def undefined(output: str) -> list[str]:
    """The symbols that GNU ld, LLD or Apple's linker says it lacks."""
    return list(dict.fromkeys(map("".join, _UNDEFINED.findall(output))))
