"""Cross-builds the pinned crates' code for a modelled core.

Their C and assembly is compiled from the sources that cargo fetched, so only libcrux needs Rust's
AArch64 library. Each build is kept in the cache.
"""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kemrank.cli.builds.builder import OPTIMISATION
from kemrank.cli.builds.toolchain import Toolchain
from kemrank.cli.builds.tools import failure
from kemrank.cli.hosts.host import Host
from kemrank.cli.peers import crates, kept
from kemrank.cli.peers.linking import GLUE
from kemrank.cli.peers.offers import NIST_NAMES, PQCLEAN_VARIANTS, Offer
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


def _pqclean(offer: Offer, name: str, toolchain: Toolchain, core: Core) -> Library:
    crate, helper = (crates.folders()[each] for each in (offer.crate, *offer.helpers))
    variant = PQCLEAN_VARIANTS[offer.code].lower()
    home = crate / "pqclean" / "crypto_kem" / name.replace("ntru-", "ntru") / variant
    flags = [OPTIMISATION, *core_flags(core)]
    options = [*flags, f"-I{helper / 'include'}"]
    hashes = [helper / "cfiles" / file for file in ("fips202.c", "aes.c", "sha2.c")]
    common = kept.objects("pqclean", toolchain, options, hashes)
    options += [f"-I{crate / 'pqclean' / 'common'}", f"-I{home}"]
    scheme = kept.objects(f"pqclean-{name}", toolchain, options, sorted(home.glob("*.[csS]")))
    return Library(offer, [*scheme, *common], flags)


def as_built(offer: Offer) -> Offer:
    """AWS-LC's prepared keys belong to its EVP interface, which is left out here."""
    return replace(offer, prepared="") if offer.name == "aws-lc" else offer


def _aws_lc(offer: Offer, name: str, toolchain: Toolchain, core: Core) -> Library:
    """Only its ML-KEM and SHA-3, told at build time what it would find out about the core."""
    crate = crates.folder_of(offer)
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
    files = kept.objects(offer.name, toolchain, [*flags, *options, f"-I{s2n / 'include'}"], sources)
    functions = tuple(f"aws_{name.replace('-', '_')}_{each}" for each in NIST_NAMES)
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
    configure = ["cmake", "-GNinja", *definitions, crates.folder_of(offer) / "liboqs"]

    def make(folder: Path) -> None:
        kept.run(offer.name, configure, folder)
        kept.run(offer.name, ["ninja", "oqs"], folder)

    folder = kept.once(offer.name, [toolchain.banner, configure], make)
    return Library(offer, [folder / "lib" / "liboqs.a"], [OPTIMISATION])


def _libcrux(offer: Offer, name: str, toolchain: Toolchain, core: Core) -> Library:
    library = Host().output("rustc", "--print=target-libdir", f"--target={RUST_TARGET}")
    if not (library and Path(library).is_dir()):
        raise UnavailableError(f"libcrux is Rust, and needs `rustup target add {RUST_TARGET}`")
    flags = ["-Ctarget-feature=+sha3"] if "sha3" in core.features else []

    def make(folder: Path) -> None:
        options = ("--release", "--package=kemrank-libcrux", f"--target={RUST_TARGET}")
        done = crates.cargo(
            ["build", *options, f"--target-dir={folder}"], {"RUSTFLAGS": " ".join(flags)}
        )
        if done.returncode:
            raise failure("building libcrux", done.stdout, paths.cache() / "libcrux.log")

    inputs = sorted([*GLUE.glob("Cargo.*"), GLUE / "glue.rs", *GLUE.glob("libcrux/**/*.*")])
    identity = [Host().output("rustc", "--version"), flags, [each.read_bytes() for each in inputs]]
    archive = (
        kept.once(offer.name, identity, make) / RUST_TARGET / "release" / "libkemrank_libcrux.a"
    )
    return Library(offer, [archive], [*crates.RUST_PROFILE, *flags])


RECIPES = {"pqclean": _pqclean, "aws-lc": _aws_lc, "liboqs": _liboqs, "libcrux": _libcrux}


def build(offer: Offer, name: str, toolchain: Toolchain, core: Core) -> Library:
    """The code of an offer for the named set. A UsageError says why there is none."""
    return RECIPES[offer.name](offer, name, toolchain, core)
