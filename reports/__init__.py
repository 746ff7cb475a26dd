"""Reads results files, ranks them and renders the tables."""
