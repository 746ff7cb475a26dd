"""The words that a report explains, under the first table that uses each."""

import re

from kemrank.reports.tables.rankings import EXCHANGE_NOTE
from kemrank.reports.tables.table import Table

TERMS = {
    "level": "A level is NIST's security category, from 1 (like AES-128) to 5 (like AES-256).",
    "exchange": EXCHANGE_NOTE,
    "exchange keygen encaps decaps": "Keygen makes a key pair, encaps a ciphertext and its "
    "shared secret, and decaps recovers that secret.",
    "measured": "Measured means timed on real hardware.",
    "modelled": "Modelled means counted in a cycle model of the core, not on hardware.",
    "simulated": "Simulated means counted in a simulation of the circuit.",
    "published": "Published means taken from others' work, and not checked here.",
    "coin coins": "Coins are the random bytes that an operation consumes.",
    "set": "A set is a scheme with one choice of parameters.",
    "implementation id ntt toom tmvp": "Code is named SET/BACKEND/MULTIPLIER. A back end serves "
    "one kind of processor, and a multiplier multiplies the polynomials.",
    "ref reference": "Reference code, or ref, is portable C.",
    "tuned": "Tuned code is that of any back end but the portable ref.",
    "figure": "A figure is the time by which a row is ranked.",
    "ntt": "ntt multiplies by the number-theoretic transform.",
    "toom": "toom multiplies by Toom-Cook and Karatsuba splits.",
    "tmvp": "tmvp multiplies by Toeplitz matrix-vector products.",
    "schoolbook": "schoolbook multiplies every coefficient by every other.",
    "recipe recipes": "A recipe lists the splits from the outside in, Tk for Toom-Cook and Kk for "
    "Karatsuba in k parts, and then the size S of the last product. An NTT's lists its primes P, "
    "and the radix R of each pass.",
    "peers": "A peer is someone else's implementation.",
    "kernel kernels": "A kernel is one small routine, timed alone.",
    "lane lanes": "Lanes are Keccak states that are permuted together.",
    "calm": "A round times every row once, and is calm if a fixed workload ran undisturbed in it.",
    "twin": "The twin control times one row twice, to show the noise.",
}
"""Each key lists the words that call for its sentence."""


def words(table: Table) -> set[str]:
    """Those that a reader meets in it."""
    texts = {table.heading, *(column.name for column in table.columns), *table.notes}
    cells = {
        cell
        for line in table.cells
        for cell, column in zip(line, table.columns, strict=True)
        if not column.style
    }
    return set(re.findall("[a-z]+", " ".join(texts | cells).lower()))
