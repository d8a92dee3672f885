"""Markers for groups, and legends in which a group can be highlighted."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from flagpca.drawing.marks import SHAPES, Box, Dots, Layer, Mark, Text, make_rectangles
from flagpca.drawing.palette import SERIES, SHADES
from flagpca.drawing.scene import Tooltip
from flagpca.drawing.text_metrics import measure_text, truncate_middle
from flagpca.formatting import format_significant
from flagpca.maths.arrays import Array

MAX_GROUPS = 60
NO_GROUP = -1
ROW_HEIGHT, MARKER_WIDTH = 18, 26


Marker = tuple[str, str]  # a colour and a shape


def get_group_marker(group: int) -> Marker:
    """Return the colour and shape of `group`. The two cycle with coprime periods, so each pair is unique."""
    return SERIES[group % len(SERIES)], SHAPES[group % len(SHAPES)]


def make_group_dots(centres: Array, group: int, radius: float, opacity: float = 1) -> Dots:
    colour, shape = get_group_marker(group)
    return Dots(centres, radius, colour, opacity, shape)


class Legend(NamedTuple):
    marks: list[Mark]
    height: float
    entries: dict[int, Tooltip]
    note: str = ""

    def find_group(self, x: float, y: float) -> int | None:
        """Return the group whose entry contains (x, y), if any."""
        return next((group for group, entry in self.entries.items() if entry.box.contains(x, y)), None)

    def find_tooltip(self, x: float, y: float) -> Tooltip | None:
        group = self.find_group(x, y)
        return None if group is None else self.entries[group]


@lru_cache(maxsize=4)
def build_legend(
    groups: tuple[tuple[int, str], ...], width: float, highlighted: int = NO_GROUP, markers: tuple[Marker, ...] = ()
) -> Legend:
    """Lay out a legend of `groups`, which are (index, name) pairs, within `width`.

    Entries flow in rows while each group has a unique colour. With more groups they align in columns.
    """
    if len(groups) > MAX_GROUPS:
        note = f"{len(groups):,} groups are too many to colour (at most {MAX_GROUPS})."
        return Legend([Text(width / 2, 9, note)], 25, {}, note)
    if not groups:
        return Legend([], 8, {})
    uses_columns = len(groups) > len(SERIES)
    font_size, left = (11, 2) if uses_columns else (12, 42)
    names = [
        truncate_middle(name, min(150, (width - left) / 3 - MARKER_WIDTH) if uses_columns else 150, font_size)
        for _, name in groups
    ]
    widths = [MARKER_WIDTH + measure_text(name, font_size) for name in names]
    dots: list[Mark] = []
    texts, entries = [], {}
    x, y = float(left), 1.0
    for (group, full_name), name, name_width in zip(groups, names, widths, strict=True):
        entry_width = max(widths) if uses_columns else name_width
        if x + entry_width > width + 1:
            x, y = left, y + ROW_HEIGHT
        entries[group] = Tooltip(full_name, Box(x, y, entry_width - 3, ROW_HEIGHT))
        colour, shape = markers[group] if markers else get_group_marker(group)
        dots.append(Dots(np.array([[x + 9, y + ROW_HEIGHT / 2]]), 4.5, colour, shape=shape))
        texts.append(Text(x + 19, y + ROW_HEIGHT / 2, name, "left", "ink", font_size))
        x += entry_width
    marks = [*dots, *texts]
    if highlighted in entries:
        marks.append(make_rectangles([entries[highlighted].box], "accent", 1.5))
    if not uses_columns:
        return Legend(marks, y + ROW_HEIGHT + 7, entries)
    hint = "Press it again to see every group." if highlighted in entries else "Press a name to single out its group."
    return Legend(
        [Layer([*marks, Text(left + 4, y + ROW_HEIGHT + 10, hint, "left", size=font_size)])],
        y + 2 * ROW_HEIGHT + 9,
        entries,
    )


def make_hollow(dots: Dots) -> list[Dots]:
    """Return the marks that draw `dots` as outlines."""
    return [
        replace(dots, radius=dots.radius + 0.8, opacity=1),
        Dots(dots.centres, max(dots.radius - 1.3, 0.6), "paper", 1, dots.shape),
    ]


class MarkerEntry(NamedTuple):
    text: str
    shape: str
    colour: str = "muted"
    is_hollow: bool = False


def build_marker_legend(entries: list[MarkerEntry], width: float, top: float) -> tuple[list[Mark], float]:
    """Return the marks of a legend of `entries` that starts at `top`, and its bottom coordinate."""
    marks: list[Mark] = []
    x, y = 42.0, top
    for text, shape, colour, is_hollow in entries:
        name = truncate_middle(text, 150)
        if x + MARKER_WIDTH + measure_text(name) > width + 1:
            x, y = 42, y + ROW_HEIGHT
        dot = Dots(np.array([[x + 9, y + ROW_HEIGHT / 2]]), 4.5, colour, shape=shape)
        marks += [*(make_hollow(dot) if is_hollow else [dot]), Text(x + 19, y + ROW_HEIGHT / 2, name, "left", "ink")]
        x += MARKER_WIDTH + measure_text(name)
    return marks, y + ROW_HEIGHT if entries else top


def build_colour_bar(low: float, high: float) -> Legend:
    """Return a legend for the colour scale from `low` to `high`."""
    step, texts = 14, (format_significant(low, 3), format_significant(high, 3))
    left = 52 + measure_text(texts[0])
    marks: list[Mark] = [
        make_rectangles([Box(left + step * index, 5, step, 10)], fill=shade) for index, shade in enumerate(SHADES)
    ]
    ends = (
        Text(left - 5, 10, texts[0], "right", "ink"),
        Text(left + step * len(SHADES) + 5, 10, texts[1], "left", "ink"),
    )
    return Legend([*marks, *ends], ROW_HEIGHT + 8, {})
