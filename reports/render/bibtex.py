"""The BibTeX file that the LaTeX tables cite."""

from pathlib import Path

from kemrank import __version__
from kemrank.reports.read import papers

NAME = "kemrank.bib"
OURS = "kemrank"
_HEADER = "% Written by kemrank report, which replaces this file while it starts with this line.\n"
_ENTRY = f"""\
@misc{{{OURS},
  author = {{{{The kemrank contributors}}}},
  key = {{kemrank}},
  title = {{{{kemrank}}: checks, times and ranks {{Kyber}}, {{ML-KEM}}, {{Saber}} and {{NTRU}}}},
  howpublished = {{Software, version {__version__}}},
}}
"""


def key(paper: papers.Paper) -> str:
    """With a prefix, so that it meets none in the author's own bibliography."""
    return f"{OURS}:{paper.key}"


def render() -> str:
    """Always every entry, so that all the tables of a paper can share one file."""
    return "\n".join([_HEADER, _ENTRY, (papers.DATA / "papers.bib").read_text("utf-8")])


def may_replace(path: Path) -> bool:
    """False for a file that we did not write, such as the author's own bibliography."""
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError:
        return False
    return not data.strip() or data.startswith(_HEADER.strip().encode())
