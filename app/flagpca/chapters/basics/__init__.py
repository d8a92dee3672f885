"""PCA in two dimensions, for a reader who knows only vectors."""

import numpy as np

from flagpca.chapters.basics.line import get_direction
from flagpca.chapters.basics.pairs import MOVED, get_pairs
from flagpca.chapters.flags.selection import get_gallery
from flagpca.datasets.countries import format_country
from flagpca.formatting import format_number, format_percent
from flagpca.lesson.chapter import Chapter
from flagpca.lesson.markup import join_html
from flagpca.lesson.state import State


def _render_prose(state: State) -> dict[str, str]:
    points = get_pairs(state)
    covariance, reddest = np.cov(points.T), int(points[:, 0].argmax())
    texts = {
        "reddest": f"{format_country(get_gallery(state).labels[reddest])}, at {_format_pair(points[reddest])}",
        "pair-mean": _format_pair(points.mean(axis=0)),
        "red-variance": format_number(covariance[0, 0], 0),
        "blue-variance": format_number(covariance[1, 1], 0),
        "pair-covariance": format_number(covariance[0, 1], 0),
        "line-share": format_percent(np.linalg.eigvalsh(covariance)[1] / (covariance.trace() or 1)),
    }
    return {slot: join_html(text) for slot, text in texts.items()}


def _format_pair(point: object) -> str:
    return f"({', '.join(format_number(value, 0) for value in np.asarray(point))})"


CHAPTER = Chapter(
    builds_on=["flags"],
    prose=_render_prose,
    variables={"pairs": get_pairs, "direction": get_direction},
    actions={"put-back": lambda state, _: state.reset(MOVED)},
)
