"""The chain of splits for each product on x86, by n: for AVX2, then for AVX-512.

They are written as in chains.py. Those for AVX-512 were chosen by their counts of leaves alone.
"""

MODULO_Q = {
    256: ("T4 K2 K2 |", "T4 K2 |"),
    509: ("T4 | W4 K2", "T4 | W4"),
    677: ("T5 | T3 T3", "T4 | T3 K2"),
    701: ("W5 | T3 T3", "W4 | T3 K2"),
    821: ("T3 T3 | T3 K2", "T3 | T3 T3"),
    1229: ("T3 T3 | T3 T3", "T5 | W4 K2"),
    1373: ("W5 T3 | K3 K2", "W5 | T3 K3"),
}

BYTES = {
    509: ("T4 | T4 K2", "T4 | T4"),
    677: ("T5 | T3 T3", "T5 | T5"),
    701: ("T5 | T3 T3", "T5 | T5"),
    821: ("T5 | T4 T3", "T3 | T3 T3"),
    1229: ("T5 | T4 T4", "T5 | T4 K2"),
    1373: ("T5 | T5 T4", "T5 | T3 T3"),
}

TRITS = {
    509: ("T4 | T4 K2", "T4 | T4"),
    677: ("T5 | T3 T3", "T4 | T3 K2"),
    701: ("T5 | T3 T3", "T4 | T3 K2"),
    821: ("T3 T3 | T3 K2", "T3 | T3 T3"),
    1229: ("T3 T3 | T3 T3", "T5 | W4 K2"),
    1373: ("T5 T3 | K3 K2", "T5 | T3 K3"),
}
