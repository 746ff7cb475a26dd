"""Writes the tables of NTRU's inversions, and the NEON kernels that fill the registers."""
