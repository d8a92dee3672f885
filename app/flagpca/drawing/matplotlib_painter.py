"""Paints a scene with matplotlib, as a PNG, an SVG or a vector PDF for slides."""

import warnings
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import patheffects, rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.text import Text as Label

from flagpca.drawing.marks import DASH, Clip, Dots, Layer, Lines, Mark, Pictures, Text
from flagpca.drawing.palette import ON_WHITE
from flagpca.drawing.scene import SLIDE_WIDTH, Scene

INCHES, DOTS_PER_INCH = 10, 200
POINTS = 72 * INCHES / SLIDE_WIDTH  # per scene unit
# Text stays text, so that it can be searched and edited, and a $ in a label is only a $.
STYLE: Any = {"pdf.fonttype": 42, "svg.fonttype": "none", "text.parse_math": False, "image.composite_image": False}


def paint_slide(scene: Scene, file_format: str) -> bytes:
    """Return `scene` as a file in `file_format`: png, svg or pdf."""
    file = BytesIO()
    with rc_context(STYLE), warnings.catch_warnings(action="ignore"):  # about missing glyphs
        margin = 8
        width, height = scene.width + 2 * margin, scene.height + 2 * margin
        figure = Figure(figsize=(width * POINTS / 72, height * POINTS / 72))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(-margin, width - margin), ylim=(height - margin, -margin))
        axes.set_axis_off()
        axes.set_autoscale_on(False)
        clip = None
        for order, mark in enumerate(scene.marks):
            if isinstance(mark, Clip):
                clip = mark.box and Rectangle(mark.box[:2], *mark.box[2:], transform=axes.transData)
            for step, artist in enumerate(_make_artists(mark, axes)):
                artist.set(zorder=order + step / 1e5, clip_on=True)
                axes.add_artist(artist).set_clip_path(clip or axes.patch)
        figure.savefig(file, format=file_format, dpi=DOTS_PER_INCH, facecolor=ON_WHITE["paper"])
    return file.getvalue()


def _make_artists(mark: Mark, axes: Axes) -> list[Artist]:
    match mark:
        case Lines() if len(mark.points):
            return [_make_path_patch(mark)]
        case Dots():
            corners = mark.get_vertices() * (1, -1) if mark.shape != "circle" else np.array([mark.radius])
            marker = Path([*corners, corners[0]], closed=True) if mark.shape != "circle" else "o"
            dots = Line2D(*mark.centres.T, linestyle="", marker=marker, markersize=2 * np.abs(corners).max() * POINTS)
            dots.set(color=ON_WHITE[mark.colour], alpha=mark.opacity, markeredgewidth=0)
            return [dots]
        case Text():
            halo = [patheffects.Stroke(linewidth=3 * POINTS, foreground=ON_WHITE["paper"])]
            return [_make_label(mark, halo), _make_label(mark, [])] if mark.halo else [_make_label(mark, [])]
        case Pictures():
            return _make_images(mark, axes) + (_make_artists(mark.make_frames(), axes) if mark.framed else [])
        case Layer():
            return [artist for child in mark.marks for artist in _make_artists(child, axes)]
    return []


def _make_path_patch(mark: Lines) -> PathPatch:
    closed = mark.closed or mark.fill is not None
    points = np.concatenate([mark.points, mark.points[:, :1]], axis=1) if closed else mark.points
    codes = [Path.MOVETO, *[Path.LINETO] * (mark.points.shape[1] - 1), *([Path.CLOSEPOLY] if closed else [])]
    return PathPatch(
        Path(points.reshape(-1, 2), np.tile(codes, len(points))),
        facecolor=ON_WHITE.get(mark.fill or "", "none"),
        edgecolor=ON_WHITE.get(mark.stroke or "", "none"),
        linewidth=mark.width * POINTS,
        linestyle=(0, DASH) if mark.dashed else "-",
        alpha=mark.opacity,
        joinstyle="round",
    )


def _make_label(mark: Text, effects: list[patheffects.Stroke]) -> Label:
    x, y = (mark.x + mark.baseline_offset, mark.y) if mark.vertical else (mark.x, mark.y + mark.baseline_offset)
    label = Label(x, y, "".join(filter(str.isprintable, mark.text)), color=ON_WHITE[mark.colour], path_effects=effects)
    label.set(size=mark.size * POINTS, weight="bold" if mark.bold else "normal", ha=mark.anchor, va="baseline")
    label.set(rotation=90 if mark.vertical else 0, rotation_mode="anchor")
    return label


def _make_images(mark: Pictures, axes: Axes) -> list[Artist]:
    images: list[Artist] = []
    for bitmap, (x, y, width, height) in zip(mark.bitmaps, mark.boxes.tolist(), strict=True):
        # PDF viewers blur what they enlarge, so large pixels are drawn as many small ones.
        repeats = max(int(2 * width / bitmap.pixels.shape[1]), 1)
        image = AxesImage(axes, extent=(x, x + width, y + height, y), interpolation="none", origin="upper")
        image.set(data=bitmap.pixels.repeat(repeats, axis=0).repeat(repeats, axis=1), transform=axes.transData)
        image.set_alpha(mark.opacity if mark.opacity < 1 else None)
        images.append(image)
    return images
