"""kemrank: checks, times and ranks Kyber, Saber and NTRU."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from kemrank import links
from kemrank.errors import UsageError

# Set-up imports this package before any library is installed.
if TYPE_CHECKING:
    import pandas as pd

__all__ = ["UsageError", "__version__", "load"]
__version__ = "0.1.0"

links.expect_all()


def load(
    *paths: str | PathLike[str],
    only: str | Sequence[str] = (),
    ntru_levels: Literal["non-local", "local"] = "non-local",
    published: bool = False,
    run: str | Sequence[str] = (),
) -> pd.DataFrame:
    """Results files or CSV as a row per measurement, with the columns of results.csv.

    The options are those of `kemrank report`. Bad input raises UsageError.
    """
    from kemrank.reports.rank import ranking
    from kemrank.reports.read import inputs
    from kemrank.reports.tables import frame

    if ntru_levels not in ("non-local", "local"):
        raise UsageError(f"unknown ntru_levels {ntru_levels!r}; choose from non-local, local")
    patterns, chosen = ([each] if isinstance(each, str) else each for each in (only, run))
    runs = inputs.gather(map(Path, paths), patterns, ntru_levels, published, chosen)
    return frame.measurements(ranking.rank_all(runs))
