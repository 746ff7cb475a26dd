"""The crates of --peers, which the lock files in peers/ pin and cargo fetches."""

import json
import re
import shutil
import subprocess
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from kemrank.cli import ui
from kemrank.cli.builds.toolchain import Toolchain
from kemrank.cli.builds.tools import failure, tool_environment
from kemrank.cli.peers.linking import GLUE, Form, Guest, link
from kemrank.cli.peers.offers import NIST_NAMES, Offer
from kemrank.cli.setup import paths
from kemrank.errors import UnavailableError
from kemrank.reports.results import SetInfo

RUST_PROFILE = ("-Copt-level=3", "-Clto")
_CARGO = "cargo (Rust 1.89 or later, from rustup or the system's packages)"


def workspace_of(peer: str) -> Path:
    """A large library has a lock file of its own, so that only those who race it download it."""
    return GLUE / peer if (GLUE / peer / "Cargo.lock").exists() else GLUE


@cache
def _version(crate: str, workspace: Path) -> str:
    lock = tomllib.loads((workspace / "Cargo.lock").read_text())
    return str(next(each["version"] for each in lock["package"] if each["name"] == crate))


def cargo(
    arguments: Sequence[str], variables: Mapping[str, str] | None = None, workspace: Path = GLUE
) -> subprocess.CompletedProcess[str]:
    # Flags from the environment would reach the peers without the results recording them.
    hidden = re.compile(r"CARGO_(BUILD_TARGET$|PROFILE_)|.*RUSTFLAGS|(.*_)?(CC|CFLAGS)(_|$)")
    kept = {name: value for name, value in tool_environment().items() if not hidden.match(name)}
    return subprocess.run(
        [
            "cargo",
            *arguments,
            "--locked",
            "--color=never",
            f"--manifest-path={workspace}/Cargo.toml",
        ],
        env={**kept, **(variables or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )


def expect_tools(tools: Iterable[str], user: str, otherwise: str = "") -> None:
    path = tool_environment()["PATH"]
    if missing := [tool for tool in tools if not shutil.which(tool, path=path)]:
        named = " and ".join(_CARGO if tool == "cargo" else tool for tool in missing)
        raise UnavailableError(f"{user} needs {named}; install and try again{otherwise}")


def fetch(user: str = "--peers", workspace: Path = GLUE) -> None:
    """Fails early without cargo, or if the crates are neither here nor within reach."""
    expect_tools(["cargo"], user)
    with ui.progress(f"Fetching the crates for {user}", 1):
        done = cargo(["fetch"], workspace=workspace)
    if done.returncode:
        error = failure("cargo fetch", done.stdout, paths.cache() / "peers.log")
        offline = re.search(r"network|download|resolve host|offline|failed to get", done.stdout)
        need = "a network, to fetch its crates once" if offline else _CARGO
        raise UnavailableError(f"{user} needs {need}: {error}")


@cache
def folders(workspace: Path = GLUE) -> dict[str, Path]:
    """Where cargo has unpacked each crate."""
    done = cargo(["metadata", "--format-version=1"], workspace=workspace)
    if done.returncode:
        raise failure("cargo metadata", done.stdout, paths.cache() / "peers.log")
    answer = json.loads(next(line for line in done.stdout.splitlines() if line.startswith("{")))
    return {each["name"]: Path(each["manifest_path"]).parent for each in answer["packages"]}


def folder_of(offer: Offer) -> Path:
    return folders(workspace_of(offer.name))[offer.crate]


def _api(offer: Offer, info: SetInfo) -> str:
    """The known answers and the canaries around each buffer show that these sizes are right."""
    macros = dict(zip(NIST_NAMES, offer.functions, strict=True)) | {
        "CRYPTO_PUBLICKEYBYTES": info.pk_bytes,
        "CRYPTO_SECRETKEYBYTES": info.sk_bytes,
        "CRYPTO_CIPHERTEXTBYTES": info.ct_bytes,
        "CRYPTO_BYTES": 32,
    }
    if offer.prepared:
        macros["KR_PREPARED"] = offer.prepared
    return "".join(f"#define {name} {value}\n" for name, value in macros.items())


def guest(
    toolchain: Toolchain,
    offer: Offer,
    name: str,
    info: SetInfo,
    out: Path,
    arguments: Sequence[str],
    flags: str,
    form: Form,
) -> Guest:
    """Links an offer for the named set. `arguments` bring its code, which `flags` built."""
    folder = out / f"crate-{offer.name}-{name}"
    folder.mkdir()
    (folder / "api.h").write_text(_api(offer, info))
    stem = folder / f"{offer.name}-{name}"
    file = link(toolchain, form, stem, folder, [*offer.glue, *arguments, "-pthread"])
    version = f"{offer.crate} {_version(offer.crate, workspace_of(offer.name))}, {offer.code} code"
    return Guest(
        name,
        offer.name,
        file,
        version,
        flags,
        True,
        notes=offer.notes,
        prepared_notes=offer.prepared_notes,
    )
