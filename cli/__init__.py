"""The `kemrank` command: set-up, builds, suites and platforms."""
