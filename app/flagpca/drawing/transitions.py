"""Interpolates between two scenes while pictures move to their new positions."""

from dataclasses import replace

import numpy as np

from flagpca.drawing.boxes import get_centres
from flagpca.drawing.marks import Pictures
from flagpca.drawing.scene import Scene


def interpolate_scene(start: Pictures, scene: Scene, progress: float) -> Scene:
    """Return `scene` with its moving pictures at `progress` (0 to 1) from `start`. New pictures grow from a point."""
    end = scene.moving_pictures
    if end is None or progress >= 1:
        return scene
    start_boxes = np.hstack([get_centres(end.boxes), np.ones((len(end.boxes), 2))])
    start_indices = {bitmap: index for index, bitmap in enumerate(start.bitmaps)}
    indices = np.array([start_indices.get(bitmap, -1) for bitmap in end.bitmaps], dtype=int)
    start_boxes[indices >= 0] = start.boxes[indices[indices >= 0]]
    eased = 1 - (1 - progress) ** 3
    moving = replace(end, boxes=start_boxes + (end.boxes - start_boxes) * eased)
    hidden = set(map(id, scene.deferred_marks))
    marks = [moving if mark is end else mark for mark in scene.marks if id(mark) not in hidden]
    return replace(scene, marks=marks, moving_pictures=moving)
