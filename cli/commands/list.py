"""List the implementations, and the pairs that cannot work."""

import argparse
from collections import Counter

from kemrank.cli.jobs import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_one_platform(parser, options.PLATFORM_HELP)
    options.add_only(parser)
    options.add_ring(parser)


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli.platforms import registry
    from kemrank.cli.selection.suites import families_of
    from kemrank.reports import patterns

    ring, build = options.ring_and_build(args, [args.platform])
    (platform,) = registry.create([args.platform], build)
    catalogue, methods = platform.catalogue, platform.methods()
    runnable = [entry for entry in catalogue.implementations if entry.runnable]
    defaults = {(entry.set, entry.backend): entry for entry in reversed(runnable)}
    ids = [entry.id for entry in catalogue.implementations if ring in ("", entry.set)]
    kept = set(patterns.select(args.only, ids, families_of([catalogue])))
    chosen = [entry for entry in catalogue.implementations if entry.id in kept]
    runnable = [entry for entry in chosen if entry.runnable]
    width = max((len(entry.id) for entry in runnable), default=0)
    print(f"{'id':{width}}  default  {'pk':>5} {'sk':>5} {'ct':>5}  method")
    for entry in runnable:
        info = catalogue.sets[entry.set]
        default = "yes" if defaults[entry.set, entry.backend] is entry else ""
        sizes = " ".join(f"{n or '':5}" for n in (info.pk_bytes, info.sk_bytes, info.ct_bytes))
        print(f"{entry.id:{width}}  {default:7}  {sizes}  {methods[entry.id]}")

    if catalogue.rivals and chosen:
        usual = {entry.set: catalogue.default(entry.set).backend for entry in chosen}
        (main, _), *_ = Counter(usual.values()).most_common()
        others = "".join(f"; for {name}, {its}" for name, its in usual.items() if its != main)
        print(f"\nOn this CPU, an id without a back end means {main}{others}.")

    lacking = dict.fromkeys(e.backend for e in chosen if not e.runnable)
    absent: dict[tuple[str, str], list[str]] = {}
    for absence in catalogue.absences:
        if any(entry.set == absence.set for entry in chosen):
            absent.setdefault((absence.multiplier, absence.reason), []).append(absence.set)
    if lacking or absent:
        print("\nAbsent:")
    for backend in lacking:
        print(f"  {backend}: this CPU lacks its instructions")
    for (multiplier, reason), sets in absent.items():
        print(f"  {multiplier} for {', '.join(sets)}: {reason}")
    return 0
