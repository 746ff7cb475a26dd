"""Loads and saves results.json. `python -m kemrank.reports.read.store` prints its JSON Schema."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from kemrank.errors import UsageError
from kemrank.reports import files, limits
from kemrank.reports.read import encoding
from kemrank.reports.results import FORMAT, Results, Row

SIZE_LIMIT = 64 * files.MIB

Document = dict[str, Any]
MIGRATIONS: dict[int, Callable[[Document], Document]] = {
    1: lambda document: document,  # Format 2 adds only fields that may be absent.
}
"""For each format older than FORMAT, the function that turns it into the next."""


def file_of(path: Path) -> Path:
    """A run's folder stands for its results."""
    return path / "results.json" if path.is_dir() else path


def load(path: Path | str) -> Results:
    return parse(files.read(Path(path), SIZE_LIMIT), str(path))


def save(results: Results, path: Path | str) -> None:
    files.write(Path(path), results.model_dump_json(exclude_none=True) + "\n")


def parse(data: bytes, name: str) -> Results:
    """Validates the contents of the file called `name`."""
    document = _migrate(_document(data, name), name)
    _validate_rows(document)
    try:
        results = Results.model_validate(document, strict=True)
        limits.check(results)
    except ValidationError as error:
        raise UsageError(f"{name}: {describe(error)}") from None
    except limits.LimitError as error:
        raise UsageError(f"{name}: {error}") from None
    return results


def _validate_rows(document: Document) -> None:
    """In place, so that the samples are never all held twice. A fault is left for the whole."""
    with suppress(ValidationError, LookupError, TypeError):
        for rows in (run["rows"] for run in document["runs"]):
            for index, row in enumerate(rows):
                rows[index] = Row.model_validate(row, strict=True)


def schema() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | Results.model_json_schema(), indent=2) + "\n"


def _document(data: bytes, name: str) -> object:
    try:
        return json_document(encoding.decode(data, name))
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def json_document(text: str) -> object:
    """Raises ValueError with the cause."""
    limits.check_text(text)
    try:
        return json.loads(text, object_pairs_hook=_unique_keys)
    except limits.LimitError:
        raise
    except json.JSONDecodeError as error:
        unfinished = error.msg.startswith("Unterminated") or not error.doc.rstrip().endswith("}")
        at_end = error.pos >= len(error.doc.rstrip())
        cut = error.doc.lstrip().startswith("{") and error.msg != "Extra data"
        cause = "truncated" if cut and (unfinished or at_end) else "not valid JSON"
        raise ValueError(f"the file is {cause} ({error})") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not a results file ({error})") from None


def _unique_keys(pairs: list[tuple[str, Any]]) -> Document:
    limits.check_fields(len(pairs))
    document: Document = {}
    for key, value in pairs:
        if key in document:
            raise ValueError(f"the key {key!r} appears twice")
        document[key] = value
    return document


def _migrate(document: object, name: str) -> Document:
    if not isinstance(document, dict) or type(version := document.get("format")) is not int:
        raise UsageError(f"{name}: not a results file (it has no integer `format`)")
    if version > FORMAT:
        raise UsageError(
            f"{name}: format {version} is newer than this kemrank reads ({FORMAT}); update kemrank"
        )
    current: Document = document
    for old in range(version, FORMAT):
        if old not in MIGRATIONS:
            raise UsageError(f"{name}: there is no format {version}; this kemrank reads {FORMAT}")
        current = MIGRATIONS[old](current) | {"format": old + 1}
    return current


def describe(error: ValidationError) -> str:
    first = error.errors(include_url=False)[0]
    place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in first["loc"])
    text = first["msg"].removeprefix("Value error, ").replace("Input should", "should")
    if first["type"] == "extra_forbidden":
        text = "unknown field"
    elif isinstance(first["input"], int | float | str):
        text += f", not {first['input']!r:.40}"
    more = f" (and {error.error_count() - 1} more faults)" if error.error_count() > 1 else ""
    return f"{place.lstrip('.')}: {text}{more}".removeprefix(": ")


if __name__ == "__main__":
    print(schema(), end="")
