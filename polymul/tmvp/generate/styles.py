"""How to write the kernels for each core. The figures are tuned in the cycle model."""

from typing import NamedTuple

from codegen.order import Pace
from codegen.schedule import Tuning


class Style(NamedTuple):
    passes: Tuning
    kernel: Tuning
    shifts: bool  # whether to multiply a value once, and shift that for its other multiples
    slides_in_registers: int  # the most windows of a square that are worth an `ext` each
    chains: int  # sums of products in progress at once
    matrix: Pace
    vector: Pace
    join: Pace


STYLES = {
    "a72": Style(
        passes=Tuning("a72", lag=4, fused=0.8),
        kernel=Tuning("a72", lookahead=24, spare=2, lag=8, fused=0),
        shifts=True,
        slides_in_registers=2,
        chains=1,
        matrix=Pace(12, 1),
        vector=Pace(0, 1.3),
        join=Pace(8, 1.3),
    ),
    # It looks far enough ahead to hide latency itself.
    "m1": Style(
        passes=Tuning("m1", lookahead=0),
        kernel=Tuning("m1", lookahead=0),
        shifts=False,
        slides_in_registers=0,
        chains=6,
        matrix=Pace(16, 1.3),
        vector=Pace(4, 8),
        join=Pace(0, 8),
    ),
}
