"""Writes a multiplier for any ring and recipe, as C over ../lanes.h, and proves its bounds.

arithmetic  lanes modulo an odd number or 2^16, which track their bounds
program     the loops, the four steps, and the text of the file
leaves      the Toeplitz products that end every recipe
ends        reading an operand, and folding a plain product into the ring
chains      Toom-Cook, Toeplitz and schoolbook products, from the matrices of codegen/splits.py
layers      a transform's butterflies and passes
ntt         the NTT's recipes, and its product modulo q or several primes
proposals   the recipes that are worth trying
method      what the manifest asks
"""
