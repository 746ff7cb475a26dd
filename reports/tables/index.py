"""Every table, by the name that --table takes."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from kemrank.reports.rank.ranking import Standings
from kemrank.reports.tables import (
    across,
    answer,
    coins,
    coprocessor,
    evidence,
    model_error,
    parts,
    prepared,
    rankings,
    roles,
    strategies,
    talk,
    why,
)
from kemrank.reports.tables.table import Table

OF_A_RUN: dict[str, Callable[[Standings], Iterator[Table]]] = {
    "roles": roles.table,
    "winners": rankings.winner_table,
    "ranking": rankings.per_operation,
    "exchange": rankings.exchange,
    "why": why.within_run,
    "coins": coins.both_rules,
    "prepared": prepared.costs,
    "peers": rankings.peers,
    "coprocessor": coprocessor.against_papers,
    "area": coprocessor.area,
    "activity": coprocessor.activity,
    "speedup": strategies.speedup,
    "ntt-vs-toom": strategies.ntt_against_toom,
    "recipes": strategies.recipes,
    "strategies": strategies.in_schemes,
    "multipliers": strategies.in_products,
    "products": parts.products,
    "kernels": parts.kernels,
    "keccak": parts.keccak,
    "shares": parts.time_shares,
    "sizes": parts.sizes,
    "memory": parts.memory,
    "problems": evidence.problems,
    "machine": evidence.machine,
    "figures": evidence.figures,
}
ACROSS_RUNS: dict[str, Callable[[Sequence[Standings]], Iterator[Table]]] = {
    "nguyen-gaj": talk.tables,
    "side-by-side": across.side_by_side,
    "changes": across.changes,
    "why-changes": why.across_runs,
    "model-error": model_error.model_error,
}
OBSTACLES = {
    "roles": roles.obstacle,
    "why": why.obstacle,
    "nguyen-gaj": talk.obstacle,
    "why-changes": why.obstacle_across,
    "model-error": model_error.obstacle,
}
"""For a table that needs particular runs, what says why these are not such."""
NAMES = (answer.NAME, *OF_A_RUN, *ACROSS_RUNS)

Named = list[tuple[str, Table]]


def of_run(standings: Standings, names: Iterable[str]) -> Named:
    """Those of the named tables that have any lines."""
    built = ((n, table) for n in names if n in OF_A_RUN for table in OF_A_RUN[n](standings))
    return [(name, table) for name, table in built if table.lines]


def across_runs(runs: Sequence[Standings], names: Iterable[str]) -> Named:
    built = ((n, table) for n in names if n in ACROSS_RUNS for table in ACROSS_RUNS[n](runs))
    return [(name, table) for name, table in built if table.lines]
