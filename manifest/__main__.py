"""Prints a build's contents for meson.build: python -m manifest ARCHITECTURE OPTION=VALUE...

Meson reads no TOML or JSON, so each line is a record with tabs between its parts: the table, the
record's name, and then for each field its key, its type and its value.
"""

import re
import sys
from dataclasses import asdict

from .contents import Contents
from .library import ROOT
from .tuning import MULTIPLIER, WORD, our_files

Field = str | int | list[str]


def record(table: str, name: object, **fields: Field) -> None:
    parts = [table, str(name)]
    for key, value in fields.items():
        if isinstance(value, list):
            parts += [key, "list", " ".join(value)]
        else:
            parts += [key, "str", value] if isinstance(value, str) else [key, "int", f"{value:d}"]
    print(*parts, sep="\t")


def main(architecture: str, *options: str) -> None:
    contents = Contents(architecture, dict(option.split("=", 1) for option in options))
    library = contents.library
    if file_name := contents.options.get("tuning"):
        record("files", ROOT / file_name)
    for word in filter(None, contents.options.get("recipes", "").split(",")):
        if not re.fullmatch(rf"[\w-]+={MULTIPLIER.pattern}(@\w+)?|{WORD.pattern}", word):
            sys.exit(f"{word!r} is no recipe such as saber=toom:T4.K2.K2.S16")
    try:
        for reason in contents.unmet_choices():
            sys.exit(f"the tuning names {reason}")
    except (OSError, ValueError) as error:
        sys.exit(f"the tuning {file_name or ''}".strip() + f": {error}")
    for file in [*library.files, *our_files()]:
        record("files", file)
    for backend in library.backends.values():
        if backend.architecture in (architecture, None):
            shake = contents.shake_of(backend) if backend in contents.backends else None
            record(
                "backends",
                backend.name,
                isa=backend.isa,
                hashes=list(backend.hashes),
                lender=backend.borrows or backend.name,
                built=backend in contents.backends,
                shake=shake.name if shake else "",
                lanes=contents.usual_lanes(backend),
            )
    for ring in library.rings.values():
        fields = {key: value for key, value in asdict(ring).items() if key != "name"}
        record("rings", ring.name, **fields, log_q=ring.log_q)
    for strategy in contents.strategies:
        record("strategies", strategy.name)
    for each in library.sets.values():
        record(
            "sets",
            each.name,
            family=each.family.name,
            submitted=each.family.submitted,
            extended=each.family.extended,
            ring=each.ring.name,
            level=each.level,
            hash=each.hash,
            args=[f"-D{macro}={value}" for macro, value in each.macros.items()],
        )
    for entry in contents.implementations:
        record(
            "implementations",
            entry.id,
            set=entry.set.name,
            backend=entry.backend.name,
            multiplier=entry.strategy.name,
            plan=entry.plan,
            lanes=entry.lanes,
        )
        if recipe := entry.recipe:
            ring_name, name = entry.set.ring.name, entry.strategy.name
            record("plans", entry.plan, ring=ring_name, strategy=name, recipe=recipe)
    for index, kernels in enumerate(contents.kernel_lists):
        record(
            "kernel_lists",
            index,
            id=kernels.id,
            scope=kernels.scope,
            backend=kernels.backend.name,
            owner=kernels.owner,
            module=kernels.module,
        )


main(*sys.argv[1:])
