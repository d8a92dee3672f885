"""The chapter for play: any flags, any point on the map, and a flag of one's own."""

import numpy as np

from flagpca.chapters.explore import brushes, hidden
from flagpca.chapters.flags.selection import FLAGS, get_gallery
from flagpca.lesson.chapter import Chapter
from flagpca.samples.vectors import to_vector

CHAPTER = Chapter(
    builds_on=["flags"],
    variables={
        "first_pc": lambda state: min(state[FLAGS.first_component], get_gallery(state).model.rank),
        "k": lambda state: min(state[FLAGS.kept], get_gallery(state).model.rank),
        "steps": lambda state: np.array(state[FLAGS.walk], dtype=float)[: get_gallery(state).model.rank],
        "known": hidden.get_known_mask,
        "other_flags": lambda state: (
            hidden.fit_other_flags(state).mean,
            hidden.fit_other_flags(state).model.compute_loadings(hidden.COMPONENTS),
        ),
        "drawing": lambda state: to_vector(brushes.get_drawing(state).pixels),
    },
    actions={"undo": brushes.undo, "clear": brushes.clear, "picture": brushes.use_picture, "restore": brushes.restore},
)
