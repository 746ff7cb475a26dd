"""The npm packages of --peers: installed, offered to the harness, and checked."""

import json
import shutil
from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from threading import Event

from kemrank.cli import ui
from kemrank.cli.catalogue import Task, kem_tasks
from kemrank.cli.checks.probe import Probe
from kemrank.cli.hosts.child import ChildError
from kemrank.cli.peers import checks
from kemrank.cli.peers.linking import Guest
from kemrank.cli.wasm import npm, tools
from kemrank.cli.wasm.build import SOURCES, digest
from kemrank.errors import UsageError
from kemrank.reports.results import Peer, Row, SetInfo

_BUNDLE = """
// liboqs-js finds its modules relative to its own files, so it stays out of the bundle.
const apart = { path: "./node_modules/@oqs/liboqs-js/src/kem.js", external: true };
const setup = (build) => build.onResolve({ filter: /^@oqs/ }, () => apart);
require("esbuild").build({
  plugins: [{ name: "liboqs-js", setup }],
  entryPoints: ["index.js"], outfile: "index.js", allowOverwrite: true,
  bundle: true, format: "esm", inject: ["./browser.js"], logLevel: "error",
  alias: { "node:crypto": "./browser.js", crypto: "./browser.js", fs: "./browser.js" },
});
"""


def stage(folder: Path, bundle: bool) -> None:
    """Adds the peers to a staged harness. Node loads them as published, and browsers a bundle."""
    installed = npm.install(SOURCES / "peers")
    leave_out = shutil.ignore_patterns("node_modules")
    shutil.copytree(SOURCES / "peers", folder / "peers", ignore=leave_out)
    (folder / "peers" / "node_modules").symlink_to(installed)
    if bundle:
        npm.run("bundling the peers", [tools.NODE.path, "-e", _BUNDLE], folder / "peers")


def _revision(name: str) -> str:
    """What passing a set's known answers shows."""
    if name.startswith("ml-kem"):
        return "gives the known answers of FIPS 203"
    if name.startswith("kyber"):
        return "gives the known answers of round-3 Kyber, which differ from ML-KEM's"
    return "gives the known answers of round 3"


class NpmPeers:
    def __init__(
        self, probe: Probe, folder: Path, sets: Mapping[str, SetInfo], names: Container[str]
    ) -> None:
        self.sets = sets
        self.guests: dict[str, Guest] = {}
        self.notes: dict[str, list[str]] = {}
        try:
            with probe.ask(["peers"]) as replies:
                described = list(replies)
        except ChildError as error:
            raise UsageError(f"--peers: the harness {error}") from None
        for peer in (each for each in described if each["name"] in names):
            home = folder / "peers" / "node_modules" / peer["package"]
            version = json.loads((home / "package.json").read_text(encoding="utf-8"))["version"]
            self.notes[peer["name"]] = peer["notes"]
            for name in filter(sets.__contains__, peer["sets"]):
                title = f"{peer['package']} {version}"
                guest = Guest(name, peer["name"], home, title, peer["flags"], pinned=True)
                self.guests[guest.id] = guest

    @property
    def tasks(self) -> list[Task]:
        return kem_tasks(self.guests)

    def rows(self, probe: Probe, tasks: Sequence[Task]) -> list[Row]:
        """Checks each peer in a process or worker of its own."""
        guests = [self.guests[id] for id in dict.fromkeys(task.id for task in tasks)]
        homes = {guest.file for guest in guests}
        digests = {home: digest(filter(Path.is_file, home.rglob("*"))) for home in homes}
        rows = []
        with ui.progress("Checking the peers", len(guests)) as advance:
            for guest in guests:
                check, found = checks.check(probe, guest, self.sets[guest.set], Event())
                revision = [_revision(guest.set)] if check.passed else []
                peer = Peer(
                    version=guest.version,
                    flags=guest.flags,
                    binary_sha256=digests[guest.file],
                    notes=[*revision, *found, *self.notes[guest.name]],
                )
                rows += [
                    Row(kind="kem", id=task.id, operation=task.operation, check=check, peer=peer)
                    for task in tasks
                    if task.id == guest.id
                ]
                advance(1)
        return rows
