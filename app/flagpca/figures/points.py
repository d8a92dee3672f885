"""Samples as points: their scores, and the marker of each."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from flagpca.drawing.groups import (
    MAX_GROUPS,
    NO_GROUP,
    Legend,
    Marker,
    MarkerEntry,
    build_colour_bar,
    build_legend,
    build_marker_legend,
    get_group_marker,
    make_hollow,
)
from flagpca.drawing.marks import SHAPES, Dots
from flagpca.drawing.palette import SHADES
from flagpca.drawing.plot import Plot
from flagpca.maths.arrays import Array

# Above DENSE_POINT_COUNT, groups are drawn in interleaved passes, or the last group would cover the others.
DENSE_POINT_COUNT, PASS_BOUNDARIES = 2_000, (0, 0.8, 0.96, 1)


class Grouping(NamedTuple):
    names: list[str]
    members: Array  # each sample's index into `names`
    markers: tuple[Marker, ...] = ()  # for each name, to override the default markers


class Batch(NamedTuple):
    """Points with the same marker."""

    group: int
    colour: str
    shape: str
    is_projected: bool
    scores: Array


def make_selection_rings(centres: Array, radius: float) -> list[Dots]:
    """Return rings for the selected points of `radius` at `centres`, to be drawn under them."""
    return [Dots(centres, radius + 5, "ink"), Dots(centres, radius + 3.5, "paper")] if len(centres) else []


@dataclass(frozen=True, eq=False)
class Points:
    labels: list[str]
    scores: Array  # (n, 2), with the projected samples last
    fitted: int
    groups: Grouping | None = None  # sets the colours, and the shapes unless `shapes` is given
    shades: Array | None = None  # numbers that set the colours instead of `groups`
    shapes: Grouping | None = None
    details: list[list[str]] = field(default_factory=list)  # columns for the tooltips

    @cached_property
    def extremes(self) -> Array:
        return np.array([self.scores.min(axis=0), self.scores.max(axis=0)])

    @cached_property
    def group_scores(self) -> dict[int, Array]:
        """The scores of each group's fitted samples, or of its projected ones if it has no others."""
        if self.groups is None or len(self.groups.names) > MAX_GROUPS:
            return {}
        rows = [np.flatnonzero(self.groups.members == group) for group in range(len(self.groups.names))]
        return {
            index: self.scores[group_rows[group_rows < self.fitted] if group_rows[0] < self.fitted else group_rows]
            for index, group_rows in enumerate(rows)
            if len(group_rows)
        }

    def get_marker(self, group: int) -> Marker:
        return self.groups.markers[group] if self.groups and self.groups.markers else get_group_marker(group)

    def get_radius(self, is_narrow: bool) -> float:
        return float(min(max(15 / len(self.scores) ** 0.25, 1), 5.5) * (0.8 if is_narrow else 1))

    def make_dots(self, plot: Plot, radius: float, highlighted: int = NO_GROUP) -> list[Dots]:
        """Return the marks of all points. If a group is `highlighted`, the others are faded behind it."""
        faded, marks = [], list[Dots]()
        for start, stop in pairwise(PASS_BOUNDARIES if len(self.scores) > DENSE_POINT_COUNT else (0, 1)):
            for group, colour, shape, is_projected, scores in self._batches:
                positions = plot.to_pixels(scores[int(start * len(scores)) : int(stop * len(scores))])
                if highlighted not in (NO_GROUP, group):
                    faded.append(Dots(positions, radius * 0.8, "edge", 0.35))
                    continue
                dots = Dots(positions, radius, colour, 0.8, shape)
                marks += make_hollow(dots) if is_projected else [dots]
        return faded + marks

    def make_legend(self, width: float, highlighted: int = NO_GROUP) -> Legend:
        if self.shades is not None:
            legend = build_colour_bar(np.nanmin(self.shades), np.nanmax(self.shades))
        else:
            names = tuple(enumerate(name or "no group" for name in self.groups.names)) if self.groups else ()
            markers = (
                self.get_marker(index) if self.shapes is None else (self.get_marker(index)[0], "circle")
                for index, _ in names
            )
            legend = build_legend(names, width, highlighted, tuple(markers))
        shapes = zip(self.shapes.names if self.shapes else (), SHAPES, strict=False)
        entries = [MarkerEntry(name or "no group", shape) for name, shape in shapes]
        entries += [MarkerEntry("projected", "circle", is_hollow=True)] if self.fitted < len(self.scores) else []
        marks, bottom = build_marker_legend(entries, width, legend.height - 7)
        return legend._replace(marks=[*legend.marks, *marks], height=bottom + 7)

    @cached_property
    def _batches(self) -> list[Batch]:
        count = len(self.scores)
        colours = self.groups.members if self.groups and self.group_scores else np.zeros(count, int)
        if self.shades is not None:
            fractions = (self.shades - np.nanmin(self.shades)) / (np.nanmax(self.shades) - np.nanmin(self.shades) or 1)
            colours = np.nan_to_num(np.minimum(fractions * len(SHADES), len(SHADES) - 1), nan=len(SHADES)).astype(int)
        shapes = self.shapes.members if self.shapes else np.zeros(count, int)
        # One integer encodes whether a point is projected, its colour and its shape.
        style_codes = ((np.arange(count) >= self.fitted) * MAX_GROUPS + colours) * len(SHAPES) + shapes
        batches = []
        for style_code in np.flatnonzero(np.bincount(style_codes)).tolist():
            is_projected, group = divmod(style_code // len(SHAPES), MAX_GROUPS)
            colour, shape = self.get_marker(group) if self.shades is None else ((*SHADES, "edge")[group], "circle")
            shape = SHAPES[style_code % len(SHAPES)] if self.shapes else shape
            scores = np.asfortranarray(self.scores[style_codes == style_code])
            batches.append(Batch(group, colour, shape, bool(is_projected), scores))
        return batches
