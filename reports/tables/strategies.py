"""Back ends and multipliers against each other, within one set."""

from collections.abc import Iterable, Iterator

import pandas as pd

from kemrank.ids import is_recipe
from kemrank.manifest.ring import names_a_ring
from kemrank.reports import stats
from kemrank.reports.rank import frames, notes, rounding
from kemrank.reports.rank.ranking import Standings, fastest, place_frame, rank, tier_of
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import Entry, Series
from kemrank.reports.tables import pivot, times
from kemrank.reports.tables.rankings import which
from kemrank.reports.tables.styles import count, figure, ratio
from kemrank.reports.tables.table import BACKEND, OPERATION, SET, Column, Table

CONTEST = ["set", "backend", "operation"]
"""The columns in which rival multipliers agree."""


def speedups(standings: Standings) -> pd.DataFrame:
    """Each tuned back end with its fastest multiplier, against the set's row in the `ref` tier."""
    series, kems, entrants = standings.series, standings.of_kind("kem"), standings.entrants
    tuned = fastest(kems[kems["entry"].map(tier_of) == "tuned"], *CONTEST)
    refs = entrants[entrants["tier"] == "ref"]
    return frames.against(series, tuned, refs, ["set", "operation"]).dropna(subset="ratio")


def toom_over_ntt(standings: Standings) -> pd.DataFrame:
    kems = frames.gathered(standings.of_kind("kem"), *CONTEST)
    ntt, toom = (kems[kems["multiplier"] == name] for name in ("ntt", "toom"))
    return frames.against(standings.series, ntt, toom, CONTEST).dropna(subset="ratio")


def contests(series: Series, frame: pd.DataFrame, fewest: int) -> pd.DataFrame:
    """The places of the multipliers, in each contest that has enough of them."""
    fields = frames.rivals(frame[frame["multiplier"] != ""], *CONTEST).values()
    return place_frame(rank(series, rivals) for rivals in fields if len(rivals) >= fewest)


def speedup(standings: Standings) -> Iterator[Table]:
    if (pairs := speedups(standings)).empty:
        return
    pairs = pairs.assign(
        ref=which(pairs.assign(entry=pairs["entry_base"]), "multiplier", "set", "backend"),
        tuned=which(pairs, "multiplier", "set", "backend"),
    )
    index = {"set": SET, "backend": BACKEND}
    index |= {side: Column(side, group="multiplier") for side in ("ref", "tuned")}
    spread = pivot.under(KEM_OPERATIONS, _pair_fields("ref", "tuned", "speed-up"))
    lines = pivot.wide(pairs, index, "operation", spread)
    note = "Speed-up is ref's time over the tuned back end's, with its fastest multiplier."
    yield Table("Speed-up over ref", lines, standings.series, [note])


def ntt_against_toom(standings: Standings) -> Iterator[Table]:
    series, pairs = standings.series, toom_over_ntt(standings)
    rivals = list(zip(pairs["entry_base"], pairs["entry"], strict=True))
    pairs = frames.with_columns(
        pairs,
        faster=[_faster(series, *each) for each in rivals],
        ratio=[rounding.alone(series.ratio(*each), series.origin).value for each in rivals],
    )
    fields = _pair_fields("toom", "ntt", "toom/ntt") | {"faster": Column("faster")}
    index = {"set": SET, "backend": BACKEND}
    lines = pivot.wide(pairs, index, "operation", pivot.under(KEM_OPERATIONS, fields))
    yield Table("NTT against Toom-Cook", lines, series, [notes.TIE_RULES[series.origin]])


def in_schemes(standings: Standings) -> Iterator[Table]:
    places = contests(standings.series, standings.of_kind("kem"), fewest=2)
    yield _contest_table("KEM operations by multiplier", standings.series, places)


def in_products(standings: Standings) -> Iterator[Table]:
    places = contests(standings.series, standings.of_kind("multiplier"), fewest=1)
    yield _contest_table("Products by multiplier", standings.series, places)


def beside_recipes(standings: Standings) -> pd.DataFrame:
    """The products and KEM operations of each set and back end that ran a user's recipe, and the
    products of a user's ring."""
    entries = standings.series.entries
    tried = {(e.set, e.backend) for e in entries if is_recipe(e.multiplier) or names_a_ring(e.set)}
    products = standings.of_kind("multiplier")
    main = (products["operation"] == "product") | products["set"].map(names_a_ring).astype(bool)
    frame = pd.concat([products[main], standings.of_kind("kem")])
    return frame.loc[[key in tried for key in zip(frame["set"], frame["backend"], strict=True)]]


def peak(entries: Iterable[Entry], field: str) -> int | None:
    """The most `stack_bytes` or `code_bytes` of any of them."""
    return max(filter(None, (getattr(entry.row, field, None) for entry in entries)), default=None)


def recipes(standings: Standings) -> Iterator[Table]:
    if (frame := beside_recipes(standings)).empty:
        return
    places = frames.gathered(contests(standings.series, frame, fewest=1), "set", "backend")
    index = {"set": SET, "backend": BACKEND, "multiplier": Column("multiplier")}
    fields = {"figure": times.FIGURE, "ratio": Column("ratio", ratio)}
    spread = pivot.under(("product", "product-full", *KEM_OPERATIONS), fields)
    lines = pivot.wide(places, index, "operation", spread)
    for line, rows in zip(lines, frames.rivals(places, *index).values(), strict=True):
        if names_a_ring(rows[0].set) and not is_recipe(rows[0].multiplier):
            line[Column("recipe")] = standings.series.recipes.get(rows[0].id, "").split(",")[0]
        for name in ("stack", "code"):
            line[Column(name, count, "bytes")] = peak(rows, f"{name}_bytes")
    remark = (
        "A ratio is to the fastest multiplier of its set and back end, and a bare name has the "
        "recipe of its tuning. Bytes are the most of any operation that has them."
    )
    yield Table("Recipes", lines, standings.series, [remark], SET)


def _contest_table(title: str, series: Series, places: pd.DataFrame) -> Table:
    contest = frames.numbers(places, *CONTEST)
    best = places.loc[places["rank"] == 1, "multiplier"].groupby(contest).agg(" = ".join)
    index = {"set": SET, "backend": BACKEND, "operation": OPERATION, "best": Column("fastest")}
    fields = times.FIELDS | {"ratio": Column("ratio", ratio)}
    spread = pivot.under(places["multiplier"].unique(), fields)
    lines = pivot.wide(places.assign(best=contest.map(best)), index, "multiplier", spread)
    remarks = ["A ratio is to the fastest of its line.", notes.TIE_RULES[series.origin]]
    return Table(title, lines, series, remarks, SET)


def _pair_fields(base: str, other: str, quotient: str) -> dict[str, Column]:
    return {
        "figure_base": Column(base, figure),
        "figure": Column(other, figure),
        "ratio": Column(quotient, ratio),
        "ratio_low": Column("ci low", ratio, only="csv"),
        "ratio_high": Column("ci high", ratio, only="csv"),
    }


def _faster(series: Series, one: Entry, other: Entry) -> str:
    quotient = series.ratio(one, other)
    if stats.tied(quotient, series.origin):
        return "tie"
    return (other if quotient.value > 1 else one).multiplier
