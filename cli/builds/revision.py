"""The commit that the sources came from."""

from kemrank.cli.hosts.host import Host
from kemrank.cli.setup import paths

STAMP = "COMMIT"
"""The file in which a wheel carries it."""


def commit() -> str:
    if (paths.SOURCES / STAMP).exists():
        return (paths.SOURCES / STAMP).read_text().strip()
    if not (paths.SOURCES / ".git").exists():
        return "unknown"
    describe = ("describe", "--always", "--dirty", "--abbrev=12", "--exclude=*")
    return Host().output("git", "-C", str(paths.SOURCES), *describe) or "unknown"
