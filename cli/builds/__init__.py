"""Turns the C sources into programs."""
