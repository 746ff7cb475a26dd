"""Generates the tables and NEON kernels of Toeplitz matrix-vector products."""
