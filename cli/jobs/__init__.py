"""The work behind the longer commands."""
