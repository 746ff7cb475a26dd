"""Finds the sources and the cache, and installs what is missing. It needs no Python package."""
