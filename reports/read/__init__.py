"""Reads results files, other people's results and the papers' figures."""
