"""A profile's flame chart."""

from collections import Counter
from collections.abc import Mapping
from html import escape

from kemrank.reports.render.charts import Chart
from kemrank.reports.tables.styles import count

LEVEL_HEIGHT = 34
WARM = [[0, "#fbeeb4"], [1, "#ee7f5a"]]


def charts(chains: Mapping[tuple[str, ...], float], unit: str) -> list[Chart]:
    """`chains` gives the time spent in the last function of each chain of callers."""
    totals: Counter[tuple[str, ...]] = Counter()
    for chain, spent in chains.items():
        totals.update({chain[: depth + 1]: spent for depth in range(len(chain))})
    if not (totals := +totals):
        return []
    ids = {chain: f"n{number}" for number, chain in enumerate(totals)}
    trace = {
        "type": "icicle",
        "ids": list(ids.values()),
        "parents": [ids.get(chain[:-1], "") for chain in totals],
        "labels": [escape(chain[-1], quote=False) for chain in totals],
        "values": list(totals.values()),
        "hovertext": [f"{count(total)} {unit}" for total in totals.values()],
        "hoverinfo": "label+text+percent root",
        "branchvalues": "total",
        "sort": False,
        "tiling": {"orientation": "v", "flip": "y"},
        "marker": {"colors": [chains.get(chain, 0) for chain in totals], "colorscale": WARM},
    }
    layout = {"height": 40 + LEVEL_HEIGHT * max(map(len, totals))}
    caption = (
        "Each function stands on its caller, as wide as its time. The redder it is, the more of "
        "that time is its own. Click one to zoom in."
    )
    panel = {"title": "", "data": [trace], "layout": layout}
    return [Chart("Flame chart", caption, {"calls": [panel]}, {})]
