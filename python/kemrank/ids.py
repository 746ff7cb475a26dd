"""The names of implementations and kernels."""

from typing import Self


def is_recipe(multiplier: str) -> bool:
    """Whether it is STRATEGY:RECIPE, and not a bare strategy."""
    return ":" in multiplier


class Id(str):
    """SET/BACKEND/MULTIPLIER. A part that is left out reads as "".

    A kernel that belongs to no multiplier has two parts, and Keccak's have `keccak` for their set.
    """

    __slots__ = ()

    @classmethod
    def of(cls, set: str, backend: str, multiplier: str = "") -> Self:
        return cls(f"{set}/{backend}/{multiplier}" if multiplier else f"{set}/{backend}")

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(self.split("/"))

    @property
    def set(self) -> str:
        return self.parts[0]

    @property
    def backend(self) -> str:
        return (*self.parts, "")[1]

    @property
    def multiplier(self) -> str:
        return (*self.parts, "", "")[2]
