"""Finds platforms by name, and gets them ready."""

from collections.abc import Callable, Sequence

from kemrank import cores
from kemrank.cli import ui
from kemrank.cli.platforms.base import BuildOptions, Platform
from kemrank.cli.platforms.model import Modelled
from kemrank.cli.platforms.native import Native
from kemrank.cli.platforms.qemu import Qemu
from kemrank.cli.platforms.rtl import Rtl
from kemrank.cli.platforms.ssh import PREFIX, Ssh
from kemrank.cli.platforms.wasm import ENGINES, Wasm
from kemrank.cli.setup import packages
from kemrank.errors import UnavailableError, UsageError, unknown

MODEL_NAMES = [f"model:{core}" for core in cores.names()]
DEFAULT_MODELS = ["model:a72", "model:m1"]
"""Those that `run` adds on a machine that is not Arm."""
PLATFORMS: dict[str, type[Platform]] = {
    "native": Native,
    **dict.fromkeys(MODEL_NAMES, Modelled),
    "qemu": Qemu,
    f"{PREFIX}HOST": Ssh,
    **dict.fromkeys(ENGINES, Wasm),
    "rtl": Rtl,
}


def _kind(name: str) -> type[Platform]:
    if name.startswith(PREFIX):
        return Ssh
    if name not in PLATFORMS:
        raise unknown("platform", name, PLATFORMS)
    return PLATFORMS[name]


def expect(names: Sequence[str], able: Callable[[type[Platform]], bool], unable: str) -> None:
    """For a command that only some platforms suit. Its refusals offer no others."""
    choices = [name for name, kind in PLATFORMS.items() if able(kind)]
    for name in names:
        if name not in PLATFORMS and not name.startswith(PREFIX):
            raise unknown("platform", name, choices)
        if not able(_kind(name)):
            raise UsageError(f"{name} {unable}; choose from {', '.join(choices)}")


def create(names: Sequence[str], *builds: BuildOptions) -> list[Platform]:
    return [_kind(name)(name, build) for name in dict.fromkeys(names) for build in builds]


def prepare(wanted: Sequence[Platform], extras: Sequence[Platform] = ()) -> list[Platform]:
    """Installs what each platform needs, and tries its compiler.

    An extra that this machine cannot offer is left out."""
    ready = list(wanted)
    # One install for everything spares the user a second prompt.
    possible = [extra for extra in extras if all(map(packages.obtainable, extra.needs()))]
    packages.offer(need for platform in [*wanted, *possible] for need in platform.needs())
    packages.require(need for platform in wanted for need in platform.needs())
    for platform in wanted:
        platform.build_name()
    for extra in extras:
        try:
            packages.require(extra.needs())
            extra.build_name()
        except UnavailableError as error:
            ui.warn(f"leaving out {extra.name}: {error}")
        else:
            ready.append(extra)
    if any(p.options.without for p in ready) and not any(p.has_features for p in ready):
        ui.warn("--without has no effect here: only our code for x86-64 has optional features")
    return ready
