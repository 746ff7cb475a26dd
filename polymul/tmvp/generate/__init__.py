"""Describes Toeplitz matrix-vector products, from which codegen/ writes their kernels.

chains      where a recipe's kernel starts, and the narrow products' recipes
styles      the data: how to order a kernel for each core
plans       a recipe, its format and the sizes that follow
formats     words, bytes and trits in NEON's registers
arithmetic  linear combinations, which put off their scaling
filters, transforms   the linear maps of a chain
kernels     NEON's kernels
neon, x86_wasm, ref   the headers: for NEON, for x86 and Wasm, and for portable C
"""
