"""Prints a build's contents for meson.build: python -m manifest ARCHITECTURE OPTION=VALUE...

Meson reads no TOML or JSON, so each line is a record with tabs between its parts: the table, the
record's name, and then for each field its key, its type and its value.
"""

import re
import sys
from dataclasses import asdict

from .contents import Contents
from .library import ROOT, load
from .ring import NAME
from .tuning import MULTIPLIER, WORD, our_files

Field = str | int | list[str]


def record(table: str, name: object, /, **fields: Field) -> None:
    parts = [table, str(name)]
    for key, value in fields.items():
        if isinstance(value, list):
            parts += [key, "list", " ".join(value)]
        else:
            parts += [key, "str", value] if isinstance(value, str) else [key, "int", f"{value:d}"]
    print(*parts, sep="\t")


def main(architecture: str, *options: str) -> None:
    given = dict(option.split("=", 1) for option in options)
    if file_name := given.get("tuning"):
        record("files", ROOT / file_name)
    forms = rf"[\w+^-]+={MULTIPLIER.pattern}(@\w+)?|{WORD.pattern}|{NAME.pattern}"
    for word in filter(None, given.get("recipes", "").split(",")):
        if not re.fullmatch(forms, word):
            sys.exit(f"{word!r} is no recipe such as saber=toom:T4.K2.K2.S16")
    try:
        contents = Contents(architecture, given)
        for reason in contents.unmet_choices():
            sys.exit(f"the tuning names {reason}")
    except (OSError, ValueError) as error:
        sys.exit(f"the tuning {file_name}: {error}" if file_name else str(error))
    library = contents.library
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
        fields = {key: value for key, value in asdict(ring).items() if key != "tail"}
        tail = ",".join(f"{{{e},{sign}}}" for e, sign in (*ring.tail, (0, 0), (0, 0))[:2])
        record("rings", ring.token, **fields, log_q=ring.log_q, wrap=ring.wrap, tail=tail)
    for strategy in contents.strategies:
        record("strategies", strategy.name)
    for each in load().sets.values():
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
        token, name, general = entry.set.ring.token, entry.strategy.name, entry.is_general(given)
        record(
            "implementations" if entry.set.is_kem else "products",
            entry.id,
            set=entry.set.name,
            ring=token,
            backend=entry.backend.name,
            multiplier=name,
            plan=entry.plan,
            symbol=entry.symbol,
            recipe=entry.recipe,
            general=general,
            lanes=entry.lanes,
        )
        if entry.recipe and not general:
            record("plans", entry.plan, ring=token, strategy=name, recipe=entry.recipe)
    preferences = (
        (each.name, backend.name, kind, model)
        for each in contents.sets
        for backend in contents.challengers
        for kind in contents.preferred_on(backend, each.name)
        for model in kind.models or [-1]
    )
    for index, (name, challenger, kind, model) in enumerate(preferences):
        cpu: dict[str, Field] = {"vendor": kind.vendor, "family": kind.family, "model": model}
        record("preferences", index, set=name, backend=challenger, **cpu)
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
