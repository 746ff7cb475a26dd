"""Builds the public peers for this machine. Each is built alone, and only if it is selected."""

import hashlib
import json
import os
import platform
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from kemrank.cli import ui
from kemrank.cli.builds.builder import OPTIMISATION
from kemrank.cli.builds.toolchain import Toolchain
from kemrank.cli.builds.tools import failure, job_count
from kemrank.cli.hosts.host import Host
from kemrank.cli.peers import crates, kept, offers
from kemrank.cli.peers.linking import GLUE, SHARED, Guest
from kemrank.cli.peers.offers import Offer
from kemrank.cli.setup import paths
from kemrank.errors import UnavailableError
from kemrank.reports.results import SetInfo

_TOOLS = {"liboqs": ["cmake"], "openssl": ["perl", "make"]}
"""Those that a peer needs beside cargo."""
_MESSAGE = '{"reason":'
_NOT_OPENSSL = """shared module dso legacy apps tests docs makedepend threads autoload-config err
    deprecated filenames async sock dgram http tls dtls quic ech ocsp ct cmp cms comp ts srp srtp
    ui-console dh dsa ec ml-dsa slh-dsa lms aria bf camellia cast chacha des idea rc2 rc4 seed sm4
    ocb siv blake2 md4 rmd160 sm3 whirlpool cmac poly1305 siphash argon2 scrypt hmac-drbg-kdf
    ikev2kdf kbkdf krb5kdf pvkkdf snmpkdf srtpkdf sshkdf sskdf x942kdf x963kdf multiblock"""
"""What its ML-KEM does without. Without threads, it takes no locks."""
_WOLFSSL_SOURCES = (
    """wc_mlkem.c wc_mlkem_poly.c wc_mlkem_asm.S sha3.c sha3_asm.S cpuid.c memory.c"""
)


@dataclass(frozen=True)
class Target:
    """A CPU, as a compiler sees it."""

    toolchain: Toolchain
    cpu: str
    flags: tuple[str, ...]
    macros: str
    """All that the compiler defines under those flags."""

    def has(self, *features: str) -> bool:
        return all(f"__{name}__" in self.macros for name in features)

    @property
    def vectors(self) -> str:
        if self.has("AVX2", "BMI2", "AES", "PCLMUL"):
            return "AVX-512" if self.has("AVX512F", "AVX512BW", "AVX512VL") else "AVX2"
        return "NEON" if self.has("aarch64") else offers.PORTABLE

    @property
    def rust_flag(self) -> str:
        return f"-Ctarget-cpu={self.cpu}"

    @property
    def digest(self) -> str:
        """Each compiler and kind of CPU has builds of its own."""
        identity = "\n".join([*self.toolchain.cc, *sorted(self.macros.splitlines())])
        return hashlib.sha256(identity.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class _Built:
    arguments: Sequence[str]
    """What the linking of its adapter needs."""
    flags: Sequence[str]
    """Those that the results record."""
    notes: Sequence[str] = ()


@cache
def target_of(toolchain: Toolchain, cpu: str = "native") -> Target:
    """For estimates, `cpu` may be the compilers' name for one of Intel's that this one can run."""
    flags = (f"-march={cpu}",) if platform.machine() == "x86_64" else ()
    macros = Host().output(*toolchain.cc, *flags, "-dM", "-E", "-x", "c", os.devnull) or ""
    return Target(toolchain, cpu, flags, macros)


def offered(
    target: Target, sets: Mapping[str, SetInfo], peers: Collection[str]
) -> list[tuple[str, Offer]]:
    runnable = [peer for peer in peers if peer != "graviola" or target.has("ADX")]
    return offers.of_sets(sets, runnable, target.vectors)


def fetch(peers: Collection[str]) -> None:
    """Fails early if a tool is missing, or if the crates are neither here nor within reach."""
    if peers := [peer for peer in peers if peer in _RECIPES]:
        crates.expect_tools(["cargo"], "--peers")
    for peer in peers:
        crates.expect_tools(_TOOLS.get(peer, ()), f"--peers {peer}", ", or name only other peers")
    for workspace in dict.fromkeys(map(crates.workspace_of, peers)):
        crates.fetch("--peers" if workspace == GLUE else f"--peers {workspace.name}", workspace)


def _cargo_build(package: str, target: Target) -> tuple[Path, list[str]]:
    """Gives the folder of the build, and cargo's messages."""
    folder = paths.cache() / "build" / f"peers-{target.digest}"
    variables = {"CFLAGS": " ".join(target.flags), "RUSTFLAGS": target.rust_flag}
    if target.toolchain.cc != (shutil.which("cc"),):
        variables["CC"] = " ".join(target.toolchain.cc)
    options = ("--release", f"--package={package}", "--message-format=json-render-diagnostics")
    done = crates.cargo(["build", *options, f"--target-dir={folder}"], variables)
    lines = done.stdout.splitlines()
    if done.returncode:
        said = "\n".join(line for line in lines if not line.startswith(_MESSAGE))
        if "find libclang" in said:
            raise UnavailableError(
                "--peers liboqs needs libclang (libclang-dev, or clang-devel), "
                "or name only other peers"
            )
        raise failure(f"building {package}", said, paths.cache() / "peers.log")
    return folder / "release", [line for line in lines if line.startswith(_MESSAGE)]


def _c_crate(offer: Offer, target: Target) -> _Built:
    """The crates' libraries stay apart, because liboqs and PQClean have different Keccak code
    under the same names."""
    scripts = {
        re.sub(r".*#|@.*", "", message["package_id"]): message
        for message in map(json.loads, _cargo_build(offer.crate, target)[1])
        if message["reason"] == "build-script-executed"
    }
    folders = dict.fromkeys(
        Path(entry.removeprefix("native="))
        for crate in (offer.crate, *offer.helpers)
        for entry in scripts[crate]["linked_paths"]
    )
    archives = [str(archive) for each in folders for archive in sorted(each.glob("*.a"))]
    headers = Path(scripts[offer.crate]["out_dir"], "include")
    return _Built([f"-I{headers}", *archives], [OPTIMISATION, *target.flags])


def _rust_crate(offer: Offer, target: Target) -> _Built:
    folder, _ = _cargo_build(f"kemrank-{offer.name}", target)
    archive = folder / f"libkemrank_{offer.name}.a"
    return _Built([str(archive)], [*crates.RUST_PROFILE, target.rust_flag])


def _openssl(offer: Offer, target: Target) -> _Built:
    root = crates.folder_of(offer) / "openssl"
    flags = [OPTIMISATION, *target.flags]
    configure = ["perl", root / "Configure", f"CC={shlex.join(target.toolchain.cc)}", *flags]
    configure += ["-fvisibility=hidden", *(f"no-{each}" for each in _NOT_OPENSSL.split())]

    def make(folder: Path) -> None:
        kept.run(offer.name, configure, folder)
        for goal in ("build_generated", "libcrypto.a"):
            kept.run(offer.name, ["make", f"-j{job_count()}", goal], folder)

    folder = kept.once(offer.name, [target.digest, configure], make)
    headers = [f"-I{each / 'include'}" for each in (folder, root)]
    return _Built([*headers, str(folder / "libcrypto.a")], flags)


def _wolfssl(offer: Offer, target: Target) -> _Built:
    root = crates.folder_of(offer) / "wolfssl-src"
    flags = [OPTIMISATION, *target.flags]
    if target.cpu != "native":  # It would ask this CPU for its maker and its features.
        lacking = [name for name in ("VBMI", "VBMI2") if not target.has(f"AVX512{name}")]
        flags += ["-DWOLFSSL_SHA3_AVX2", *(f"-DNO_AVX512_{name}_SUPPORT" for name in lacking)]
        flags += ["-DNO_AVX512_SUPPORT"] * (target.vectors == "AVX2")
    settings = crates.workspace_of(offer.name) / "user_settings.h"
    headers = ["-DWOLFSSL_USER_SETTINGS", f"-I{settings.parent}", f"-I{root}"]
    sources = [root / "wolfcrypt" / "src" / name for name in _WOLFSSL_SOURCES.split()]
    options = [*flags, *SHARED.compiling, *headers]
    inputs = [target.digest, settings.read_bytes()]
    objects = kept.objects(offer.name, target.toolchain, options, sources, inputs)
    release = re.findall(r'VERSION_STRING "(.*)"', (root / "wolfssl" / "version.h").read_text())
    return _Built([*headers, *map(str, objects)], flags, [f"this is wolfSSL {release[0]}"])


_RECIPES: dict[str, Callable[[Offer, Target], _Built]] = {
    "aws-lc": _c_crate,
    "graviola": _rust_crate,
    "libcrux": _rust_crate,
    "liboqs": _c_crate,
    "openssl": _openssl,
    "pqclean": _c_crate,
    "wolfssl": _wolfssl,
}


def build(
    target: Target, chosen: Sequence[tuple[str, Offer]], sets: Mapping[str, SetInfo], out: Path
) -> list[Guest]:
    """Each of these offers, for the set that is named beside it."""
    built = {}
    for crate, offer in {offer.crate: offer for _, offer in chosen}.items():
        with ui.progress(f"Building {crate}, which can take minutes the first time", 1):
            built[crate] = _RECIPES[offer.name](offer, target)
    trim = "-Wl,-dead_strip" if sys.platform == "darwin" else "-Wl,--gc-sections"

    def link(name: str, offer: Offer) -> Guest:
        arguments = [*built[offer.crate].arguments, trim]
        flags = shlex.join(built[offer.crate].flags)
        offer = replace(offer, notes=(*built[offer.crate].notes, *offer.notes))
        return crates.guest(
            target.toolchain, offer, name, sets[name], out, arguments, flags, SHARED
        )

    with ui.progress("Linking the peers", 1), ThreadPoolExecutor(job_count()) as pool:
        return list(pool.map(lambda pair: link(*pair), chosen))
