"""The chart of each role's time against its bytes, with the time to send them.

templates/sending.js works out the same times in the page, for the link that the reader sets.
"""

from html import escape
from itertools import cycle
from typing import NamedTuple

from kemrank.reports import hybrids
from kemrank.reports.rank import roles
from kemrank.reports.rank.ranking import Standings
from kemrank.reports.render import charts
from kemrank.reports.render.charts import Chart, Json, Views
from kemrank.reports.series import Entry, Series, group
from kemrank.reports.tables.styles import figure, short

TITLE = "Time with sending"
CAPTION = (
    "Lower is better. A dot is the time to compute and to send, and the foot of its stem the time "
    "to compute alone. Latency and headers are left out."
)
LOGARITHMIC = {"type": "log", "tickformat": ",~r", "dtick": "D2"}  # 1, 2 and 5 in each decade


class Link(NamedTuple):
    bandwidth: float = 100
    """In Mbit/s, which are bits per microsecond."""
    clock: float = 2
    """In GHz, for figures in cycles."""


USUAL, LEAST, MOST = Link(), Link(0.001, 0.001), Link(1_000_000, 10)
UNITS = {"bandwidth": "Mbit/s", "clock": "GHz"}


def with_the_others(standings: Standings) -> list[Chart]:
    """The charts of a run's page."""
    wanted = roles.is_about_roles(standings.series)
    return [*(chart(standings) if wanted else ()), *charts.charts(standings)]


def chart(standings: Standings, link: Link = USUAL) -> list[Chart]:
    """There is none if the sets' sizes are unknown."""
    series = standings.series
    views: Views = {}
    for role in (roles.BOTH, *roles.of(series)):
        costs = roles.costs(standings, role)
        sizes = {
            cost.entry: sum(role.traffic(info))
            for cost in costs
            if (info := series.schemes[cost.entry.set].info)
        }
        baseline = [entry for entry in sizes if entry.set == hybrids.X25519]
        for level, entries in group(sizes, lambda entry: standings.level(entry.set)).items():
            if level:
                dots = {entry: sizes[entry] for entry in (*baseline, *entries)}
                views.setdefault(role.name, []).append(_panel(series, level, dots, link))
    has_hybrid = any(entry.set in hybrids.PROTOCOLS for entry in series.entries)
    return [Chart(TITLE, CAPTION + f" {hybrids.NOTE}" * has_hybrid, views, {})] if views else []


def settings(drawn: Chart) -> dict[str, float]:
    """What a chart assumes of the link. Other charts assume nothing."""
    return dict(next(iter(drawn.views.values()))[0].get("link", {}))


def _panel(series: Series, level: int, sizes: dict[Entry, int], link: Link) -> Json:
    """The legend lists the dots from the lowest. Each set keeps its symbol in every view."""
    named = sorted(sizes, key=lambda entry: (entry.set != hybrids.X25519, entry.set))
    traces = [
        _dot(series, entry, sizes[entry], symbol, link)
        for entry, symbol in zip(named, cycle(charts.SYMBOLS))
    ]
    layout = {
        "height": 300 + 20 * len(traces),
        "showlegend": True,
        "legend": {"y": 1, "yanchor": "bottom", "x": 0, "maxheight": 20 * len(traces) + 20},
        "xaxis": {"title": {"text": "bytes, both ways"}, "rangemode": "tozero"},
        "yaxis": {"title": {"text": "microseconds"}, **LOGARITHMIC},
    }
    used = {"bandwidth": link.bandwidth} if series.unit == "ns" else link._asdict()
    data = sorted(traces, key=lambda trace: trace["y"])
    return {"title": f"Level {level}", "data": data, "layout": layout, "link": used}


def _dot(series: Series, entry: Entry, size: int, symbol: str, link: Link) -> Json:
    cost, name = entry.figure.value, escape(entry.set, quote=False)
    sending = 8 * size / link.bandwidth
    total = cost / (1000 * (1 if series.unit == "ns" else link.clock)) + sending
    colour = charts.FAMILY_COLOURS.get(series.schemes[entry.set].family, charts.OTHER_COLOUR)
    about = f"{entry.id}: {short(cost)} {series.unit}, {size:,} bytes"
    return {
        "type": "scatter",
        "mode": "markers",
        "name": f"{name}: {figure(total)} µs",
        "meta": {"name": name, "cost": cost},
        "x": [size],
        "y": [total],
        "error_y": {"array": [0], "arrayminus": [sending], "thickness": 1, "color": colour},
        "marker": {"size": 10, "color": colour, "symbol": f"{symbol}-open", "line": {"width": 2}},
        "hovertext": escape(about, quote=False),
        "hoverinfo": "text",
    }
