"""What the formats that Jinja2 writes have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from kemrank.reports.tables import footnotes

FOLDER = Path(__file__).with_name("templates")


def environment(**options: Any) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(FOLDER),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    )
    templates.filters["notes"] = footnotes.under
    return templates


def escaping(escape: Callable[[str], str], **options: Any) -> Environment:
    """For a language other than HTML: escapes each printed value that is not marked safe."""

    def finalize(value: object) -> str:
        return value if isinstance(value, Markup) else escape(str(value))

    return environment(finalize=finalize, keep_trailing_newline=True, **options)
