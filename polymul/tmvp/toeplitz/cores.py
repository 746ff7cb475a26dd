"""What the generator knows of each core. The costs are its pipes'; the rest is tuned by model."""

from toeplitz.schedule import Cost, Pace, Pipeline, Tuning

A72_COSTS = {
    "": Cost(3, "10"),
    **dict.fromkeys(("mul", "mla", "mls"), Cost(5, "0", hold=2)),
    **dict.fromkeys(("smull", "smull2", "smlal", "smlal2"), Cost(4, "0")),
    **dict.fromkeys(("shl", "ushr", "usra", "srsra"), Cost(3, "1")),
    "ldr": Cost(5, "l"),
    "str": Cost(3, "s", hold=2),
}

CORES = {
    "a72": Tuning(
        spare_multiplier=False,
        chains=2,
        matrix=Pace(24, 1.1),
        vector=Pace(8, 1.3),
        join=Pace(6, 1.3),
        slack=6,
        pipeline=Pipeline(width=3, window=48, costs=A72_COSTS),
    ),
    "m1": Tuning(
        spare_multiplier=True,
        chains=6,
        matrix=Pace(48, 1.3),
        vector=Pace(4, 2),
        join=Pace(4, 2),
        slack=0,
        pipeline=None,
    ),
}
