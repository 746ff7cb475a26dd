"""Ranks rows, compares runs, and says what qualifies the outcome."""
