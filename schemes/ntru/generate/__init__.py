"""Writes the tables of NTRU's inversion modulo 2."""
