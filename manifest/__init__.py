"""What the library can hold, read from TOML, so that nothing has to be built to find out.

library   the files: library.toml, and each family's and strategy's
ring      a ring, and how people write one
tuning    the files that `kemrank tune` writes, and ours in tunings/
contents  the implementations and kernels of one build

Meson runs this folder as `python -m manifest`, so it needs only the standard library.
"""
