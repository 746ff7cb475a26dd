"""Reads results files, typed CSV and the papers' figures."""
