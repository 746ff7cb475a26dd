"""What Nguyen and Gaj's talk measures, for the suite that repeats it and for its tables."""

NAME = "nguyen-gaj"
"""Of the suite, of its tables, and of our copy of their figures."""

_SABER = "toom:T4.K2.K2.S16"
METHODS = {
    "lightsaber": _SABER,
    "kyber512": "ntt",
    "ntru-hps2048677": "toom:T3.T4.K2.K2.S16",
    "ntru-hrss701": "toom:K2.T3.T3.T3.S16",
    "saber": _SABER,
    "kyber768": "ntt",
    "ntru-hps4096821": "toom:K2.T3.T3.T3.S16",
    "firesaber": _SABER,
    "kyber1024": "ntt",
}
"""Their sets, each with their NEON multiplier. The slides draw the chains of Saber and
ntru-hps4096821; the other two are those of their code, PQC_NEON."""
OPERATIONS = ("encaps", "decaps")
PRODUCTS = ("inner-product", "matrix-vector")
PRODUCT_SETS = ("lightsaber", "saber", "kyber512", "kyber768")
SHAKES = {size: f"shake128-{size}-x2" for size in (1664, 3744, 6656)}
"""Two lanes of SHAKE128, by the bytes of output."""
