"""Times checked rows, and stores the figures."""
