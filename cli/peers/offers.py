"""Which public peers have each set, under what names, and how their work differs from ours."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace

from kemrank.cli.catalogue import Task, kem_tasks, prepared_tasks
from kemrank.cli.peers.discovery import names
from kemrank.cli.peers.linking import GLUE
from kemrank.reports.results import SetInfo
from kemrank.reports.sets import KNOWN

NIST_NAMES = names.FUNCTIONS
PORTABLE = "portable"
PQCLEAN_VARIANTS = {"AVX2": "AVX2", "NEON": "AARCH64", PORTABLE: "CLEAN"}
_UNWIPED = "does not wipe secrets from its stack"
_ALLOCATES = "its interface allocates and imports a key object in each plain call"
_UNTUNED_NTRU = ("ntru-hps40961229", "ntru-hrss1373")


@dataclass(frozen=True)
class Offer:
    name: str
    crate: str
    code: str
    """AVX-512, AVX2, NEON or portable."""
    functions: tuple[str, ...]
    """Its names for keygen, encaps and decaps."""
    glue: tuple[str, ...] = ()
    helpers: tuple[str, ...] = ()
    """Other crates whose code it calls."""
    notes: tuple[str, ...] = ()
    prepared: str = ""
    """The name of its `struct kr_peer_prepared`, if it has keys of such a form."""
    prepared_notes: tuple[str, ...] = ()
    untimed: tuple[str, ...] = ()
    """Operations that it lacks, and that our adapter imitates for the checks alone."""

    def tasks(self, identifier: str) -> list[Task]:
        tasks = kem_tasks([identifier]) + prepared_tasks([identifier] if self.prepared else [])
        return [task for task in tasks if task.operation not in self.untimed]


def _functions(prefix: str) -> tuple[str, ...]:
    return tuple(f"{prefix}_{each}" for each in NIST_NAMES)


def _up_to_avx2(vectors: str) -> str:
    return "AVX2" if vectors == "AVX-512" else vectors


def _libcrux(name: str, vectors: str) -> Offer:
    stem = f"libcrux_{name.replace('-', '_')}"
    offer = Offer("libcrux", "libcrux-ml-kem", _up_to_avx2(vectors), _functions(stem))
    return replace(offer, prepared=f"{stem}_prepared") if name.startswith("ml-kem-") else offer


def _aws_lc(name: str, vectors: str) -> Offer:
    return Offer(
        "aws-lc",
        "aws-lc-sys",
        _up_to_avx2(vectors),
        _functions("aws"),
        (str(GLUE / "aws_lc.c"), f"-DKR_NID=NID_{name.replace('-', '').upper()}"),
        notes=(_ALLOCATES,),
        prepared="aws_prepared",
        prepared_notes=("its prepared key is that object, which holds only the key's bytes",),
    )


def _liboqs(name: str, vectors: str) -> Offer:
    stem = f"OQS_KEM_{name.replace('-', '_')}"
    functions = tuple(f"{stem}_{each}" for each in ("keypair", "encaps", "decaps"))
    return Offer("liboqs", "oqs-sys", _up_to_avx2(vectors), functions, (str(GLUE / "liboqs.c"),))


def _openssl(name: str) -> Offer:
    return Offer(
        "openssl",
        "openssl-src",
        PORTABLE,
        _functions("openssl"),
        (str(GLUE / "openssl" / "calls.c"), f'-DKR_ALGORITHM="{name.upper()}"'),
        notes=(_ALLOCATES, "its trial exchange with each imported secret key is turned off"),
        prepared="openssl_prepared",
        prepared_notes=("its prepared key is that object, which holds the matrix",),
    )


def _graviola(vectors: str) -> Offer:
    return Offer(
        "graviola",
        "graviola",
        vectors,
        _functions("graviola"),
        notes=(
            _UNWIPED,
            "cannot read a secret key, so it has no plain decaps, and its keygen also fills a key "
            "object",
        ),
        prepared="graviola_prepared",
        prepared_notes=("its secret key object holds the matrix, and its public one only bytes",),
        untimed=("decaps", "prepare-sk"),
    )


def _wolfssl(name: str, vectors: str) -> Offer:
    is_ml_kem = name.startswith("ml-kem-")
    constant = ("WC_" * is_ml_kem + name).replace("-", "_").upper()
    return Offer(
        "wolfssl",
        "wolfssl-sys",
        vectors,
        _functions("wolfssl"),
        (str(GLUE / "wolfssl" / "calls.c"), f"-DKR_TYPE={constant}"),
        notes=(
            "its plain calls share one key object, which is not wiped between them",
            *(() if is_ml_kem else ("adds FIPS 203's key checks to round 3",)),
        ),
        prepared="wolfssl_prepared" * is_ml_kem,
        prepared_notes=("its prepared key is such an object, which does not hold the matrix",),
    )


def _pqclean(name: str, family: str, vectors: str) -> Offer:
    lacks_neon = family in ("ntru", "ntruprime") or name.endswith("-90s")
    is_portable = name in _UNTUNED_NTRU or (vectors == "NEON" and lacks_neon)
    code = PORTABLE if is_portable else _up_to_avx2(vectors)
    return Offer(
        "pqclean",
        f"pqcrypto-{family}",
        code,
        _functions(f"PQCLEAN_{name.replace('-', '').upper()}_{PQCLEAN_VARIANTS[code]}"),
        helpers=("pqcrypto-internals",),
        notes=(_UNWIPED,),
    )


def _of_set(name: str, family: str, vectors: str) -> Iterator[Offer]:
    is_x86 = vectors.startswith("AVX")
    if family == "kyber" and not name.endswith("-90s"):
        yield _libcrux(name, vectors)
        if is_x86:
            yield _wolfssl(name, vectors)
    if name == "ml-kem-768" and is_x86:
        yield _graviola(vectors)
    if name.startswith("ml-kem-"):
        yield from (_aws_lc(name, vectors), _liboqs(name, vectors), _openssl(name))
    else:
        yield _pqclean(name, family, vectors)


def of_sets(
    sets: Mapping[str, SetInfo], peers: Container[str], vectors: str
) -> list[tuple[str, Offer]]:
    """Each set's name, with the best code of each of these peers for a CPU that has `vectors`."""
    return [
        (name, offer)
        for name, info in sets.items()
        if name in KNOWN
        for offer in _of_set(name, info.family, vectors)
        if offer.name in peers
    ]
