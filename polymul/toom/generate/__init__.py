"""Describes each ring's Toom-Cook product, from which codegen/ and the compiler write its code.

chains      how a target follows a recipe
steps       evaluation and interpolation in few operations, for any arithmetic
arithmetic  vectors modulo 2^16 or an odd q, which track their lost bits or their bounds
vectors     loads, stores and transposes
routines    the straight-line code of each stage of a chain
strided     the same for Saber on NEON, whose products all stay negacyclic
neon, ref   the headers for neon/multiplier.c and ref/multiplier.c
x86_wasm    the header for x86_wasm/multiplier.c, on x86 and Wasm
"""
