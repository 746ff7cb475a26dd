"""Turns a graph of AArch64 instructions into assembly. docs/codegen.md is the guide.

splits    the matrices of Karatsuba and Toom-Cook; `recipe` is the notation for a chain of them
modular   rational constants in lanes that wrap
graph     instructions and the values that they make, before they have registers
order     first orders for a graph, which the later steps keep close to
fuse      multiply-adds and shifts in place of multiplications by constants
scratch   reuse of a block's own scratch memory
kernel    `build`, which runs the steps below
spill     loads and spills, so that the values fit the registers
schedule  the list scheduler, on the costs in cores/
allocate  a register for each value; `loop` then brings a loop's outputs home
emit      the text: inline assembly, or a file for ELF and Mach-O
check     the proof that the text computes the graph
"""
