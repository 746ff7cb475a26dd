"""A reader for each tool's output. `others.Reader` is their interface."""
