"""Turns a ring's chain of Toom-Cook and Karatsuba splits into a header for each back end.

chains      the data: each ring's chain
splits      evaluation and interpolation, for any arithmetic
arithmetic  vectors modulo 2^16 or an odd q, which track their lost bits or their bounds
routines    the straight-line code of each stage of a chain
program     instructions, and their order and spills
assembly    scheduling and register allocation
neon, ref   the headers for neon.c and ref.c
rows        the header for rows.c, on x86 and Wasm
"""
