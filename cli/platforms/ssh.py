"""A remote board. It builds the harness itself, or gets a static one from here."""

import hashlib
import io
import json
import os
import tarfile
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from kemrank.cli import ui
from kemrank.cli.builds import benchmark_source, toolchain
from kemrank.cli.builds.builder import HARNESS, Builder
from kemrank.cli.catalogue import Task
from kemrank.cli.checks.probe import Probe
from kemrank.cli.hosts import cpu, remote
from kemrank.cli.hosts.host import Host
from kemrank.cli.measure.sampling import Sampling
from kemrank.cli.platforms.base import BuildOptions
from kemrank.cli.platforms.native import Native
from kemrank.cli.profiles import sampled
from kemrank.cli.profiles.profile import Profile
from kemrank.cli.setup import packages, paths
from kemrank.errors import UnavailableError, UsageError
from kemrank.reports.results import Build, Row, Run

PREFIX = "ssh:"

# The folder is named after its contents, and appears whole or not at all.
_UNPACK = """
top="${XDG_CACHE_HOME:-$HOME/.cache}/kemrank/received"
mkdir -p "$top"
new=$(mktemp -d "$top/new.XXXXXX")
trap 'rm -rf "$new"' EXIT
tar -xzmf - -C "$new"
[ -d "$top/$1" ] || mv "$new/$1" "$top/" || [ -d "$top/$1" ]
echo "$top/$1"
""".strip().replace("\n", "; ")
_TAKE = 'cat "$1"; rm "$1"'


class Ssh(Native):
    leak_method = None
    runs_public_peers = runs_own_code = has_x25519 = False
    _was_built_here = False

    def __init__(self, name: str, options: BuildOptions) -> None:
        super().__init__(name, options)
        self.destination = name if name.startswith("ssh://") else name.removeprefix(PREFIX)
        remote.verify_destination(self.destination)

    @property
    def host(self) -> remote.SshHost:
        return remote.connect(self.destination)

    def needs(self) -> list[packages.Need]:
        return [packages.SSH]

    def local_builder(self) -> Builder | None:
        return None

    def build_name(self) -> str:
        """The board's own compiler shows only once it has built."""
        place = self.options.ssh_build
        if place == "here" and not self._fits:
            raise UsageError(f"--ssh-build here: {self.destination} does not run AArch64 Linux")
        if place == "here" and packages.aarch64_compiler().present():
            toolchain.aarch64(self.options.cc, self.options.cflags)
        return f"{self.options.cc or 'cc'} {self.options.cflags}".strip()

    @cached_property
    def _fits(self) -> bool:
        return self.host.script("run uname", "uname -sm") == "Linux aarch64"

    @property
    def _builds_here(self) -> bool:
        place = self.options.ssh_build
        has_cross = not packages.is_arm_board() and packages.aarch64_compiler().present()
        return self._fits and (place == "here" or (place == "auto" and has_cross))

    def cpu(self) -> tuple[str, Collection[str]]:
        """A 64-bit kernel runs our static harness, even if the board's own programs are 32-bit."""
        if self._builds_here:
            return "aarch64", cpu.features(self.host)
        return super().cpu()

    def build(self) -> Probe:
        if self._builds_here:
            try:
                return Probe((self._build_here(),), self.host)
            except UnavailableError as error:
                if self.options.ssh_build == "here":
                    raise
                ui.warn(f"building on {self.destination}, not here: {error}")
        return Probe((self._build_there(),), self.host)

    def _build_here(self) -> str:
        if packages.is_arm_board():
            raise UnavailableError("an Arm machine gets no cross compiler; use --ssh-build board")
        packages.ensure([packages.aarch64_compiler(), packages.CROSS_CXX])
        compiler = toolchain.aarch64(self.options.cc, self.options.cflags)
        builder = Builder(compiler, benchmark_source.fetch(), self.options.recipes)
        binary = builder.program(HARNESS, self.parts)
        self.built, self.program = builder.record(binary), str(binary)
        self._was_built_here = True
        return f"{self._send({binary.name: binary})}/{binary.name}"

    def _build_there(self) -> str:
        folder = self._send({f"kemrank/{n}": path for n, path in paths.package_files().items()})
        if self.host.output("python3", "--version") is None:
            raise UnavailableError(f"{self.destination} needs python3 to build the harness")
        ui.note(f"Building on {self.destination} ...")
        reply_file = f"{folder}.{uuid4().hex}.json"
        request = {
            "reply": reply_file,
            "cc": self.options.cc,
            "cflags": self.options.cflags,
            "meson": os.environ.get("KEMRANK_MESON_OPTIONS", ""),
            "recipes": self.options.recipes,
            "parts": sorted(self.parts),
        }
        argv = ["python3", f"{folder}/kemrank/cli/builds/board_start.py", json.dumps(request)]
        if not self.host.attend(argv):
            raise UsageError(f"could not build on {self.destination}; the cause is above")
        reply = json.loads(self.host.script("read the build's reply", _TAKE, reply_file))
        self.built = Build.model_validate(reply["build"])
        self.program, self._was_built_here = str(reply["harness"]), False
        return self.program

    def _code_bytes(self, name: str) -> int | None:
        """The objects may be on the board."""
        return None

    def _list_symbols(self) -> str | None:
        if self._was_built_here:
            return Host().output(f"{toolchain.TRIPLET}-nm", self.program)
        return super()._list_symbols()

    def _send(self, files: Mapping[str, Path]) -> str:
        """Copies files into the board's cache, and returns their folder there."""
        digest = hashlib.sha256()
        for name, path in files.items():
            digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
        folder, archive = digest.hexdigest()[:16], io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1, dereference=True) as tar:
            for name, path in files.items():
                tar.add(path, f"{folder}/{name}", filter=_anonymous)
        return self.host.script("unpack the files", _UNPACK, folder, data=archive.getvalue())

    def measure(
        self, run: Run, tasks: Sequence[Task], sampling: Sampling, save: Callable[[], None]
    ) -> None:
        try:
            super().measure(run, tasks, sampling, save)
        except UsageError:
            self.host.expect_connection()
            raise

    def profile(self, task: Task, row: Row, figure: float) -> Profile:
        return sampled.by_phase(row)


def _anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry
