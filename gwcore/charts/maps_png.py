"""District maps as pictures for slides and the briefing. No pyplot, so any thread may draw."""

import io
import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.text import Text

from gwcore.charts.maps_layer import BASIS_WORDS, Layer, Look, Outlines, ranked
from gwcore.charts.style import NO_DATA, SCENARIO

WIDTH, SLIDE_HEIGHT, DPI = 12.8, 7.2, 150
MARGIN, FOOT = 0.5, 1.15
MOST_RANKED = 15
MOST_LABELLED = 45
_TEXTURES = {"measured": "", "modelled": "...", "inferred": "////"}
_BORDER, _DARK_TEXT = "#3a444f", "#16202a"
_MARKS = {False: (0, 0, 0, 0.3), True: (1, 1, 1, 0.55)}
"""The colour of a texture on light fills and on dark ones."""


def map_png(outlines: Outlines, layer: Layer, date: pd.Timestamp, look: Look) -> bytes:
    """One round as a 16:9 slide: the map, its finding and the worst districts."""
    sheet = _Sheet(SLIDE_HEIGHT, look)
    when = ", ".join(filter(None, (layer.when(date), layer.season(date).lower())))
    top = sheet.title(f"{layer.title}: {when}", layer.finding(date))
    rows, height = layer.on(date, outlines.names), SLIDE_HEIGHT - top - FOOT - 0.1
    axes = sheet.axes(MARGIN, top, 7.2, height)
    _draw(axes, outlines, [_path(shape) for shape in outlines.shapes], rows, 0.6)
    if len(rows) <= MOST_LABELLED:
        _label(axes, outlines, layer, rows)
    _ranking(sheet.axes(9.7, top + 0.35, 2, height - 0.45), layer, rows, look)
    return sheet.finish(layer)


def panels_png(
    outlines: Outlines, layer: Layer, years: Sequence[int], seasons: Sequence[str], look: Look
) -> bytes:
    """A small map for each year and season on one scale: years down, or across if there is one season."""
    down, across = (seasons, years) if len(seasons) == 1 else (years, seasons)
    west, south, east, north = outlines.bounds
    left = MARGIN + 0.4
    width = (WIDTH - left - MARGIN) / len(across)
    height = min(
        width * (north - south) / (east - west) * _stretch(outlines),
        max((7.2 if look.bare else 4.6) / len(down), 1.5),
    )
    sheet = _Sheet((0 if look.bare else 1.0) + 0.45 + len(down) * height + FOOT, look)
    top = sheet.title(layer.title + (f", {layer.caveat}" if layer.rain_factor != 1 else "")) + 0.35
    paths = [_path(shape) for shape in outlines.shapes]
    for column, heading in enumerate(across):
        sheet.text(
            left + (column + 0.5) * width, top - 0.3, str(heading), size=12, ha="center", weight="bold"
        )
    for row, heading in enumerate(down):
        turn = 90 if isinstance(heading, str) else 0
        sheet.text(
            MARGIN - 0.15,
            top + (row + 0.5) * height,
            str(heading),
            size=12,
            va="center",
            weight="bold",
            rotation=turn,
        )
        for column, other in enumerate(across):
            year, season = (other, heading) if len(seasons) == 1 else (heading, other)
            rows = layer.on(layer.rounds.get((int(year), str(season))), outlines.names)
            _draw(
                sheet.axes(left + column * width, top + row * height, width, height),
                outlines,
                paths,
                rows,
                0.35,
            )
    return sheet.finish(layer)


class _Sheet:
    """A figure laid out in inches from its top left."""

    def __init__(self, height: float, look: Look) -> None:
        self.height, self.look = height, look
        self.figure = Figure((WIDTH, height), DPI, facecolor="#10161d" if look.dark else "white")

    def text(self, x: float, y: float, words: str, **style: object) -> Text:
        style = {"color": self.look.ink, "va": "top", "parse_math": False} | style
        return self.figure.text(x / WIDTH, 1 - y / self.height, words, style)

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        axes = self.figure.add_axes(
            (x / WIDTH, 1 - (y + height) / self.height, width / WIDTH, height / self.height)
        )
        axes.set_axis_off()
        return axes

    def title(self, title: str, finding: str = "") -> float:
        """Returns how far down the rest may start."""
        if self.look.bare:
            return 0.1
        self.text(MARGIN, 0.38, title, size=min(19, 1320 / len(title)), weight="bold")
        lines = textwrap.wrap(finding, 142)
        self.text(MARGIN, 0.85, "\n".join(lines), size=11.5, color=self.look.faint)
        return 1.0 + 0.24 * len(lines)

    def finish(self, layer: Layer) -> bytes:
        """Add the legend and the credit, and give the PNG."""
        look, top = self.look, self.height - FOOT
        ramp = self.axes(MARGIN + 1.1, top + 0.3, 3.2, 0.14)
        ramp.imshow(
            [[to_rgb(colour) for colour in layer.colours(np.linspace(*layer.span, 200))]], aspect="auto"
        )
        for place, tick in zip(np.linspace(0, 3.2, len(layer.ticks)), layer.ticks.values(), strict=True):
            self.text(MARGIN + 1.1 + place, top + 0.49, tick, size=9, ha="center")
        self.text(MARGIN + 2.7, top + 0.08, f"{layer.title} ({layer.unit})", size=9.5, ha="center")
        for x, end, side in zip((1.0, 4.4), layer.ends, ("right", "left"), strict=True):
            self.text(MARGIN + x, top + 0.3, end, size=9.5, ha=side, color=look.faint)
        edge = {"edgecolor": _BORDER, "linewidth": 0.5, "hatch_linewidth": 0.5}
        key = [
            Patch(facecolor=layer.stops[2], hatch=_TEXTURES[basis], label=words, **edge)
            for basis, words in BASIS_WORDS.items()
        ]
        key.append(Patch(facecolor=NO_DATA, label="No data", **edge))
        corner = (1 - MARGIN / WIDTH, 1 - (top + 0.37) / self.height)
        spacing = {
            "handlelength": 1.4,
            "handleheight": 1.4,
            "columnspacing": 1.2,
            "handletextpad": 0.5,
            "borderaxespad": 0,
        }
        self.figure.legend(
            handles=key,
            loc="center right",
            bbox_to_anchor=corner,
            ncols=4,
            frameon=False,
            fontsize=9.5,
            labelcolor=look.ink,
            **spacing,
        )
        stars = "" if layer.measure.dated else "* marks a clear trend."
        credit = " ".join(filter(None, (f"Made with gwcore, {layer.caveat}.", stars, look.credit)))
        self.text(
            MARGIN, top + 0.82, textwrap.shorten(credit, 165, placeholder="…"), size=8.5, color=look.faint
        )
        if look.synthetic:
            self.text(
                WIDTH - MARGIN,
                top + 0.8,
                "Synthetic data",
                size=11,
                weight="bold",
                ha="right",
                color=SCENARIO,
            )
        png = io.BytesIO()
        self.figure.savefig(png, format="png", pil_kwargs={"compress_level": 3})
        return png.getvalue()


def _path(shape: shapely.Geometry) -> Path:
    rings = shapely.get_rings(shapely.get_parts(shape))
    return Path.make_compound_path(*(Path(shapely.get_coordinates(ring), closed=True) for ring in rings))


def _stretch(outlines: Outlines) -> float:
    """How much longer a degree of latitude is than one of longitude, in the middle of the region."""
    return 1 / np.cos(np.radians((outlines.bounds[1] + outlines.bounds[3]) / 2))


def _is_dark(colour: str) -> bool:
    return bool(np.dot(to_rgb(colour), (0.299, 0.587, 0.114)) < 0.49)


def _draw(axes: Axes, outlines: Outlines, paths: list[Path], rows: pd.DataFrame, border: float) -> None:
    colours = rows["colour"].tolist()
    axes.add_collection(PathCollection(paths, facecolors=colours, edgecolors="none"), autolim=False)
    dark = np.array([_is_dark(colour) for colour in colours])
    for basis, texture in _TEXTURES.items():
        for on_dark, mark in _MARKS.items():
            chosen = np.flatnonzero((rows["basis"] == basis) & (dark == on_dark))
            if texture and len(chosen):  # as one path, since a texture is rendered anew for each
                joined = Path.make_compound_path(*(paths[at] for at in chosen))
                style = {"facecolors": "none", "edgecolors": [mark], "linewidths": 0, "hatch_linewidth": 0.6}
                axes.add_collection(PathCollection([joined], hatch=texture, **style), autolim=False)
    thin = border * (1 if len(paths) <= MOST_LABELLED else 0.4)
    axes.add_collection(
        PathCollection(paths, facecolors="none", edgecolors=_BORDER, linewidths=thin), autolim=False
    )
    west, south, east, north = outlines.bounds
    room = 0.03 * (north - south)
    axes.set(xlim=(west - room, east + room), ylim=(south - room, north + room), aspect=_stretch(outlines))


def _label(axes: Axes, outlines: Outlines, layer: Layer, rows: pd.DataFrame) -> None:
    """Names and values, the worst first, nudged up or down to miss each other or else left out."""
    axes.apply_aspect()
    taken = []
    for at in ranked(layer, rows):
        colour, (x, y) = rows["colour"].iloc[at], outlines.centres[at]
        name = textwrap.fill(outlines.names[at], 12, break_long_words=False)
        text = axes.text(
            x,
            y,
            f"{name}\n{rows['text'].iloc[at]}",
            {"size": 8, "ha": "center", "va": "center", "parse_math": False},
            color="white" if _is_dark(colour) else _DARK_TEXT,
            path_effects=[withStroke(linewidth=2.5, foreground=colour)],
        )
        _, south, _, north = outlines.shapes[at].bounds
        for nudge in (0, -0.1, 0.1, -0.2, 0.2):
            text.set_y(y + nudge * (north - south))
            if not (room := text.get_window_extent()).count_overlaps(taken):
                taken.append(room)
                break
        else:
            text.remove()


def _ranking(axes: Axes, layer: Layer, rows: pd.DataFrame, look: Look) -> None:
    worst = rows.iloc[ranked(layer, rows)].dropna(subset="value").head(MOST_RANKED)
    places = np.arange(len(worst))
    bars = axes.barh(
        places, worst["value"], 0.62, color=worst["colour"].tolist(), edgecolor=_BORDER, linewidth=0.3
    )
    axes.hlines(places, worst["lower"], worst["upper"], color=look.faint, linewidth=0.8)
    axes.vlines(0, -0.6, len(worst) - 0.4, color=look.faint, linewidth=0.5)
    axes.set_ylim(max(len(worst), MOST_RANKED - 3) - 0.4, -0.6)
    style = {
        "size": 10,
        "va": "center",
        "ha": "right",
        "color": look.ink,
        "parse_math": False,
        "transform": axes.get_yaxis_transform(),
    }
    for place, bar, row in zip(places, bars, worst.itertuples(), strict=True):
        bar.set(hatch=_TEXTURES[row.basis], hatch_linewidth=0.4)
        axes.text(-0.04, place, row.Index if len(row.Index) <= 22 else row.Index[:21] + "…", style)
        axes.text(1.3, place, row.text, style)
    count = f"The worst {len(worst)} of {len(rows)}" if len(worst) < len(rows) else "Worst first"
    axes.text(
        1.3,
        -1.3,
        count + (", with 90% bands" if worst["lower"].notna().any() else ""),
        style | {"color": look.faint},
    )
