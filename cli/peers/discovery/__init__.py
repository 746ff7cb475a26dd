"""Finds the header, the names and the sources of a user's implementation, or says what chooses."""
