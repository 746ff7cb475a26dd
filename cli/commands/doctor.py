"""Say what this machine has, and how to get cycle counts and steady figures."""

import argparse

from kemrank.cli.jobs import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_one_platform(parser, "native or ssh:HOST")
    parser.add_argument("--sudo", action="store_true", help="try the counters as root")


def execute(args: argparse.Namespace) -> int:
    from kemrank.cli.hosts import doctor, machine
    from kemrank.cli.measure.sampling import Sampling, try_counters
    from kemrank.cli.platforms import registry
    from kemrank.cli.setup import packages
    from kemrank.reports.series import describe_features

    registry.expect([args.platform], lambda kind: kind.is_machine, "is no machine")
    (native,) = registry.create([args.platform], options.build_options(args))
    (model,) = registry.create(registry.MODEL_NAMES[:1], options.build_options(args))
    registry.prepare([native])
    native.select([])
    host = native.probe.host
    counter, unit, codes = try_counters(native.probe, Sampling(sudo=args.sudo))
    state, warnings = machine.machine_state(host)
    backends = dict.fromkeys(e.backend for e in native.catalogue.implementations if e.runnable)
    lacking = [need.name for need in model.needs() if not need.present()]
    tools = {
        "PAPI": "installed" if packages.PAPI.present() else "not installed",
        "models and qemu": f"need {', '.join(lacking)}" if lacking else "ready",
    }
    features = describe_features(native.probe.features())
    cpu = native.identity()
    kind = f"vendor {cpu.vendor}, family {cpu.family}, model {cpu.model}"
    facts = {
        **state,
        **({"kind of CPU": kind} if cpu.vendor else {}),
        **native.tools(),
        "back ends": ", ".join(backends),
        **({"optional features": features} if features else {}),
        **(tools if args.platform == "native" else {}),
        "counter": f"{counter.name}, in {unit}",
        **{f"not {refusal.name}": refusal.reason for refusal in counter.refused},
    }
    width = max(map(len, facts))
    for name, value in facts.items():
        print(f"{name:{width}}  {value}")
    for title, lines in (
        ("Warnings", warnings),
        ("Advice", doctor.advice(host, codes, unit)),
    ):
        if lines:
            print(f"\n{title}:", *(f"- {line}" for line in lines), sep="\n")
    return 0
