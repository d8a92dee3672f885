"""The regions of a figure that capture touch drags. Elsewhere, a vertical drag scrolls the page."""

from collections.abc import Iterable

from flagpca.drawing.marks import Box
from flagpca.drawing.scene import Scene


def add_drag_regions(scene: Scene, figure: str, boxes: Iterable[Box]) -> None:
    """Write `boxes` to a slot of `figure`. The page needs them before a touch starts, as it cannot wait for Python."""
    scene.slots[f"{figure}-grips"] = " ".join("{:.0f},{:.0f},{:.0f},{:.0f}".format(*box) for box in boxes)
