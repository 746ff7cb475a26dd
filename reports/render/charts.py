"""The page's charts, as Plotly figures. The page's script adds the colours of its theme."""

import math
from collections.abc import Iterator, Sequence
from html import escape
from itertools import cycle
from typing import Any, NamedTuple

import pandas as pd

from kemrank.manifest.ring import names_a_ring
from kemrank.reports import hybrids
from kemrank.reports.rank import frames, phases
from kemrank.reports.rank.coins import upsets
from kemrank.reports.rank.ranking import EXCHANGE, Place, Standings
from kemrank.reports.results import KEM_OPERATIONS
from kemrank.reports.series import Entry, Series, group
from kemrank.reports.tables import coins, rankings, strategies
from kemrank.reports.tables.styles import count, short, three_digits

Json = dict[str, Any]
Views = dict[str, list[Json]]
"""For each choice in a chart's menu, its panels."""

ORDER = (EXCHANGE, *KEM_OPERATIONS)
FAMILY_COLOURS = {
    "kyber": "#3d85d8",
    "saber": "#e08a1e",
    "ntru": "#1fa187",
    "ntruprime": "#a066c9",
    hybrids.FAMILY: "#d95f76",
}
OTHER_COLOUR = "#8d93a1"
PHASE_COLOURS = {
    "hashing": "#8a6fd1",
    "multiplying": "#d95f76",
    "inverting": "#e0b21e",
    "sampling": "#2fa3b8",
    "packing": "#7fb04a",
    "rest": OTHER_COLOUR,
}
HEAT = [[0, "#c4ecd4"], [0.35, "#fbeeb4"], [1, "#f0997f"]]
LONGEST_BAR = 5
"""As a multiple of the fastest, so that NTRU's keygen does not flatten the rest."""
HOTTEST = 4
LINE_HEIGHT = 13
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x")


class Chart(NamedTuple):
    title: str
    caption: str
    views: Views
    legend: dict[str, str]


def charts(standings: Standings) -> list[Chart]:
    series = standings.series
    families = {
        series.schemes[entry.set].family or "other": _colour(series, entry)
        for entry in rankings.raced(standings)["entry"]
    }
    whiskers = " Whiskers are 95% intervals." if series.origin == "measured" else ""
    found = [
        Chart(
            "Ranking",
            f"Shorter is faster. Hatched bars stop at {LONGEST_BAR} times the fastest.{whiskers}",
            _ranking_views(standings),
            families,
        ),
        Chart(
            "Multipliers",
            "Time over that of the fastest multiplier in its line.",
            _heat_views(standings),
            {},
        ),
        Chart(
            "Recipes",
            "Lower left is better. Time is that of an exchange, on a logarithmic scale.",
            _recipe_views(standings),
            {},
        ),
        Chart(
            "Speed-up over ref",
            f"Longer is better. Labels name the multipliers: tuned over ref.{whiskers}",
            _speedup_views(standings),
            families,
        ),
        Chart(
            "Shares of time",
            "Where each ranked implementation spends its time.",
            _share_views(standings),
            {phases.TITLES[phase]: colour for phase, colour in _phase_colours(standings).items()},
        ),
        Chart(
            "Speed against bytes sent",
            "Lower left is better. Time is on a logarithmic scale.",
            _traffic_views(standings),
            {},
        ),
        Chart(
            "Stack and code size",
            "Peak stack, and the size of the functions that ran.",
            _memory_views(standings),
            families,
        ),
    ]
    return [chart for chart in found if chart.views]


def _text(text: str) -> str:
    """Plotly reads its labels as a subset of HTML."""
    return escape(text, quote=False)


def _colour(series: Series, entry: Entry) -> str:
    return FAMILY_COLOURS.get(series.schemes[entry.set].family, OTHER_COLOUR)


def _panel(title: str, traces: list[Json], labels: Sequence[Sequence[str]], x_axis: Json) -> Json:
    """A panel with a label, of one line or more, for each bar or strip of cells."""
    y_axis = _ticks(labels) | {"range": [len(labels) - 0.5, -0.5]}
    height = 56 + sum(10 + LINE_HEIGHT * len(label) for label in labels)
    layout = {"height": height, "xaxis": x_axis, "yaxis": y_axis}
    return {"title": title, "data": traces, "layout": layout}


def _ticks(labels: Sequence[Sequence[str]]) -> Json:
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": ["<br>".join(f"{_text(line)} " for line in label) for label in labels],
        "ticks": "",
        "showgrid": False,
    }


def _bars(
    series: Series,
    title: str,
    bars: Sequence[tuple[Entry, str, Sequence[float | None], str]],
    axis: str,
    limit: float = math.inf,
) -> Json:
    """Each bar is an entry, its label, its value with an interval or without, and a remark."""
    values = [figure[0] or 0 for _, _, figure, _ in bars]
    bounds = [[*figure[1:], None, None][:2] for _, _, figure, _ in bars]
    highs = [high or value for value, (_, high) in zip(values, bounds, strict=True)]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": list(range(len(bars))),
        "marker": {
            "color": [_colour(series, bar[0]) for bar in bars],
            "pattern": {
                "shape": ["/" if value > limit else "" for value in values],
                "solidity": 0.6,
            },
        },
        "hovertext": [_text(f"{bar[0].id}: {bar[3]}") for bar in bars],
        "hoverinfo": "text",
    }
    if any(high for _, high in bounds):
        trace["error_x"] = {
            "array": [high - value for value, high in zip(values, highs, strict=True)],
            "arrayminus": [v - (low or v) for v, (low, _) in zip(values, bounds, strict=True)],
            "thickness": 1,
        }
    x_axis = {"title": {"text": axis}, "range": [0, min(limit, max(highs) * 1.03)], "nticks": 4}
    return _panel(title, [trace], [(label, remark) for _, label, _, remark in bars], x_axis)


def _ranking_views(standings: Standings) -> Views:
    series = standings.series
    views: Views = {}
    for tier in standings.tiers:
        unseated = upsets(standings, tier)
        for operation in ORDER:
            for (each, level, op), places in standings.rankings.items():
                if (each, op) == (tier, operation) and level:
                    bars = [
                        (p.entry, f"{p.rank}. {p.entry.set}", p.entry.figure, _remark(p))
                        for p in places
                    ]
                    limit = LONGEST_BAR * places[0].entry.figure.value
                    panel = _bars(series, f"Level {level}", bars, series.unit, limit)
                    if upset := unseated.get((level, operation)):
                        panel["note"] = coins.sentence(series, upset)
                    view = f"{operation}, {rankings.TIER_TITLES[tier]}"
                    views.setdefault(view, []).append(panel)
    return views


def _remark(place: Place) -> str:
    relative = three_digits(place.ratio.value) if place.ratio else ""
    return f"{short(place.entry.figure.value)}, {relative}×, {place.entry.multiplier}".rstrip(", ")


def _heat_views(standings: Standings) -> Views:
    series = standings.series
    entered = pd.concat([standings.kems, standings.of_kind("multiplier")])
    places = strategies.contests(series, entered, fewest=2)
    places = places.assign(
        family=[_family(series, name) for name in places["set"]],
        is_ref=places["backend"] == "ref",
        is_part=places["operation"] != EXCHANGE,
    ).sort_values(["is_ref", "is_part"])
    views: Views = {}
    ratios = dict(zip(places["entry"], places["ratio"], strict=True))
    panels = frames.rivals(places, "backend", "operation", "family")
    for (backend, operation, family), entries in panels.items():
        panel = _heat(family, series, {entry: ratios[entry] for entry in entries})
        views.setdefault(f"{operation}, {backend}", []).append(panel)
    return views


def _family(series: Series, name: str) -> str:
    scheme = series.schemes.get(name)
    return (scheme and scheme.family) or "other"


def _heat(title: str, series: Series, ratio_of: dict[Entry, float]) -> Json:
    at = {(entry.set, entry.multiplier): entry for entry in ratio_of}
    sets, names = list(dict.fromkeys(name for name, _ in at)), sorted({name for _, name in at})
    entries = [[at.get((each, name)) for name in names] for each in sets]
    ratios = [[entry and ratio_of[entry] for entry in line] for line in entries]
    trace = {
        "type": "heatmap",
        "z": [[each and round(math.log2(each), 3) for each in line] for line in ratios],
        "text": [[f"{three_digits(each)}×" if each else "" for each in line] for line in ratios],
        "hovertext": [
            [e and _text(f"{e.id}: {short(e.figure.value)} {series.unit}") for e in line]
            for line in entries
        ],
        "hoverinfo": "text",
        "hoverongaps": False,
        "texttemplate": "%{text}",
        "textfont": {"color": "#1b1f27", "size": 12},
        "colorscale": HEAT,
        "zmin": 0,
        "zmax": math.log2(HOTTEST),
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    x_axis = _ticks([[name] for name in names]) | {"side": "top", "tickangle": 0}
    return _panel(title, [trace], [[name] for name in sets], x_axis)


def _speedup_views(standings: Standings) -> Views:
    series, pairs = standings.series, frames.gathered(strategies.speedups(standings), "backend")
    refs = dict(zip(pairs["entry"], pairs["entry_base"], strict=True))
    views: Views = {}
    for (backend, operation), entries in frames.rivals(pairs, "backend", "operation").items():
        bars = []
        for tuned in entries:
            gain = series.ratio(refs[tuned], tuned)
            remark = f"{three_digits(gain.value)}× {tuned.multiplier}/{refs[tuned].multiplier}"
            bars.append((tuned, tuned.set, gain, remark.strip(" /")))
        views.setdefault(backend, []).append(_bars(series, operation, bars, "speed-up"))
    return views


def _ranked(standings: Standings) -> Iterator[tuple[str, str, list[Entry]]]:
    """Each tier's title, each operation, and the rows that stand for their sets."""
    by_view = frames.rivals(standings.entrants, "tier", "operation")
    for tier in standings.tiers:
        for operation in ORDER:
            if entries := by_view.get((tier, operation)):
                yield rankings.TIER_TITLES[tier], operation, entries


def _phase_colours(standings: Standings) -> dict[str, str]:
    """Of the phases that the run tells apart."""
    rows = (entry.row for entry in standings.series.entries)
    known = {phase for row in rows if row and row.shares for phase in phases.split(row.shares)}
    return {phase: colour for phase, colour in PHASE_COLOURS.items() if phase in known}


def _share_views(standings: Standings) -> Views:
    views: Views = {}
    colours = _phase_colours(standings)
    for tier, operation, entries in _ranked(standings):
        known = {e: phases.split(e.row.shares) for e in entries if e.row and e.row.shares}
        if not known:
            continue
        traces = [
            {
                "type": "bar",
                "orientation": "h",
                "x": [shares.get(part, 0) for shares in known.values()],
                "marker": {"color": colour},
                "hovertext": [
                    _text(f"{e.id}: {s.get(part, 0):.0%} {phases.TITLES[part]}")
                    for e, s in known.items()
                ],
                "hoverinfo": "text",
            }
            for part, colour in colours.items()
        ]
        x_axis = {"tickformat": ".0%", "range": [0, 1], "dtick": 0.5}
        panel = _panel(operation, traces, [[entry.set] for entry in known], x_axis)
        panel["layout"]["barmode"] = "stack"
        views.setdefault(tier, []).append(panel)
    return views


def _traffic_views(standings: Standings) -> Views:
    series = standings.series
    views: Views = {}
    for tier, operation, entries in _ranked(standings):
        infos = [(e, info) for e in entries if (info := series.schemes[e.set].info)]
        for level in sorted(filter(None, {standings.level(e.set) for e, _ in infos})):
            points = [pair for pair in infos if standings.level(pair[0].set) == level]
            dots = [
                _Dot(
                    entry,
                    entry.set,
                    info.pk_bytes + info.ct_bytes,
                    f"key {info.pk_bytes:,} + ciphertext {info.ct_bytes:,} bytes",
                )
                for entry, info in points
            ]
            panel = _scatter(series, f"Level {level}", dots, "public key + ciphertext, bytes")
            views.setdefault(f"{operation}, {tier}", []).append(panel)
    return views


def _recipe_views(standings: Standings) -> Views:
    views: Views = {}
    found = frames.rivals(strategies.beside_recipes(standings), "set", "backend", "multiplier")
    kems = [[entry for entry in rows if entry.kind == "kem"] for rows in found.values()]
    exchanges = [standings.exchange(rows) for rows in kems if len(rows) == len(KEM_OPERATIONS)]
    exchanges += [rows[0] for rows in found.values() if names_a_ring(rows[0].set)]
    for name, rivals in group(exchanges, lambda entry: f"{entry.set}/{entry.backend}").items():
        for what in ("stack", "code"):
            sizes = {e: strategies.peak(e.parts or [e], f"{what}_bytes") for e in rivals}
            dots = [_Dot(e, e.multiplier, n, f"{n:,} bytes") for e, n in sizes.items() if n]
            if dots:
                panel = _scatter(standings.series, f"Against {what}", dots, f"{what}, bytes")
                views.setdefault(name, []).append(panel)
    return views


class _Dot(NamedTuple):
    entry: Entry
    label: str
    size: int
    remark: str


def _scatter(series: Series, title: str, dots: list[_Dot], axis: str) -> Json:
    """Time against a size. Dots often coincide, so each has its own hollow symbol."""
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": _text(label),
            "x": [size],
            "y": [entry.figure.value],
            "marker": {
                "size": 10,
                "color": _colour(series, entry),
                "symbol": f"{symbol}-open",
                "line": {"width": 2},
            },
            "hovertext": _text(f"{entry.id}: {short(entry.figure.value)} {series.unit}")
            + f"<br>{remark}",
            "hoverinfo": "text",
        }
        for (entry, label, size, remark), symbol in zip(dots, cycle(SYMBOLS))
    ]
    times = [dot.entry.figure.value for dot in dots]
    y_axis: Json = {"title": {"text": series.unit}, "type": "log", "tickformat": "~s"}
    if max(times) > 10 * min(times):
        y_axis["dtick"] = "D2"  # 1, 2 and 5 in each decade.
    layout = {
        "height": 360,
        "showlegend": True,
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom"},
        "xaxis": {"title": {"text": axis}},
        "yaxis": y_axis,
    }
    return {"title": title, "data": traces, "layout": layout}


def _memory_views(standings: Standings) -> Views:
    views: Views = {}
    for tier, operation, entries in _ranked(standings):
        for title, field in (("Stack", "stack_bytes"), ("Code", "code_bytes")):
            sizes = {entry: size for entry in entries if (size := getattr(entry.row, field, None))}
            bars = [
                (e, e.set, [size], f"{count(size)} B, {e.multiplier}") for e, size in sizes.items()
            ]
            if bars:
                panel = _bars(standings.series, title, bars, "bytes")
                views.setdefault(f"{operation}, {tier}", []).append(panel)
    return views
