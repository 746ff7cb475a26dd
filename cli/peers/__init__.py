"""Implementations from outside: the pinned crates of --peers, and the user's own."""
