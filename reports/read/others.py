"""Chooses the reader for a file of other people's results."""

from collections.abc import Iterator
from typing import Protocol

from kemrank.errors import UsageError
from kemrank.reports import files
from kemrank.reports.read import published, typed, wide
from kemrank.reports.read.findings import FaultError, Finding
from kemrank.reports.read.tools import google_benchmark, liboqs, mlkem_native, openssl
from kemrank.reports.series import Series
from kemrank.reports.sets import NtruLevels

SIZE_LIMIT = 8 * files.MIB


class Reader(Protocol):
    """A module that reads one format."""

    def recognises(self, text: str) -> bool: ...

    def read(self, text: str) -> Iterator[Finding]:
        """Raises FaultError."""


JSON_READERS: tuple[Reader, ...] = (google_benchmark,)
READERS: tuple[Reader, ...] = (typed, google_benchmark, liboqs, openssl, mlkem_native, wide)
"""The surest signs come first."""


def reader_of(text: str, *, is_json: bool) -> Reader | None:
    start = text[:SIZE_LIMIT]
    readers = JSON_READERS if is_json else READERS
    return next((reader for reader in readers if reader.recognises(start)), None)


def parse(reader: Reader | None, text: str, name: str, ntru_levels: NtruLevels) -> list[Series]:
    """A series for each platform, machine, build and unit in the file called `name`."""
    try:
        if reader is None:
            raise typed.near_miss(text) or FaultError(
                f"neither a results file nor CSV with the columns {', '.join(typed.REQUIRED)} or "
                "with a column per operation, nor Google Benchmark's JSON or the KEM figures of "
                "speed_kem, openssl speed or mlkem-native"
            )
        return published.collect(reader.read(text), ntru_levels)
    except FaultError as fault:
        raise UsageError(f"{', '.join(filter(None, (name, fault.place)))}: {fault}") from None
