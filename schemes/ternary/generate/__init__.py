"""Writes the tables and the NEON kernels of the sort and of the division steps."""
