"""Starts programs on this machine or a remote one, and inspects it."""
