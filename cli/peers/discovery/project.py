"""Builds a user's implementation, asking the linker what it still lacks."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from kemrank.cli.builds.toolchain import Toolchain
from kemrank.cli.peers.discovery import files, headers, interface, names, rivals, symbols
from kemrank.cli.peers.discovery.compiler import Compiler, Unit, word
from kemrank.cli.peers.discovery.files import CODE, Code, Tree, some
from kemrank.cli.peers.discovery.interface import Interface
from kemrank.cli.peers.discovery.rivals import BrokenError
from kemrank.cli.peers.discovery.sources import GENERATORS, Picker
from kemrank.cli.peers.linking import GLUE, Form, link_command
from kemrank.errors import UsageError

_LIBRARIES = (".a", ".o", ".so", ".dylib")
_SIZES = ("KR_PK_BYTES", "KR_SK_BYTES", "KR_CT_BYTES", "KR_SS_BYTES")
_FUNCTIONS = ("KR_KEYGEN", "KR_ENCAPS", "KR_DECAPS")
_PARAMETERS = (("pk", "sk"), ("ct", "ss", "pk"), ("ss", "ct", "sk"))
_READ_ONLY = ((), ("pk",), ("ct", "sk"))


@dataclass(frozen=True)
class Built:
    keygen: str
    files: list[str]
    """The sources, with those that they include, and the libraries."""
    flags: list[str]
    digest: str
    """Of the files and their headers."""
    broken: list[str]
    """Files beside the sources that do not compile, and that nothing needs."""


def _api(found: Interface, wrap: bool) -> str:
    """The interface under the names that peers/adapter.c asks for. Wrapping suits a function that
    is declared with other types."""
    lines = [f"#define {ours} ({its})" for ours, its in zip(_SIZES, found.sizes, strict=True)]
    rows = zip(_FUNCTIONS, found.functions, _PARAMETERS, _READ_ONLY, strict=True)
    for ours, its, parameters, read_only in rows:
        if not (wrap and found.header and its in found.header.declared):
            lines.append(f"#define {ours} {its}")
            continue
        typed = (f"{'const ' * (name in read_only)}unsigned char *{name}" for name in parameters)
        call = f"{its}({', '.join(f'(void *){name}' for name in parameters)})"
        body = f"{call}; return 0;" if found.header.returns_nothing(its) else f"return {call};"
        lines.append(f"static int {ours}({', '.join(typed)}) {{ {body} }}")
    return headers.including(found.header) + "\n".join(lines) + "\n"


def _adapter_flags(compiler: Compiler, found: Interface) -> list[str]:
    places = found.header.unit.places if found.header else []
    for wrap in (False, True):
        api = compiler.new_file(".h", _api(found, wrap))
        flags = [f"-DKR_API=<{api.name}>", "-idirafter", str(api.parent)]
        done = compiler.cc(GLUE / "adapter.c", places, *flags, "-fsyntax-only")
        if not done.returncode:
            return [*flags, *(f"-I{word(place)}" for place in places)]
    raise BrokenError(done.stderr)


def _objects(compiler: Compiler, picker: Picker) -> list[str]:
    """In the order of the sources. A generator or a `main` among them gives way to ours."""
    objects = []
    for unit in filter(picker.picked.__contains__, compiler.units.values()):
        generators = sorted(unit.table.strong & (GENERATORS | picker.generators))
        options = ["-Dmain=kr_unused_main", "-w"] if "main" in unit.table.strong else []
        if generators:
            pragmas = "".join(f"#pragma weak {name}\n" for name in generators)
            options += ["-include", str(compiler.new_file(".h", pragmas))]
        if options:
            unit.file = compiler.make(unit, *options)
            unit.table.strong -= {"main"}
        if unit.problem:
            raise BrokenError(unit.problem)
        objects.append(unit.file)
    if picker.generators:
        text = "#include <stddef.h>\nint randombytes(unsigned char *, size_t);\n" + "".join(
            f"int {name}(unsigned char *out, size_t bytes) {{ return randombytes(out, bytes); }}\n"
            for name in sorted(picker.generators)
        )
        objects.append(compiler.make(Unit(compiler.new_file(".c", text)), "-w"))
    return list(map(str, objects))


def _farther(compiler: Compiler, picker: Picker, rings: Iterator[list[Path]]) -> list[Unit] | None:
    """The next sources to look in: at last those around the headers that are included."""
    if (ring := next(rings, None)) is None and not picker.explicit:
        around = compiler.tree.around(path for unit in picker.picked for path in unit.includes)
        ring = next((each for each in around if set(each).difference(compiler.units)), None)
    return None if ring is None else compiler.compile(ring)


def _lacking(compiler: Compiler, picker: Picker, missing: Sequence[str]) -> UsageError:
    functions = picker.interface.functions
    if functions[0] in missing:
        for unit in rivals.broken(compiler, compiler.units.values()):
            raise BrokenError(unit.problem)
    defined = {name for unit in compiler.units.values() for name in unit.table.defines}
    if others := names.functions(defined) if functions[0] in missing else []:
        advice = f"the files define {some(each[0] for each in others)} instead; see `functions`"
    elif set(functions).intersection(missing):
        advice = "name its three functions in `functions`, or their files in `sources`"
    else:
        advice = "name the files in `sources`, or a library in `cflags`"
    return UsageError(f"no file defines {some(missing, 6)}; {advice}")


def _files_among(flags: Sequence[str]) -> list[str]:
    """Those that only the last command, which links, can take."""
    return [
        flag
        for before, flag in pairwise(["", *flags])
        if flag.endswith((*CODE, *_LIBRARIES)) and not flag.startswith("-")
        if before not in ("-include", "-imacros", "-D", "-I", "-L")
    ]


def build(toolchain: Toolchain, code: Code, form: Form, file: Path, scratch: Path) -> Built:
    """Raises BrokenError with a tool's output, or UsageError where the suite file must choose."""
    flags = [*toolchain.cflags, *code.cflags]
    loose = _files_among(flags)
    compiling = [flag for flag in flags if flag not in loose]
    libraries = [path for path in code.sources or () if path.suffix in _LIBRARIES]
    if code.sources is not None:
        kept = (path for path in code.sources if path.suffix not in (".h", *_LIBRARIES))
        code = replace(code, sources=tuple(kept))
    code = replace(code, folder=files.with_links(code.folder, scratch / "links"))
    compiler = Compiler(toolchain, Tree(code), [*compiling, *form.compiling], scratch)
    rings = compiler.tree.rings()
    found = interface.find(compiler, rings)
    picker = Picker(compiler, found)
    tail = [*map(word, libraries), *flags, *_adapter_flags(compiler, found)]

    searched = [found.near]
    while True:
        arguments = [*_objects(compiler, picker), *tail]
        done = compiler.run(link_command(toolchain, form, file, arguments))
        if not done.returncode:
            return _record(compiler, picker, flags, [*libraries, *map(Path, loose)])
        if not (missing := symbols.undefined(done.stderr)):
            raise BrokenError(done.stderr)
        _supply(compiler, picker, missing, searched, rings)


def _record(compiler: Compiler, picker: Picker, flags: list[str], extras: list[Path]) -> Built:
    broken, header, folder = picker.verify(), picker.interface.header, compiler.tree.folder
    units = [unit for unit in compiler.units.values() if unit in picker.picked]
    read = {path for unit in units for path in (unit.source, *unit.includes)}
    compiled = {*extras, *(unit.source for unit in units), *(p for p in read if p.suffix in CODE)}
    read |= {header.path, *header.unit.includes} if header else set()
    read |= {path for path in extras if (folder / path).is_file()}
    digests = sorted(hashlib.sha256((folder / path).read_bytes()).digest() for path in read)
    places = dict.fromkeys(p for unit in units for p in unit.places if p != unit.source.parent)
    return Built(
        picker.interface.functions[0],
        sorted(map(str, compiled)),
        [*flags, *(f"-I{place}" for place in places)],
        hashlib.sha256(b"".join(digests)).hexdigest(),
        [str(unit.source) for unit in broken],
    )


def _supply(
    compiler: Compiler,
    picker: Picker,
    missing: Sequence[str],
    searched: list[list[Unit]],
    rings: Iterator[list[Path]],
) -> None:
    """Picks the nearest files that define some of the missing symbols."""
    for units in searched:  # It grows, as long as there is more to search.
        picker.blame(missing, units)
        if picker.take(missing, units):
            return
        if units is searched[-1] and (more := _farther(compiler, picker, rings)) is not None:
            searched.append(more)
    generators = {name for name in missing if name.endswith("_randombytes")} - picker.generators
    if not generators:
        raise _lacking(compiler, picker, missing)
    picker.generators |= generators
