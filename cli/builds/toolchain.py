"""Turns the user's --cc and --cflags into a compiler for this machine or for AArch64 Linux."""

import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from typing import Literal

from kemrank.cli.setup import packages
from kemrank.errors import UnavailableError, UsageError

TRIPLET = "aarch64-linux-gnu"


@dataclass(frozen=True)
class BuildOptions:
    cc: str | None = None
    cflags: str = ""
    ssh_build: Literal["auto", "board", "here"] = "auto"
    """Where a remote board's harness is built."""
    recipes: tuple[str, ...] = ()
    """The words of Meson's option `recipes`."""
    without: tuple[str, ...] = ()
    """The optional CPU features that the built program is told to hide from our code."""


@dataclass(frozen=True)
class Toolchain:
    cc: tuple[str, ...]
    cflags: tuple[str, ...]
    cross: bool
    """Whether it makes static AArch64 Linux programs for QEMU and the model."""
    banner: str
    """The first line of --version."""
    name: str
    """Such as "gcc 12.2.0"."""


def split(option: str, text: str) -> tuple[str, ...]:
    if odd := [c for c in text if not c.isprintable() and c not in "\t\r\n"]:
        raise UsageError(f"{option} {text!r} holds the invisible character U+{ord(odd[0]):04X}")
    try:
        return tuple(shlex.split(text))
    except ValueError as error:
        raise UsageError(f"{option} {text!r}: {str(error).lower()}") from None


def _ask(cc: tuple[str, ...], *arguments: str) -> str:
    done = subprocess.run([*cc, *arguments], input="", capture_output=True, text=True)
    if done.returncode:
        lines = done.stderr.strip().splitlines() or [f"exit status {done.returncode}"]
        cause = next((line for line in lines if "error" in line), lines[0])
        raise UnavailableError(f"{shlex.join([*cc, *arguments])} failed: {cause}")
    return done.stdout.strip()


def _locate(option: str) -> tuple[str, ...]:
    words = split("--cc", option)
    if not words or not (path := shutil.which(words[0])):
        raise UsageError(f"--cc: there is no compiler {option!r}")
    return (os.path.abspath(path), *words[1:])  # noqa: PTH100 (a link's name can select a mode)


def _describe(cc: tuple[str, ...], cflags: str, cross: bool) -> Toolchain:
    flags = split("--cflags", cflags)
    _ask(cc, *flags, "-x", "c", "-c", "-", "-o", os.devnull)
    lines = _ask(cc, "-x", "c", "-dM", "-E", "-").splitlines()
    macros = {words[1]: words[-1] for words in map(str.split, lines)}
    if "__clang__" in macros:
        kind = "apple-clang" if "__apple_build_version__" in macros else "clang"
        parts = ("__clang_major__", "__clang_minor__", "__clang_patchlevel__")
    elif "__GNUC__" in macros:
        kind, parts = "gcc", ("__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__")
    else:
        raise UsageError(f"--cc: {cc[0]} is neither GCC nor Clang")
    name = f"{kind} {'.'.join(macros[part] for part in parts)}"
    return Toolchain(cc, flags, cross, _ask(cc, "--version").splitlines()[0], name)


def native(cc: str | None, cflags: str) -> Toolchain:
    return _describe(_locate(cc or "cc"), cflags, cross=False)


def aarch64(cc: str | None, cflags: str) -> Toolchain:
    """The AArch64 form of `cc`: itself, Clang with a target, or GCC's cross build."""
    command = _locate(cc or ("cc" if packages.is_arm_linux() else packages.CROSS_GCC))
    target = _ask(command, "-dumpmachine")
    if not (target.startswith("aarch64") and "linux" in target):
        name = command[0].rpartition("/")[2]
        if "clang" in _ask(command, "--version"):
            command = (*command, f"--target={TRIPLET}")
        elif sibling := shutil.which(f"{TRIPLET}-{'gcc' if name == 'cc' else name}"):
            command = (sibling, *command[1:])
        else:
            raise UnavailableError(f"--cc: {name} has no AArch64 form such as {TRIPLET}-{name}")
    return _describe(command, cflags, cross=True)
