"""A cycle model of the Cortex-A72 and the Apple M1."""
