"""Fetches Google Benchmark's source through apt, for a static cross-built harness.

Debian ships no static build of the library. apt runs here on private lists, so this needs no root
and changes nothing on the system.
"""

import subprocess
import tarfile
import tempfile
from pathlib import Path

from filelock import FileLock

from kemrank.cli import ui
from kemrank.cli.setup import packages, paths
from kemrank.errors import UnavailableError

PACKAGE = "benchmark"


def _apt(folder: Path, *arguments: str) -> str:
    done = subprocess.run(
        ["apt-get", *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        cause = (done.stderr.strip().splitlines() or ["apt-get failed"])[-1]
        raise UnavailableError(f"cannot fetch Google Benchmark's source: {cause}")
    return done.stdout


def _download(folder: Path) -> Path:
    line = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
    listing = ("indextargets", "--no-release-info", "--format", line, "Created-By: Packages")
    sources = [
        source
        for source in dict.fromkeys(_apt(folder, *listing).splitlines())
        if source.endswith((" main", " universe"))
    ]
    (folder / "sources.list").write_text("\n".join(sources) + "\n")
    (folder / "lists" / "partial").mkdir(parents=True)
    private = [
        f"-oDir::Etc::SourceList={folder / 'sources.list'}",
        "-oDir::Etc::SourceParts=-",
        f"-oDir::State::Lists={folder / 'lists'}",
        f"-oDir::Cache={folder}",
    ]
    try:
        _apt(folder, *private, "update")
    except UnavailableError:  # a third party's repository may have no sources
        if not any(folder.glob("lists/*Sources*")):
            raise
    _apt(folder, *private, "source", "--tar-only", PACKAGE)
    return next(folder.glob(f"{PACKAGE}_*.orig.tar.*z*"))


def _unpack(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as tar:
        for entry in tar:
            parts = Path(entry.name).parts[1:]
            wanted = parts[:1] in (("include",), ("src",)) or parts == ("CMakeLists.txt",)
            if wanted and ".." not in parts and entry.isfile() and (file := tar.extractfile(entry)):
                path = folder.joinpath(*parts)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(file.read())


def fetch() -> Path:
    folder = paths.cache() / "google-benchmark"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            if packages.manager() != "apt-get":
                raise UnavailableError("a static harness needs apt, for Google Benchmark's source")
            ui.note("Fetching Google Benchmark's source ...")
            with tempfile.TemporaryDirectory(dir=paths.cache()) as scratch:
                _unpack(_download(Path(scratch)), Path(scratch, "tree"))
                Path(scratch, "tree").rename(folder)
    return folder
