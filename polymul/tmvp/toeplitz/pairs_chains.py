"""The chain of splits for each product on x86 and Wasm, by n: for AVX2, AVX-512 and Wasm.

They are written as in chains.py. Those for AVX-512 were chosen by their counts of leaves alone.
"""

MODULO_Q = {
    256: ("T4 K2 K2 |", "T4 K2 |", "T4 K2 K2 K2 |"),
    509: ("T4 | W4 K2", "T4 | W4", "T4 | W4 K2 K2"),
    677: ("T5 | T3 T3", "T4 | T3 K2", "T5 | T3 T3 K2"),
    701: ("W5 | T3 T3", "W4 | T3 K2", "W5 | T3 T3 K2"),
    821: ("T3 T3 | T3 K2", "T3 | T3 T3", "T3 T3 | T3 K2 K2"),
    1229: ("T3 T3 | T3 T3", "T5 | W4 K2", "T3 T3 | T3 T3 K2"),
    1373: ("W5 T3 | K3 K2", "W5 | T3 K3", "W5 T3 | K3 K2 K2"),
}

BYTES = {
    509: ("T4 | T4 K2", "T4 | T4", "T4 | T4 K2 K2"),
    677: ("T5 | T3 T3", "T5 | T5", "T5 | T3 T3 K2"),
    701: ("T5 | T3 T3", "T5 | T5", "T5 | T3 T3 K2"),
    821: ("T5 | T4 T3", "T3 | T3 T3", "T5 | T4 T3 K2"),
    1229: ("T5 | T4 T4", "T5 | T4 K2", "T5 | T4 T4 K2"),
    1373: ("T5 | T5 T4", "T5 | T3 T3", "T5 | T5 T4 K2"),
}

TRITS = {
    509: ("T4 | T4 K2", "T4 | T4", "T4 | T4 K2 K2"),
    677: ("T5 | T3 T3", "T4 | T3 K2", "T5 | T3 T3 K2"),
    701: ("T5 | T3 T3", "T4 | T3 K2", "T5 | T3 T3 K2"),
    821: ("T3 T3 | T3 K2", "T3 | T3 T3", "T3 T3 | T3 K2 K2"),
    1229: ("T3 T3 | T3 T3", "T5 | W4 K2", "T3 T3 | T3 T3 K2"),
    1373: ("T5 T3 | K3 K2", "T5 | T3 K3", "T5 T3 | K3 K2 K2"),
}
