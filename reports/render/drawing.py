"""Draws the page's charts with Matplotlib, since Plotly needs a browser to write a file."""

import html
import io
import math
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rc_context, ticker
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.transforms import ScaledTranslation

from kemrank.reports.render import one_line
from kemrank.reports.render.charts import Json
from kemrank.reports.render.export import Drawing

WIDTH = 7.0
"""In inches: the text of a two-column paper."""
ACROSS = 3
INCHES_PER_PIXEL = 0.0072
LINE = 0.135
SLANT = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
SLANTED_LETTER = 0.04
LETTERS_PER_LINE = 130
MARKERS = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^", "cross": "P", "x": "X"}
STYLE: Any = {
    "font.size": 7,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#dde1e8",
    "hatch.color": "white",
    "legend.frameon": False,
    "text.parse_math": False,  # Users' text stays text.
    "text.usetex": False,
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.fonttype": "none",
    "svg.hashsalt": "kemrank",
}


def render(drawings: Sequence[Drawing], form: str) -> tuple[bytes, list[str]]:
    """A PDF with a page for each drawing, or one SVG of all; and what Matplotlib warned of."""
    file = io.BytesIO()
    with rc_context(STYLE), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        if form == "svg":
            _figure(drawings).savefig(file, format="svg", metadata={"Date": None})
        else:
            with PdfPages(file, metadata={"CreationDate": None}) as pages:
                for drawing in drawings:
                    pages.savefig(_figure([drawing]))
    said = (str(each.message) for each in caught if each.category is UserWarning)
    return file.getvalue(), list(dict.fromkeys(said))


def _plain(label: str) -> str:
    """From Plotly's subset of HTML."""
    return "\n".join(one_line(html.unescape(line)).strip() for line in label.split("<br>"))


def _wrapped(text: str, share: float = 1) -> str:
    return textwrap.fill(one_line(text), int(LETTERS_PER_LINE * share))


def _figure(drawings: Sequence[Drawing]) -> Figure:
    figure = Figure(layout="constrained")
    heights = [_height(drawing) for drawing in drawings]
    figure.set_size_inches(WIDTH, sum(heights))
    parts = figure.subfigures(len(drawings), squeeze=False, height_ratios=heights)
    for part, drawing in zip(parts.flat, drawings, strict=True):
        _draw(part, drawing)
    return figure


def _rows(drawing: Drawing) -> list[list[Json]]:
    panels = drawing.panels
    across = 2 if len(panels) == 4 else ACROSS
    return [panels[start : start + across] for start in range(0, len(panels), across)]


def _row_height(panels: list[Json]) -> float:
    keys = max(len(panel["data"]) if panel["layout"].get("showlegend") else 0 for panel in panels)
    pixels: int = max(panel["layout"]["height"] for panel in panels)
    slanted = [name for panel in panels for name in panel["layout"]["xaxis"].get("ticktext", [])]
    below = LINE * (1 + keys) + SLANTED_LETTER * max(map(len, slanted), default=0)
    return INCHES_PER_PIXEL * pixels + below


def _texts(drawing: Drawing) -> tuple[str, str]:
    """Above and below."""
    heading = "\n".join(_wrapped(text, 0.8) for text in (drawing.title, drawing.run))
    return heading, _wrapped(" ".join(drawing.notes))


def _height(drawing: Drawing) -> float:
    lines = sum(text.count("\n") + 1.5 for text in _texts(drawing)) + 2 * bool(drawing.legend)
    return LINE * lines + sum(map(_row_height, _rows(drawing)))


def _draw(part: Any, drawing: Drawing) -> None:
    rows, (heading, notes) = _rows(drawing), _texts(drawing)
    part.suptitle(heading, x=0.006, ha="left", fontsize=8.5)
    part.supxlabel(notes, x=0.006, ha="left", fontsize=6.5, color="#444444")
    heights = [*map(_row_height, rows), *[LINE] * bool(drawing.legend)]
    grid = part.add_gridspec(len(heights), len(rows[0]), height_ratios=heights)
    for row, panels in enumerate(rows):
        for column, panel in enumerate(panels):
            _panel(part.add_subplot(grid[row, column]), panel)
    if drawing.legend:
        keys = [Patch(color=hue, label=one_line(name)) for name, hue in drawing.legend.items()]
        strip = part.add_subplot(grid[-1, :])
        strip.set_axis_off()
        strip.legend(handles=keys, loc="center", ncols=len(keys))


def _panel(axes: Any, panel: Json) -> None:
    layout, traces = panel["layout"], panel["data"]
    {"bar": _bars, "heatmap": _heat, "scatter": _dots}[traces[0]["type"]](axes, traces)
    axes.set_title(one_line(panel["title"]), loc="left")
    for axis, set_range, wanted in (
        (axes.xaxis, axes.set_xlim, layout["xaxis"]),
        (axes.yaxis, axes.set_ylim, layout["yaxis"]),
    ):
        axis.set_label_text(wanted.get("title", {}).get("text", ""))
        if "tickvals" in wanted:
            slant = SLANT if axis is axes.xaxis else {}
            axis.set_ticks(wanted["tickvals"], list(map(_plain, wanted["ticktext"])), **slant)
            axis.set_tick_params(length=0, labelsize=6.5)
        else:
            _scale(axis, wanted)
        if "range" in wanted:
            set_range(*wanted["range"])


def _scale(axis: Any, wanted: Json) -> None:
    axis.grid(True)
    is_share = wanted.get("tickformat", "").endswith("%")
    numbers = ticker.PercentFormatter(1) if is_share else ticker.EngFormatter(sep="")
    axis.set_major_formatter(numbers)
    if wanted.get("type") == "log":
        low, high = axis.get_view_interval()
        steps = (1, 2, 5) if high > 5 * low else range(1, 10)
        axis.set_major_locator(ticker.LogLocator(subs=steps))
        axis.set_minor_locator(ticker.NullLocator())
    else:
        axis.set_major_locator(ticker.MaxNLocator(2 if is_share else 3, steps=[1, 2, 5, 10]))


def _bars(axes: Any, traces: list[Json]) -> None:
    """Several traces are stacked."""
    left = np.zeros(len(traces[0]["x"]))
    for trace in traces:
        marker, whiskers = trace["marker"], trace.get("error_x")
        lengths = np.nan_to_num(np.array(trace["x"], dtype=float))
        bars = axes.barh(
            range(len(left)),
            lengths,
            left=left,
            color=marker["color"],
            xerr=whiskers and [whiskers["arrayminus"], whiskers["array"]],
            error_kw={"elinewidth": 0.6, "capsize": 1.5, "capthick": 0.6},
        )
        for bar, shape in zip(bars, marker.get("pattern", {}).get("shape", []), strict=False):
            bar.set_hatch(shape * 4)
        left = left + lengths


def _heat(axes: Any, traces: list[Json]) -> None:
    (trace,) = traces
    cells = np.array([[math.nan if z is None else z for z in line] for line in trace["z"]])
    colours = LinearSegmentedColormap.from_list("heat", list(map(tuple, trace["colorscale"])))
    edges = (np.arange(count + 1) - 0.5 for count in reversed(cells.shape))
    limits = {"vmin": trace["zmin"], "vmax": trace["zmax"]}
    axes.pcolormesh(*edges, cells, cmap=colours, edgecolors="white", linewidth=1, **limits)
    for row, texts in enumerate(trace["text"]):
        for column, text in enumerate(texts):
            axes.text(column, row, text, ha="center", va="center", fontsize=6)
    axes.spines[:].set_visible(False)


def _dots(axes: Any, traces: list[Json]) -> None:
    axes.set_yscale("log")
    dots = [
        axes.scatter(
            trace["x"],
            trace["y"],
            marker=MARKERS[trace["marker"]["symbol"].removesuffix("-open")],
            facecolors="none",
            edgecolors=trace["marker"]["color"],
        )
        for trace in traces
    ]
    for trace in (each for each in traces if "error_y" in each):
        stem = trace["error_y"]
        foot = np.subtract(trace["y"], stem["arrayminus"])
        axes.vlines(trace["x"], foot, trace["y"], colors=stem["color"], linewidth=0.6)
    axes.margins(0.12)
    names = [_plain(trace["name"]) for trace in traces]
    below = axes.transAxes + ScaledTranslation(0, -0.36, axes.figure.dpi_scale_trans)
    place = {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "bbox_transform": below}
    axes.legend(dots, names, fontsize=6.5, **place)
