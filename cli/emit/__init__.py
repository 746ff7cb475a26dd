"""Writes one multiplier as C that builds without kemrank."""
