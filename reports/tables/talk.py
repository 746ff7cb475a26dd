"""Every table of Nguyen and Gaj's talk, with their figures beside ours.

A rank or a ratio is always within one run, apart from the talk's own AVX2 over NEON.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from kemrank.reports import nguyen_gaj as talk
from kemrank.reports.rank import lineups, notes, pairing
from kemrank.reports.rank.coins import upset_among
from kemrank.reports.rank.lineups import Key, Lineup, baseline, their_method, tuned
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.read import inputs
from kemrank.reports.series import Series
from kemrank.reports.tables import coins, why
from kemrank.reports.tables.across import tag
from kemrank.reports.tables.styles import count, figure, ratio
from kemrank.reports.tables.table import LEVEL, OPERATION, SET, Column, Line, Table

KEMS = [(name, operation) for operation in talk.OPERATIONS for name in talk.METHODS]
METHOD_NOTE = (
    "Their method is our code with their multipliers: the NTT for Kyber, and otherwise their "
    "Toom-Cook chain down to the plain 16×16 schoolbook product. Hashing and the rest are ours."
)
C_NOTE = (
    "C has each submission's multiplier: the NTT for Kyber, Toom-Cook for Saber and schoolbook for "
    "NTRU. Our C is written after the specifications, and is not the submissions' code."
)
SABER_NOTE = (
    "Their Saber has the NTT on the Cortex-A72 and Toom-Cook on the M1, as their slides rank it."
)
SWAPPED_NOTE = (
    "Their slide 'Ranking: AVX2' swaps the level 3 decapsulation of saber and ntru-hps4096821. "
    "This follows their two other tables."
)

Cells = Callable[[Key], Line]
"""Some columns of the line for a set and an operation."""


def tables(runs: Sequence[Standings]) -> Iterator[Table]:
    if not (ours := [run.series for run in runs if run.series.facts.get("Suite") == talk.NAME]):
        return
    paper = inputs.paper(talk.NAME, ours[0].ntru_levels)
    arm, x86 = lineups.having(paper, "neon"), lineups.having(paper, "avx2")
    pairs = [(theirs, run) for theirs in arm for run in lineups.partners(theirs, ours, arm)]
    slides = (_toom_and_ntt, _c, _neon, _c_and_neon, _why, _products, _speedup)
    for slide, pair in product(slides, pairs):
        yield slide(*pair)
    for run in lineups.having(ours, "avx2"):
        yield _avx2(x86, run)
    m1 = next(each for each in arm if pairing.core_of(each) == "m1")
    for run in lineups.partners(m1, ours, arm) or lineups.having(ours, "neon"):
        yield _neon_and_avx2(m1, x86, run, lineups.having(ours, "avx2"))
    for pair in pairs:
        yield _shake(*pair)


def obstacle(runs: Sequence[Standings]) -> str:
    return f"it needs the results of `kemrank run {talk.NAME}`"


def _heading(series: Series, name: str = "") -> str:
    whose = name or ("theirs" if series.source else "ours")
    return f"{whose} ({series.measure})"


def _times(*sides: Lineup, heading: str = "") -> Cells:
    """The figures of one run's lineups."""
    group = _heading(sides[0].series, heading)
    return lambda key: {
        Column(side.name, figure, group): side.rows[key].figure.value if key in side.rows else None
        for side in sides
    }


def _over(top: Lineup, bottom: Lineup, heading: str = "") -> Cells:
    column = Column(f"{top.name} / {bottom.name}", ratio, _heading(top.series, heading))

    def cells(key: Key) -> Line:
        if key not in top.rows or key not in bottom.rows:
            return {column: None}
        return {column: top.rows[key].figure.value / bottom.rows[key].figure.value}

    return cells


def _places(side: Lineup, *, named: bool = False) -> Cells:
    group = _heading(side.series, side.name)

    def cells(key: Key) -> Line:
        place = side.places.get(key)
        return {
            Column("rank", count, group): place and place.rank,
            Column("figure", figure, group): place and place.entry.figure.value,
            Column("ratio", ratio, group): place and place.ratio and place.ratio.value,
            Column("multiplier", None, group): place.entry.multiplier if place and named else None,
        }

    return cells


def _lines(keys: Iterable[Key], ours: Sequence[Lineup], *columns: Cells) -> list[Line]:
    """A line for each key at which we have a figure."""
    lines: list[Line] = []
    for key in keys:
        if any(key in side.rows for side in ours):
            lines.append({OPERATION: key[1], SET: key[0]})
            for cells in columns:
                lines[-1] |= cells(key)
    return lines


def _about(run: Series) -> str:
    return " ".join([f"Ours: {run.name} ({run.conditions}).", *notes.alerts(run)])


def _table(title: str, lines: list[Line], runs: Sequence[Series], *remarks: str) -> Table:
    """`runs` has the sources of the figures, theirs first."""
    theirs, ours = [run for run in runs if run.source], [run for run in runs if not run.source]
    machines = "; ".join(f"{run.name} ({run.conditions})" for run in theirs)
    about = [f"Theirs: {machines}. From {theirs[0].source}."]
    about += map(_about, ours)
    sides = (" and ".join(run.platform for run in theirs), " and ".join(map(tag, ours)))
    title = f"{title}: Nguyen and Gaj's {' beside '.join(sides)}"
    return Table(title, lines, None, [*remarks, *about], OPERATION)


def _ranking(theirs: Sequence[Lineup], ours: Sequence[Lineup], *columns: Cells) -> list[Line]:
    """In their order. Both sides rank only the sets that we have."""
    rankings = theirs[0].rankings
    order = sorted(rankings, key=lambda key: talk.OPERATIONS.index(key[1]))
    keys = [(place.entry.set, key[1]) for key in order for place in rankings[key]]
    schemes = theirs[0].series.schemes
    return [
        {OPERATION: line[OPERATION], LEVEL: schemes[str(line[SET])].level} | line
        for line in _lines(keys, ours, *columns)
    ]


def _rank_notes(*ours: Lineup) -> list[str]:
    series = ours[0].series
    unseated = [
        f"Level {level} {operation}, {side.name}: {coins.sentence(series, upset)}"
        for side in ours
        for (level, operation), places in side.rankings.items()
        if (upset := upset_among(Standings(series), places))
    ]
    names = {name for side in ours for name, _ in side.places}
    ties = "A ratio is to the fastest of its level in its own column. Their rows tie only if equal."
    return [*unseated, ties, "Of ours: " + " ".join(notes.ranking(series, names))]


def _toom_and_ntt(theirs: Series, run: Series) -> Table:
    toom, ntt = tuned("Toom", theirs, "toom"), tuned("NTT", theirs, "ntt")
    ours = (
        their_method("their chain", run),
        tuned("our Toom", run, "toom"),
        tuned("NTT", run, "ntt"),
    )
    keys = [key for key in KEMS if key in toom.rows and key in ntt.rows]
    quotients = (_over(side, ours[2]) for side in ours[:2])
    lines = _lines(keys, ours, _times(toom, ntt), _over(toom, ntt), _times(*ours), *quotients)
    chain = f"Their chain is {talk.METHODS['saber']}, as our generator writes it."
    return _table("Toom-Cook against the NTT for Saber", lines, [theirs, run], chain)


def _c(theirs: Series, run: Series) -> Table:
    ours = baseline("ours", run)
    published = baseline("theirs", theirs).within(ours.rows)
    lines = _ranking([published], [ours], _places(published), _places(ours))
    return _table("Ranking in C", lines, [theirs, run], C_NOTE, *_rank_notes(ours))


def _neon(theirs: Series, run: Series) -> Table:
    method, best = their_method("their method", run), tuned("our best", run)
    published = lineups.as_ranked("theirs", theirs).within(best.rows)
    columns = _places(published), _places(method), _places(best, named=True)
    lines = _ranking([published], [best], *columns)
    remarks = [METHOD_NOTE, SABER_NOTE, *_rank_notes(method, best)]
    return _table("Ranking with NEON", lines, [theirs, run], *remarks)


def _c_and_neon(theirs: Series, run: Series) -> Table:
    ours = [baseline("C", run), their_method("their method", run), tuned("our best", run)]
    keys = ours[0].rows.keys() & ours[2].rows.keys()
    published = [baseline("C", theirs), lineups.as_ranked("NEON", theirs)]
    published, ours = ([side.within(keys) for side in each] for each in (published, ours))

    def ranks(key: Key) -> Line:
        return {
            Column(
                side.name,
                count,
                f"{'their' if side.series.source else 'our'} rank ({side.series.origin})",
            ): place.rank if (place := side.places.get(key)) else None
            for side in (*published, *ours)
        }

    lines = _ranking(published, ours, ranks)
    return _table("Ranks in C and with NEON", lines, [theirs, run], METHOD_NOTE, C_NOTE, SABER_NOTE)


def _why(theirs: Series, run: Series) -> Table:
    sides = baseline("C", run), their_method("their method", run)
    lines = why.swap_lines(*(why.Side(side.name, run, side.rankings) for side in sides))
    title = f"Why our order changes from C to NEON with their method: {tag(run)}"
    return Table(title, lines, None, [why.SWAP_NOTE, _about(run)], LEVEL)


def _products(theirs: Series, run: Series) -> Table:
    ref, toom, ntt = (
        baseline("C", theirs),
        tuned("Toom", theirs, "toom"),
        tuned("NTT", theirs, "ntt"),
    )
    ours = [baseline("C", run), tuned("their chain", run, talk.METHODS["saber"])]
    ours += [tuned("NTT", run, "ntt"), tuned("best", run)]
    keys = [key[::-1] for key in product(talk.PRODUCTS, talk.PRODUCT_SETS) if key[::-1] in ref.rows]
    columns = [_times(ref, toom, ntt), _over(ref, toom), _over(ref, ntt), _times(*ours)]
    lines = _lines(keys, ours, *columns, *(_over(ours[0], side) for side in ours[1:3]))
    shape = (
        "Our products go from plain polynomials to a plain result, but Kyber's matrix is given in "
        "the NTT domain, and has the public key as one more row. The slide does not say what "
        "theirs include."
    )
    return _table("Inner and matrix-vector products", lines, [theirs, run], shape)


def _speedup(theirs: Series, run: Series) -> Table:
    ref, neon = baseline("C", theirs), lineups.as_ranked("NEON", theirs)
    ours = baseline("C", run), their_method("their method", run), tuned("best", run)
    columns = [_times(ref, neon), _over(ref, neon), _times(*ours)]
    lines = _lines(KEMS, ours, *columns, *(_over(ours[0], side) for side in ours[1:]))
    remarks = METHOD_NOTE, C_NOTE, SABER_NOTE
    return _table("Speed-up of NEON over C", lines, [theirs, run], *remarks)


def _avx2(theirs: Sequence[Series], run: Series) -> Table:
    best = lineups.on_backend(run, "avx2", "our best")
    published = [tuned(f"their {each.platform}", each).within(best.rows) for each in theirs]
    lines = _ranking(published, [best], *map(_places, published), _places(best, named=True))
    return _table("Ranking with AVX2", lines, [*theirs, run], SWAPPED_NOTE, *_rank_notes(best))


def _neon_and_avx2(m1: Series, x86: Sequence[Series], run: Series, avx: Sequence[Series]) -> Table:
    neon, ours = lineups.as_ranked("NEON", m1), tuned("NEON", run)
    published = [tuned(each.platform.split(" ", 1)[1], each) for each in x86]
    columns = [_times(neon, *published), *(_over(side, neon) for side in published)]
    columns.append(_times(ours, heading=tag(run)))
    remarks = [SWAPPED_NOTE, "Ours are our best. They are divided only if both count real cycles."]
    for each in avx:
        side = lineups.on_backend(each, "avx2", "AVX2")
        columns.append(_times(side, heading=tag(each)))
        if each.unit == run.unit == "cycles":
            columns.append(_over(side, ours, tag(each)))
    lines = _lines(KEMS, [ours], *columns)
    return _table("NEON against AVX2", lines, [m1, *x86, run, *avx], *remarks)


def _shake(theirs: Series, run: Series) -> Table:
    ref, neon = baseline("2 × C", theirs), tuned("NEON", theirs)
    backends = dict.fromkeys(e.backend for e in run.of_kind("keccak") if e.backend != "ref")
    ours = [lineups.on_backend(run, name) for name in sorted(backends)]
    our_ref = baseline("2 × C", run)
    columns = [_times(ref, neon), _over(ref, neon), _times(our_ref, *ours)]
    sizes = {("keccak", name): size for size, name in talk.SHAKES.items()}
    keys = [key for key in sizes if key in ref.rows]
    lines = _lines(keys, [our_ref, *ours], *columns, *(_over(our_ref, side) for side in ours))
    for index, line in enumerate(lines):
        size = sizes[str(line.pop(SET)), str(line.pop(OPERATION))]
        lines[index] = {Column("output bytes", count): size, **line}
    remark = "Each lane absorbs 32 bytes. The slide names no unit, and is read as cycles."
    return _table("Two lanes of SHAKE128", lines, [theirs, run], remark)
