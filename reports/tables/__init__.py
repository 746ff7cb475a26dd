"""The tables of a report, apart from the format in which they are written."""
