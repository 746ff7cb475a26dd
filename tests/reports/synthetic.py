"""Made-up results with a known truth, for the tests."""

import numpy as np

from kemrank.reports import sets
from kemrank.reports.results import (
    FORMAT,
    KEM_OPERATIONS,
    UNITS,
    Activity,
    Area,
    Build,
    Check,
    Controls,
    Counter,
    LogicPath,
    Results,
    Row,
    Run,
    SetInfo,
    Shares,
)

PASSED = Check(passed=True, method="1-case digest", cases=1)
FAILED = Check(passed=False, method="1-case digest", cases=1, failures=["wrong digest"])


def noisy(value, seed=0, noise=0.003, processes=10, rounds=10):
    rng = np.random.default_rng(seed)
    jitter = rng.normal(0, noise, (processes, 1)) + rng.normal(0, noise, (processes, rounds))
    return (value * np.exp(jitter)).round(1).tolist()


def row(name, samples, operation="encaps", kind="kem", **fields):
    samples = samples if isinstance(samples, list) else [[samples]]
    return Row(
        kind=kind, id=name, operation=operation, samples=samples, **{"check": PASSED} | fields
    )


def run(rows, origin="modelled", **fields):
    defaults = {
        "platform": "native" if origin == "measured" else "model:a72",
        "machine": "Test CPU",
        "build": Build(name="gcc 12.2.0 -O3", compiler="gcc", flags="-O3", binary_sha256="0" * 64),
        "unit": UNITS[origin][0],
        "counter": Counter(name="papi" if origin == "measured" else "model"),
    }
    return Run(rows=rows, origin=origin, **defaults | fields)


def set_info(index, family, level):
    coins = 3211 if family == "ntru" else 32
    return SetInfo(
        family=family,
        level=level,
        pk_bytes=500 + 200 * level + 9 * index,
        sk_bytes=2000,
        ct_bytes=550 + 190 * level,
        keygen_coin_bytes=coins + 32,
        encaps_coin_bytes=coins,
        submitted_multiplier=sets.SUBMITTED_MULTIPLIERS[family],
    )


SETS = {name: set_info(index, *known) for index, (name, known) in enumerate(sets.KNOWN.items())}


def results(*runs, **fields):
    defaults = {"suite": "quick", "complete": True, "sets": SETS, "commit": "0123abc"}
    about = {"format": FORMAT, "version": "0.1.0", "created": "2025-01-01T00:00:00Z"}
    return Results(runs=list(runs), **about | defaults | fields)


def full_run(origin="measured", names=SETS, kernels=2, backends=("ref", "neon"), seed=0, **fields):
    """Rows of every kind."""
    rng = np.random.default_rng(seed)
    rows = []

    def add(kind, name, operation, value, **extra):
        value *= rng.uniform(0.85, 1.15) * (3 if "/ref" in name else 1)
        samples = noisy(value, len(rows)) if origin == "measured" else round(value)
        rows.append(row(name, samples, operation, kind, **extra))

    sizes = {"stack_bytes": 9000, "code_bytes": 21000}
    for name, info in names.items():
        for backend in backends:
            for multiplier, cost in (("ntt", 1), ("toom", 1.2), ("tmvp", 1.1), ("schoolbook", 4)):
                full = f"{name}/{backend}/{multiplier}"
                for operation in KEM_OPERATIONS:
                    slow = 40 if (info.family, operation) == ("ntru", "keygen") else 1
                    shares = Shares(hashing=0.5 / cost, multiplying=0.2)
                    value = 30e3 * (info.level + 1) * cost * slow
                    coins = None if operation == "decaps" else 9.0 * info.encaps_coin_bytes
                    add("kem", full, operation, value, shares=shares, coin_time=coins, **sizes)
                for operation in ("product", "product-full", "inner-product", "matrix-vector"):
                    add("multiplier", full, operation, 4e3 * cost)
            for index in range(kernels):
                add("kernel", f"{name}/{backend}", f"kernel-{index}", 300)
    for backend in backends:
        for lanes in (1,) if backend == "ref" else (1, 2):
            for function in ("permute", "shake128-1664"):
                add("keccak", f"keccak/{backend}", f"{function}-x{lanes}", 600 + 300 * lanes)
    if origin == "measured":
        first = rows[0]
        fields["controls"] = Controls(
            twin_id=first.id, twin_operation=first.operation, twin=first.samples, fixed=noisy(5e3)
        )
    return run(rows, origin, state={"Governor": "performance"}, **fields)


def area(text="yosys", luts=8000):
    return Area(
        butterflies=8,
        tool=text,
        stage="estimate before place and route",
        luts=luts,
        flip_flops=6000,
        dsps=12,
        block_rams=12.5,
        deepest_path=LogicPath(start=text, cells=["LUT6", "CARRY4", "LUT2"], end=text),
    )


def activity(unit="hash"):
    return Activity(busy={unit: 0.5}, words_written=16, words_read=408, bus_cycles=1258)


LABELS = ("=1+1", "<script>", "a_b & 5%", "-O3 | `x` *y* [z](w)", '"><img src=x onerror=alert(1)>')
EVERY_LABEL = " ".join(LABELS)


def hostile(label):
    """Two runs that fill every table, with the label wherever a user's text can stand."""
    names = {name: SETS[name] for name in ("lightsaber", "kyber512")}
    build = Build(name=label, compiler=label, flags=label, binary_sha256="0")
    failed = Check(passed=False, method=label, cases=1, failures=[label])
    runs = []
    for origin, platform in (("measured", f"ssh:{label}"), ("modelled", "model:a72")):
        about = {"platform": platform, "machine": label, "build": build, "warnings": [label]}
        runs.append(
            full_run(origin, names, backends=("ref", "neon", f"x{label}"), seed=len(runs), **about)
        )
        runs[-1].rows += [row("saber/neon/ntt", [], check=failed), row("kyber512/peer-x/own", 9e4)]
        runs[-1].rows += [
            row("lightsaber/neon/toom:T4.K2.K2.S16", 9e4, operation, stack_bytes=9000)
            for operation in KEM_OPERATIONS
        ]
    runs[0].state["cpu"] = "Cortex-A72"
    runs[-1].area = {f"x{label}": area(label)}
    runs[-1].rows[-1].activity = activity(label)
    return results(*runs, suite=label)
