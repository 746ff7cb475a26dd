"""X25519 for the suite `deploy`: two of s2n-bignum's assembly files, from AWS-LC's pinned crate.

It is a peer. Under a hybrid's id, harness/probe/hybrid.c joins it to the implementation of ours
that the id names.
"""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from kemrank.cli import ui
from kemrank.cli.builds.builder import OPTIMISATION
from kemrank.cli.builds.toolchain import Toolchain
from kemrank.cli.catalogue import Catalogue, Task, kem_tasks
from kemrank.cli.hosts import cpu
from kemrank.cli.hosts.host import Host
from kemrank.cli.peers import crates
from kemrank.cli.peers.linking import GLUE, Form, Guest, peer_id
from kemrank.cli.peers.offers import NIST_NAMES, Offer
from kemrank.cores import Core
from kemrank.errors import UnavailableError, UsageError
from kemrank.ids import Id
from kemrank.reports import hybrids
from kemrank.reports.results import SetInfo

BYTES = 32
PEER, CRATE = "aws-lc", "aws-lc-sys"
ID = Id(peer_id(hybrids.X25519, PEER))
_SIZES = ("pk_bytes", "sk_bytes", "ct_bytes", "keygen_coin_bytes", "encaps_coin_bytes")
INFO = SetInfo(
    family=hybrids.X25519, level=0, submitted_multiplier="", **dict.fromkeys(_SIZES, BYTES)
)
_WIDE_NEOVERSE = r"CPU implementer\s*: 0x41\n(?:.+\n)*?CPU part\s*: 0x(d40|d4f|d84)\b"
"""V1, V2 and V3."""


class Variant(NamedTuple):
    """Which routines AWS-LC itself would pick, by the rule in its s2n-bignum_aws-lc.h."""

    architecture: str
    alternative: bool
    """On Arm, those for a wide multiplier. On x86-64, those that need no BMI2 or ADX."""

    @staticmethod
    def of_host(host: Host, system: str = sys.platform) -> "Variant":
        if (architecture := cpu.architecture(host)) == "x86_64":
            return Variant(architecture, not {"bmi2", "adx"} <= cpu.features(host))
        is_wide = re.search(_WIDE_NEOVERSE, host.read("/proc/cpuinfo") or "")
        return Variant(architecture, system == "darwin" or bool(is_wide))

    @staticmethod
    def of_core(core: Core) -> "Variant":
        return Variant("aarch64", core.name == "m1")

    @property
    def routines(self) -> list[str]:
        """For any point, and for the base point."""
        return [f"curve25519_x25519{base}_byte{'_alt' * self.alternative}" for base in ("", "base")]

    @property
    def files(self) -> list[str]:
        if self.architecture == "aarch64":
            return [f"arm/curve25519/{name}.S" for name in self.routines]
        if self.architecture == "x86_64":
            return [f"x86_att/curve25519/{name.replace('_byte', '')}.S" for name in self.routines]
        raise UnavailableError(f"AWS-LC has no X25519 in assembly for {self.architecture}")


def added_to(catalogue: Catalogue) -> Catalogue:
    """With X25519, and a hybrid for every implementation of each half."""
    sets, halves = {hybrids.X25519: INFO}, {}
    tasks = kem_tasks([ID])
    for task in catalogue.tasks:
        if task.kind == "kem" and (name := hybrids.PREFIX + task.id.set) in hybrids.PROTOCOLS:
            sets[name] = _hybrid(catalogue.sets[task.id.set])
            tasks.append(Task("kem", hybrids.PREFIX + task.id, task.operation))
            halves[tasks[-1].id] = task.id
    # X25519 alone borrows a SHAKE, for --coins shake.
    halves[ID] = catalogue.default(hybrids.half(next(iter(hybrids.PROTOCOLS)))).id
    return replace(
        catalogue, sets=catalogue.sets | sets, tasks=catalogue.tasks + tasks, with_x25519=halves
    )


def _hybrid(half: SetInfo) -> SetInfo:
    sizes = {size: getattr(half, size) + BYTES for size in _SIZES}
    return half.model_copy(update=sizes | {"family": hybrids.FAMILY})


def build(
    toolchain: Toolchain,
    variant: Variant,
    ids: Sequence[Id],
    out: Path,
    form_of: Callable[[Id], Form],
) -> tuple[dict[str, Guest], dict[str, str]]:
    """By id, the guests, and why the others cannot be had."""
    guests: dict[str, Guest] = {}
    try:
        arguments = _arguments(variant)
        functions = tuple(f"x25519_{each}" for each in NIST_NAMES)
        code = f"s2n-bignum's {variant.routines[0]}"
        offer = Offer(PEER, CRATE, code, functions, (str(GLUE / "x25519.c"),))
        with ui.progress("Building X25519", len(ids)) as advance:
            for each in ids:
                place = (hybrids.X25519, INFO, Path(mkdtemp(dir=out)))
                built = crates.guest(
                    toolchain, offer, *place, arguments, OPTIMISATION, form_of(each)
                )
                guests[each] = replace(built, set=each.set, alias=each)
                advance(1)
    except UsageError as error:
        return guests, {each: str(error) for each in ids if each not in guests}
    return guests, {}


def _arguments(variant: Variant) -> list[str]:
    files = variant.files
    crates.fetch("X25519")
    library = crates.folders()[CRATE] / "aws-lc"
    root = library / "third_party" / "s2n-bignum" / "s2n-bignum-imported"
    headers = [f"-I{each / 'include'}" for each in (root, library)]
    general, base = variant.routines
    macros = [f"-DKR_MULTIPLY={general}", f"-DKR_MULTIPLY_BASE={base}", "-DS2N_BN_HIDE_SYMBOLS"]
    return [*macros, *headers, *(str(root / name) for name in files)]
