"""Writes the cyclic products of the jumps in ../vector/invert.c."""
