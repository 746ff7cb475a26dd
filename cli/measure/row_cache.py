"""Modelled rows, kept under the hash of everything that they depend on."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from kemrank.cli.catalogue import Task
from kemrank.cli.setup import paths
from kemrank.reports.results import Row


class RowCache:
    """A file of one row per line. Rows are only appended, and a torn line counts as absent."""

    def __init__(self, settings: str, inputs: Iterable[Path]) -> None:
        digests = sorted(hashlib.sha256(path.read_bytes()).digest() for path in inputs)
        key = hashlib.sha256(settings.encode() + b"".join(digests)).hexdigest()
        self.path = paths.cache() / "modelled" / f"{key}.jsonl"
        self.path.parent.mkdir(exist_ok=True)
        self.rows: dict[Task, Row] = {}
        for line in self.path.read_bytes().splitlines() if self.path.exists() else ():
            try:
                row = Row.model_validate_json(line)
            except ValidationError:
                continue
            self.rows[Task(row.kind, row.id, row.operation)] = row

    def get(self, task: Task) -> Row | None:
        return self.rows.get(task)

    def put(self, task: Task, row: Row) -> None:
        self.rows[task] = row
        # A full disk costs a later run some time, and must not cost this one its row.
        with suppress(OSError), self.path.open("ab", buffering=0) as file:
            file.write(b"\n" + row.model_dump_json().encode())
