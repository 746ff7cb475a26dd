"""What each id really runs. Equal bytes cannot tell an alias from the real thing; a trace can."""

import json
import re
from functools import cache
from statistics import geometric_mean

import numpy as np
import pytest

from kemrank.cli.platforms.model import add_figures
from kemrank.cli.setup import paths
from kemrank.model import profile
from kemrank.model.bench import Bench
from kemrank.model.pipeline import disassemble
from kemrank.reports.rank import phases
from kemrank.reports.results import KEM_OPERATIONS, Check, Row

SETS = list(json.loads((paths.SOURCES / "vectors" / "kat-digests.json").read_text()))
QUICK_SETS = ("kyber512", "kyber768-90s", "ml-kem-1024", "saber", "ntru-hps2048509", "ntru-hrss701")
CORES = {"ref": "a72", "neon": "a72", "neon-aes": "m1", "neon-rdm": "m1", "neon-sha3": "m1"}
MULTIPLY = re.compile(r"[su]?(q?r?d?mul|ml[as]|madd|msub|qr?dml[as])")
STACK_LIMIT = 96 * 1024
SERVICES = ("kyber_domain", "narrow", "inverse")


@pytest.fixture(scope="module")
def trace(a72, m1):
    benches = {"a72": Bench(m1.image, a72.model, m1.pipeline), "m1": m1.bench()}

    @cache
    def traced(identifier, operation):
        """One call, with cold caches."""
        bench = benches[CORES[identifier.split("/")[1]]]
        bench.open(f"kem:{identifier}:{operation}", pool=1)
        return bench.round()

    return traced


def marks(name):
    """A set's tests share a worker, and so its traces."""
    return [pytest.mark.xdist_group(name), *([] if name in QUICK_SETS else [pytest.mark.long])]


@pytest.fixture(params=[pytest.param(name, marks=marks(name)) for name in SETS])
def entries(request, m1):
    found = [entry for entry in m1.catalogue.implementations if entry.set == request.param]
    required = {(b, m) for b in ("ref", "neon") for m in ("ntt", "toom", "schoolbook")}
    assert required <= {(entry.backend, entry.multiplier) for entry in found}
    # neon-rdm has the multipliers of neon, so its default stands for the rest.
    borrowed = [entry for entry in found if entry.backend == "neon-rdm"][1:]
    return [entry for entry in found if entry not in borrowed]


def strategy_of_each_instruction(trace):
    """The strategy's folder, or "" outside all of them. Kyber's key format needs the transforms of
    kyber_domain/ whatever multiplies, NTRU needs narrow/, and NTRU Prime inverse/ too."""
    sources = trace.image.sources
    folders = [[*profile.folder_of(name).split("/"), ""] for name in sources.names]
    names = [f[1] if f[0] == "polymul" and f[1] not in SERVICES else "" for f in folders]
    return np.array(names)[sources.find(trace.addresses)]


def faults(trace, backend, multiplier, baseline):
    """How the trace differs from its label. `baseline` is the trace of the `ref` twin."""
    strategies = strategy_of_each_instruction(trace)
    if (ran := set(map(str, strategies)) - {""}) != {multiplier}:
        return [f"ran {sorted(ran)}"]
    if backend == "ref":
        return []
    inside = strategies == multiplier
    found = []
    if np.intersect1d(trace.indices[inside], baseline.indices).size:
        found.append("ran the code of ref")
    products = {True: 0, False: 0}
    for index, count in zip(trace.indices[inside], trace.executed[inside], strict=True):
        mnemonic, operands = disassemble(trace.image.word(index))
        if MULTIPLY.match(mnemonic):
            products[operands.startswith("v")] += int(count)
    if products[True] <= 20 * products[False]:
        found.append("multiplied in scalar instructions")
    return found


def test_each_id_runs_what_it_names_within_its_stack_and_neon_beats_ref(entries, trace):
    for entry in entries:
        for operation in KEM_OPERATIONS:
            own = trace(entry.id, operation)
            baseline = trace(f"{entry.set}/ref/{entry.multiplier}", operation)
            label = f"{entry.id} {operation}"
            assert not faults(own, entry.backend, entry.multiplier, baseline), label
            assert own.stack_bytes <= STACK_LIMIT, label
            if entry.backend == "neon":
                assert own.cycles < baseline.cycles, label


@pytest.mark.parametrize("backend", ["neon", "neon-sha3"])
def test_the_default_multiplier_is_the_fastest_or_ties(entries, trace, backend):
    cycles = [
        geometric_mean(trace(entry.id, operation).cycles for operation in KEM_OPERATIONS)
        for entry in entries
        if entry.backend == backend
    ]
    assert cycles[0] <= 1.05 * min(cycles)


def test_ntru_multiplies_only_in_its_named_multiplier(trace):
    keygen = trace("ntru-hps2048509/neon/tmvp", "keygen")
    cycles = profile.by_folder(keygen)
    assert cycles["polymul/narrow/neon"] > keygen.cycles / 10
    assert profile.share(keygen, "polymul") == cycles["polymul/tmvp/neon"] / keygen.cycles


def test_ntru_keygen_has_shares_though_it_never_hashes(trace):
    name = "ntru-hps2048509/neon/tmvp"
    row = Row(kind="kem", id=name, operation="keygen", check=Check(passed=True, method="", cases=0))
    add_figures(row, [trace(name, "keygen")])
    shares = phases.split(row.shares)
    assert shares["hashing"] == 0
    assert shares["inverting"] > shares["multiplying"] > shares["sampling"] > shares["packing"] > 0
    assert shares["rest"] < 0.04, "a function of the scheme may be missing from measure/phases.py"


def test_planted_aliases_are_caught(trace):
    toom, ntt = trace("saber/neon/toom", "encaps"), trace("saber/ref/ntt", "encaps")
    assert faults(toom, "neon", "ntt", ntt) == ["ran ['toom']"]
    assert faults(ntt, "neon", "ntt", ntt) == [
        "ran the code of ref",
        "multiplied in scalar instructions",
    ]
