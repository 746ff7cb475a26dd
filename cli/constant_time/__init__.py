"""`kemrank check --constant-time`."""
