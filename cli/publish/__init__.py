"""Builds the npm package's modules and the page for visitors."""
