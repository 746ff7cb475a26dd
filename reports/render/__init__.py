"""A module per output format. Each keeps users' text as text."""

from kemrank.errors import CONTROL


def one_line(text: str) -> str:
    """Without line breaks, terminal escapes or changes of direction."""
    return CONTROL.sub(" ", text)
