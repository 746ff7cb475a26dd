"""The chain of splits for each product, by n.

A chain is "OUTER | INNER", each a list of names from splits.py. Rivals were ranked by their counts
of instructions, and the closest of those modulo q by the cycle model.
"""

from typing import NamedTuple


class Chains(NamedTuple):
    a72: str
    m1: str


MODULO_Q = {
    256: Chains("T4 | K2 K2 K2", "T4 | K2 K2 K2"),
    509: Chains("T4 | W4 K2 K2", "T4 | K2 K2 K2 K2"),
    677: Chains("T5 | T3 T3 K2", "T5 | T3 T3 K2"),
    701: Chains("W5 | T3 T3 K2", "T5 | K3 K3 K2"),
    821: Chains("T3 T3 | T3 K2 K2", "T3 T3 | T3 K2 K2"),
    1229: Chains("T3 T3 | T3 T3 K2", "T5 K2 | K2 K2 K2 K2"),
    1373: Chains("W5 T3 | K2 K2 K3", "W5 T3 | K3 K2 K2"),
}

# By the bits of the result. Fewer bits leave more for Toom-Cook to lose.
BYTES = {
    509: {2: "T4 | T4 K2", 4: "T4 | W4 K2", 5: "T4 | K2 K2 K2", 7: "W4 | K2 K2 K2"},
    677: {3: "T5 | T3 T3", 5: "W5 | T3 T3", 6: "W5 | T3 K3", 7: "W5 | K3 K3"},
    701: {3: "T5 | T3 T3", 6: "W5 | T3 K3", 7: "W5 | K3 K3"},
    821: {5: "T3 | T3 T3 K2", 6: "K3 | T3 T3 K2", 7: "K2 T3 | K3 K3"},
    1229: {2: "T5 | T4 K2 K2", 4: "T5 | W4 K2 K2", 6: "W5 | W4 K2 K2", 7: "W5 | K2 K2 K2 K2"},
    1373: {3: "T5 | T3 T3 K2", 5: "W5 | T3 T3 K2", 7: "W5 K2 | K3 K3"},
}

TRITS = {
    509: "K2 K2 K2 | K2 K2",
    677: "K2 K2 K2 | K3 K2",
    701: "K2 K2 K2 | K3 K2",
    821: "K3 K3 | K3 K2",
    1229: "K2 K2 K2 K2 | K5",
    1373: "K2 K2 K2 K2 | K3 K2",
}
