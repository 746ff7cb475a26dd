"""Each core's default Keccak is the fastest a state of those that its back end has."""

from dataclasses import replace
from statistics import median

import pytest

from kemrank import cores
from kemrank.model.bench import Bench


@pytest.mark.parametrize(
    ("name", "changes", "backend", "default"),
    [
        ("a72", {}, "neon", 1),
        ("a76", {}, "neon-rdm", 4),
        ("m1", {}, "neon-sha3", 5),
        ("m1", {"width": 7}, "neon-sha3", 5),  # no measurement shows eight instructions a cycle
    ],
)
def test_the_default_lanes_are_the_fastest(m1, name, changes, backend, default):
    bench = Bench(m1.image, replace(cores.load(name), **changes), m1.pipeline)

    def cycles_a_state(lanes):
        traces = bench.measure(f"keccak:keccak/{backend}:permute-x{lanes}")
        return median(trace.cycles for trace in traces) / lanes

    assert min({1, 2, 3, default}, key=cycles_a_state) == default
