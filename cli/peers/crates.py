"""The peers of --peers: crates that peers/Cargo.lock pins, and that cargo fetches and builds."""

import hashlib
import json
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from kemrank.cli import ui
from kemrank.cli.builds.builder import OPTIMISATION
from kemrank.cli.builds.toolchain import Toolchain
from kemrank.cli.builds.tools import failure, job_count, tool_environment
from kemrank.cli.hosts.host import Host
from kemrank.cli.peers.discovery import names
from kemrank.cli.peers.linking import GLUE, SHARED, Form, Guest, link, peer_id
from kemrank.cli.setup import paths
from kemrank.errors import UnavailableError
from kemrank.reports.results import SetInfo
from kemrank.reports.sets import KNOWN

PINNED_NAMES = ("pqclean", "liboqs", "libcrux", "aws-lc")
TOOLS = {
    "cargo": "cargo (Rust 1.87 or later, from rustup or the system's packages)",
    "cmake": "cmake",
}
NIST_NAMES = names.FUNCTIONS
_MESSAGE = '{"reason":'
_LIBCRUX = "libcrux-ml-kem"
_RUST_FLAGS = "-Ctarget-cpu=native"
RUST_PROFILE = ("-Copt-level=3", "-Clto")
PORTABLE = "portable"
PQCLEAN_VARIANTS = {"AVX2": "AVX2", "NEON": "AARCH64", PORTABLE: "CLEAN"}
_UNWIPED = ("does not wipe secrets from its stack",)
_UNTUNED_NTRU = ("ntru-hps40961229", "ntru-hrss1373")


@dataclass(frozen=True)
class Offer:
    name: str
    crate: str
    code: str
    """AVX2, NEON or portable."""
    functions: tuple[str, ...]
    """Its names for keygen, encaps and decaps."""
    glue: tuple[str, ...] = ()
    helpers: tuple[str, ...] = ()
    """Other crates whose code it calls."""
    notes: tuple[str, ...] = ()
    prepared: str = ""
    """The name of its `struct kr_peer_prepared`, if it has keys of such a form."""
    prepared_notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Built:
    """What cargo made of a crate."""

    archives: list[str]
    headers: Path | None = None
    """Only for a crate of C code."""


@cache
def _version(crate: str) -> str:
    lock = tomllib.loads((GLUE / "Cargo.lock").read_text())
    return str(next(each["version"] for each in lock["package"] if each["name"] == crate))


def _offers(name: str, family: str, vectors: str) -> Iterator[Offer]:
    """The peers of a set, each with its best code for a CPU that has `vectors`."""
    stem = name.replace("-", "_")
    if family == "kyber" and not name.endswith("-90s"):
        functions = tuple(f"libcrux_{stem}_{each}" for each in NIST_NAMES)
        prepared = f"libcrux_{stem}_prepared" if name.startswith("ml-kem-") else ""
        yield Offer("libcrux", _LIBCRUX, vectors, functions, notes=_UNWIPED, prepared=prepared)
    if name.startswith("ml-kem-"):
        glue = (str(GLUE / "aws_lc.c"), f"-DKR_NID=NID_{name.replace('-', '').upper()}")
        functions = tuple(f"aws_{each}" for each in NIST_NAMES)
        note = "its interface allocates and imports a key object in each plain call"
        offer = Offer("aws-lc", "aws-lc-sys", vectors, functions, glue, notes=(note,))
        note = "its prepared key is that object, which holds only the key's bytes"
        yield replace(offer, prepared="aws_prepared", prepared_notes=(note,))
        functions = tuple(f"OQS_KEM_{stem}_{each}" for each in ("keypair", "encaps", "decaps"))
        yield Offer("liboqs", "oqs-sys", vectors, functions, (str(GLUE / "liboqs.c"),))
        return
    lacks_neon = family in ("ntru", "ntruprime") or name.endswith("-90s")
    code = PORTABLE if name in _UNTUNED_NTRU or (vectors == "NEON" and lacks_neon) else vectors
    stem = f"PQCLEAN_{name.replace('-', '').upper()}_{PQCLEAN_VARIANTS[code]}"
    functions = tuple(f"{stem}_{each}" for each in NIST_NAMES)
    helpers = ("pqcrypto-internals",)
    yield Offer("pqclean", f"pqcrypto-{family}", code, functions, helpers=helpers, notes=_UNWIPED)


def offers(sets: Mapping[str, SetInfo], vectors: str) -> list[tuple[str, Offer]]:
    """Each set's name, with each of its peers."""
    return [
        (name, offer)
        for name, info in sets.items()
        if name in KNOWN
        for offer in _offers(name, info.family, vectors)
    ]


def cargo(*arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
    # Flags from the environment would reach the peers without the results recording them.
    hidden = re.compile(r"CARGO_(BUILD_TARGET$|PROFILE_)|.*RUSTFLAGS|(.*_)?(CC|CFLAGS)(_|$)")
    kept = {name: value for name, value in tool_environment().items() if not hidden.match(name)}
    return subprocess.run(
        ["cargo", *arguments, "--locked", "--color=never", f"--manifest-path={GLUE}/Cargo.toml"],
        env=kept | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )


def fetch(tools: Iterable[str] = TOOLS, user: str = "--peers") -> None:
    """Fails early if a tool is missing, or if the crates are neither here nor within reach."""
    path = tool_environment()["PATH"]
    if missing := [TOOLS[tool] for tool in tools if not shutil.which(tool, path=path)]:
        raise UnavailableError(f"{user} needs {' and '.join(missing)}; install and try again")
    with ui.progress(f"Fetching the crates for {user}", 1):
        done = cargo("fetch")
    if done.returncode:
        error = failure("cargo fetch", done.stdout, paths.cache() / "peers.log")
        offline = re.search(r"network|download|resolve host|offline|failed to get", done.stdout)
        need = "a network, to fetch its crates once" if offline else TOOLS["cargo"]
        raise UnavailableError(f"{user} needs {need}: {error}")


def _tuning(toolchain: Toolchain) -> tuple[list[str], str, str]:
    """The C flags for this CPU, the kind of vector code that it runs, and all that they enable."""
    flags = ["-march=native"] if platform.machine() == "x86_64" else []
    macros = Host().output(*toolchain.cc, *flags, "-dM", "-E", "-x", "c", os.devnull) or ""
    haswell = all(f"__{name}__" in macros for name in ("AVX2", "BMI2", "AES", "PCLMUL"))
    return flags, "AVX2" if haswell else "NEON" if "__aarch64__" in macros else PORTABLE, macros


def _build(toolchain: Toolchain, flags: list[str], macros: str) -> dict[str, _Built]:
    """Each crate's libraries. They stay apart, because liboqs and PQClean have different Keccak
    code under the same names. Each compiler and kind of CPU has a build of its own."""
    identity = "\n".join([*toolchain.cc, *sorted(macros.splitlines())])
    folder = paths.cache() / "build" / f"peers-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"
    variables = {"CFLAGS": " ".join(flags), "RUSTFLAGS": _RUST_FLAGS}
    if toolchain.cc != (shutil.which("cc"),):
        variables["CC"] = " ".join(toolchain.cc)
    with ui.progress("Building the peers, which takes minutes the first time", 1):
        options = ("--release", "--workspace", "--message-format=json-render-diagnostics")
        done = cargo("build", *options, f"--target-dir={folder}", **variables)
    lines = done.stdout.splitlines()
    if done.returncode:
        said = "\n".join(line for line in lines if not line.startswith(_MESSAGE))
        if "find libclang" in said:
            raise UnavailableError("--peers needs libclang (libclang-dev, or clang-devel)")
        raise failure("cargo build", said, paths.cache() / "peers.log")
    messages = [json.loads(line) for line in lines if line.startswith(_MESSAGE)]
    built = {}
    for message in messages:
        if message["reason"] == "build-script-executed":
            folders = [Path(entry.removeprefix("native=")) for entry in message["linked_paths"]]
            archives = [str(a) for each in dict.fromkeys(folders) for a in sorted(each.glob("*.a"))]
            crate = re.sub(r".*#|@.*", "", message["package_id"])
            built[crate] = _Built(archives, Path(message["out_dir"], "include"))
    return built | {_LIBCRUX: _Built([str(folder / "release" / "libkemrank_libcrux.a")])}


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
    version = f"{offer.crate} {_version(offer.crate)}, {offer.code} code"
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


def build(
    toolchain: Toolchain, sets: Mapping[str, SetInfo], ids: Container[str], out: Path
) -> list[Guest]:
    """The peers with these ids, for this machine."""
    flags, vectors, macros = _tuning(toolchain)
    chosen = [pair for pair in offers(sets, vectors) if peer_id(pair[0], pair[1].name) in ids]
    built = _build(toolchain, flags, macros)
    trim = "-Wl,-dead_strip" if sys.platform == "darwin" else "-Wl,--gc-sections"

    def one(name: str, offer: Offer) -> Guest:
        libraries = [
            path for crate in (offer.crate, *offer.helpers) for path in built[crate].archives
        ]
        headers = built[offer.crate].headers
        arguments = [*([f"-I{headers}"] if headers else []), *libraries, trim]
        used = [OPTIMISATION, *flags] if headers else [*RUST_PROFILE, _RUST_FLAGS]
        return guest(toolchain, offer, name, sets[name], out, arguments, shlex.join(used), SHARED)

    with ui.progress("Linking the peers", 1), ThreadPoolExecutor(job_count()) as pool:
        return list(pool.map(lambda pair: one(*pair), chosen))
