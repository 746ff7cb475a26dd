"""Cross-builds the pinned crates' code for a modelled core.

Their C and assembly is compiled from the sources that cargo fetched, so only libcrux needs Rust's
AArch64 library. Each build is kept in the cache.
"""

import fcntl
import hashlib
import json
import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from kemrank.cli.builds.builder import OPTIMISATION
from kemrank.cli.builds.toolchain import Toolchain
from kemrank.cli.builds.tools import failure, run_step, tool_environment
from kemrank.cli.hosts.host import Host
from kemrank.cli.peers import crates
from kemrank.cli.peers.crates import Offer
from kemrank.cli.peers.linking import GLUE
from kemrank.cli.setup import packages, paths
from kemrank.cores import Core
from kemrank.errors import UnavailableError

RUST_TARGET = "aarch64-unknown-linux-gnu"
CMAKE = packages.Need(
    "CMake",
    lambda: shutil.which("cmake") is not None,
    {"apt-get": ["cmake"], "dnf": ["cmake"]},
)
_EXTENSIONS = {"crc32": "+crc", "aes": "+crypto", "asimddp": "+dotprod", "sha3": "+sha3"}


@dataclass(frozen=True)
class Library:
    """An offer, built."""

    offer: Offer
    files: Sequence[Path]
    flags: Sequence[str]
    """Those that the results record."""


def core_flags(core: Core) -> tuple[str, ...]:
    """What lets a compiler use the core's extensions, and tune for it if it is a Cortex."""
    level = "armv8.2-a" if "asimdrdm" in core.features else "armv8-a"
    extensions = "".join(flag for name, flag in _EXTENSIONS.items() if name in core.features)
    tuning = [f"-mtune=cortex-{core.name}"] if re.fullmatch(r"a\d+", core.name) else []
    return (f"-march={level}{extensions}", *tuning)


@cache
def crate_folders() -> dict[str, Path]:
    done = crates.cargo("metadata", "--format-version=1")
    if done.returncode:
        raise failure("cargo metadata", done.stdout, paths.cache() / "peers.log")
    answer = json.loads(next(line for line in done.stdout.splitlines() if line.startswith("{")))
    return {each["name"]: Path(each["manifest_path"]).parent for each in answer["packages"]}


def _once(name: str, identity: Sequence[object], make: Callable[[Path], None]) -> Path:
    """A folder that `make` has filled, now or in an earlier run with the same identity."""
    digest = hashlib.sha256(repr(identity).encode()).hexdigest()[:12]
    folder = paths.cache() / "build" / "peers-aarch64" / f"{name}-{digest}"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.is_dir():
            scratch = folder.with_suffix(".part")
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            make(scratch)
            scratch.rename(folder)
    return folder


def _run(name: str, command: Sequence[object], folder: Path) -> None:
    log = paths.cache() / f"{name}.log"
    run_step(f"building {name}", list(map(str, command)), folder, log, tool_environment())


def _objects(
    name: str, toolchain: Toolchain, flags: Sequence[str], sources: Sequence[Path]
) -> list[Path]:
    command = [*toolchain.cc, "-c", "-ffunction-sections", "-fdata-sections", *flags, *sources]
    identity = [toolchain.banner, command, [source.read_bytes() for source in sources]]
    return sorted(_once(name, identity, lambda folder: _run(name, command, folder)).glob("*.o"))


def _pqclean(offer: Offer, name: str, toolchain: Toolchain, core: Core) -> Library:
    crate, helper = (crate_folders()[each] for each in (offer.crate, *offer.helpers))
    variant = crates.PQCLEAN_VARIANTS[offer.code].lower()
    home = crate / "pqclean" / "crypto_kem" / name.replace("ntru-", "ntru") / variant
    flags = [OPTIMISATION, *core_flags(core)]
    options = [*flags, f"-I{helper / 'include'}"]
    hashes = [helper / "cfiles" / file for file in ("fips202.c", "aes.c", "sha2.c")]
    common = _objects("pqclean", toolchain, options, hashes)
    options += [f"-I{crate / 'pqclean' / 'common'}", f"-I{home}"]
    scheme = _objects(f"pqclean-{name}", toolchain, options, sorted(home.glob("*.[csS]")))
    return Library(offer, [*scheme, *common], flags)


def as_built(offer: Offer) -> Offer:
    """AWS-LC's prepared keys belong to its EVP interface, which is left out here."""
    return replace(offer, prepared="") if offer.name == "aws-lc" else offer


def _aws_lc(offer: Offer, name: str, toolchain: Toolchain, core: Core) -> Library:
    """Only its ML-KEM and SHA-3, told at build time what it would find out about the core."""
    crate = crate_folders()[offer.crate]
    root = crate / "aws-lc"
    module = root / "crypto" / "fipsmodule"
    s2n = root / "third_party" / "s2n-bignum" / "s2n-bignum-imported"
    flags = [OPTIMISATION, *core_flags(core), "-DOPENSSL_STATIC_ARMCAP"]
    notes = ["mlkem-native on AWS-LC's Keccak, called beneath the EVP interface"]
    keccaks = ["keccak_f1600", "keccak4_f1600_alt"]
    options = ["-DBORINGSSL_IMPLEMENTATION"]
    if core.name == "a76":
        flags.append("-DOPENSSL_STATIC_ARMCAP_NEOVERSE_N1")
        notes.append("its Keccak is the one it picks on a Graviton2, not its slower one for a Pi 5")
    if "sha3" in core.features:
        options.append("-DMY_ASSEMBLER_SUPPORTS_NEON_SHA3_EXTENSION")
        keccaks += ["keccak_f1600_alt", "keccak2_f1600", "keccak4_f1600_alt2"]
    options += [f"-I{each}" for each in (GLUE, root, crate / "include", root / "include")]
    sources = [
        GLUE / "aws_lc_ml_kem.c",
        root / "crypto" / "mem.c",
        module / "cpucap" / "cpucap.c",
        *sorted(module.glob("ml_kem/mlkem/native/aarch64/src/*.S")),
        root / "generated-src/linux-aarch64/crypto/fipsmodule/keccak1600-armv8.S",
        *(s2n / "arm" / "sha3" / f"sha3_{each}.S" for each in keccaks),
    ]
    files = _objects(offer.name, toolchain, [*flags, *options, f"-I{s2n / 'include'}"], sources)
    functions = tuple(f"aws_{name.replace('-', '_')}_{each}" for each in crates.NIST_NAMES)
    return Library(replace(offer, functions=functions, glue=(), notes=tuple(notes)), files, flags)


def _liboqs(offer: Offer, name: str, toolchain: Toolchain, core: Core) -> Library:
    """One build serves every core: it asks for the features when it starts."""
    packages.require([CMAKE])
    settings = {
        "CMAKE_SYSTEM_NAME": "Linux",
        "CMAKE_SYSTEM_PROCESSOR": "aarch64",
        "CMAKE_C_COMPILER": ";".join(toolchain.cc),
        "CMAKE_ASM_COMPILER": ";".join(toolchain.cc),
        "CMAKE_BUILD_TYPE": "Release",
        "OQS_BUILD_ONLY_LIB": "ON",
        "OQS_DIST_BUILD": "ON",
        "OQS_USE_OPENSSL": "OFF",
        "OQS_MINIMAL_BUILD": "KEM_ml_kem_512;KEM_ml_kem_768;KEM_ml_kem_1024",
    }
    definitions = [f"-D{key}={value}" for key, value in settings.items()]
    configure = ["cmake", "-GNinja", *definitions, crate_folders()[offer.crate] / "liboqs"]

    def make(folder: Path) -> None:
        _run(offer.name, configure, folder)
        _run(offer.name, ["ninja", "oqs"], folder)

    folder = _once(offer.name, [toolchain.banner, configure], make)
    return Library(offer, [folder / "lib" / "liboqs.a"], [OPTIMISATION])


def _libcrux(offer: Offer, name: str, toolchain: Toolchain, core: Core) -> Library:
    library = Host().output("rustc", "--print=target-libdir", f"--target={RUST_TARGET}")
    if not (library and Path(library).is_dir()):
        raise UnavailableError(f"libcrux is Rust, and needs `rustup target add {RUST_TARGET}`")
    flags = ["-Ctarget-feature=+sha3"] if "sha3" in core.features else []

    def make(folder: Path) -> None:
        options = ("--release", "--package=kemrank-libcrux", f"--target={RUST_TARGET}")
        done = crates.cargo("build", *options, f"--target-dir={folder}", RUSTFLAGS=" ".join(flags))
        if done.returncode:
            raise failure("building libcrux", done.stdout, paths.cache() / "libcrux.log")

    inputs = sorted([*GLUE.glob("Cargo.*"), *GLUE.glob("libcrux/**/*.*")])
    identity = [Host().output("rustc", "--version"), flags, [each.read_bytes() for each in inputs]]
    archive = _once(offer.name, identity, make) / RUST_TARGET / "release" / "libkemrank_libcrux.a"
    return Library(offer, [archive], [*crates.RUST_PROFILE, *flags])


_RECIPES = {"pqclean": _pqclean, "aws-lc": _aws_lc, "liboqs": _liboqs, "libcrux": _libcrux}


def build(offer: Offer, name: str, toolchain: Toolchain, core: Core) -> Library:
    """The code of an offer for the named set. A UsageError says why there is none."""
    return _RECIPES[offer.name](offer, name, toolchain, core)
