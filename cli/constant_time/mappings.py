"""Which file a process's code comes from."""

from pathlib import Path

from kemrank.errors import UsageError


class Mappings:
    def __init__(self, maps: str) -> None:
        """From the text of /proc/PID/maps."""
        self._spans = []
        for line in maps.splitlines():
            span, _, offset, _, _, *file = line.split(maxsplit=5)
            start, end = (int(each, 16) for each in span.split("-"))
            if file and file[0].startswith("/"):
                self._spans.append((range(start, end), Path(file[0]), int(offset, 16)))

    def locate(self, address: int) -> tuple[Path, int]:
        """The file, and the offset in it."""
        for span, file, offset in self._spans:
            if address in span:
                return file, address - span.start + offset
        raise UsageError(f"the code at {address:#x} is in no file")
