"""The geometry lesson: PCA as a rotation, in three dimensions."""

import numpy as np

from flagpca.analysis.results import build_result
from flagpca.chapters.geometry.covariance_input import get_input_texts, reset_data, set_covariance
from flagpca.chapters.geometry.directions import BEARING, TILT
from flagpca.chapters.geometry.original import format_condition_number
from flagpca.chapters.geometry.pitfalls import build_case
from flagpca.chapters.geometry.sample import COVARIANCE, FLIPS, build_covariance, get_cloud
from flagpca.chapters.geometry.space import make_unit_vector
from flagpca.chapters.geometry.truncation import COLUMNS, RANK
from flagpca.formatting import format_list, format_percent, format_significant
from flagpca.lesson.chapter import Chapter
from flagpca.lesson.markup import join_html
from flagpca.lesson.state import State


def _render_prose(state: State) -> dict[str, str]:
    data = get_cloud(state)
    shares = data.variances / data.variances.sum()
    reflects = np.linalg.det(data.axes) < 0
    texts = {
        "cloud-count": f"{len(data.points):,}",
        "cloud-correlation": _describe_correlation(state),
        "cloud-rank": str(data.model.rank),
        "cloud-condition": format_condition_number(data),
        "cloud-singular-values": format_list([format_significant(value) for value in data.singular_values]),
        "cloud-handedness": "−1, so there is a reflection" if reflects else "+1, so a rotation is enough",
        "cloud-best-feature": format_percent(data.feature_variances.max() / data.variances.sum()),
        "cloud-share-1": format_percent(shares[0]),
        "cloud-share-both": format_percent(shares[:2].sum()),
    }
    return {slot: join_html(text) for slot, text in texts.items()}


def _describe_correlation(state: State) -> str:
    pairs = np.count_nonzero(np.triu(build_covariance(state[COVARIANCE])[0], 1))
    if pairs == 1:
        return "in which two of the three features are correlated"
    return f"whose three features are {'correlated' if pairs else 'independent'}"


async def _check(state: State) -> None:
    get_cloud(state)


def _build_result(state: State) -> dict[str, object]:
    model = get_cloud(state).model
    return build_result(list(map(str, range(len(model.scores)))), model.explained_variance_ratio, model.scores)


CHAPTER = Chapter(
    prose=_render_prose,
    controls=get_input_texts,
    actions={"covariance": set_covariance, "reset-data": reset_data},
    variables={
        "cloud": lambda state: get_cloud(state).points,
        "axis": lambda state: make_unit_vector(state[BEARING], state[TILT]),
        "flips": lambda state: np.array([-1 if state[flip] else 1 for flip in FLIPS]),
        "awkward": lambda state: build_case(state).points,
        "r": lambda state: state[RANK],
        "columns": lambda state: state[COLUMNS],
    },
    results={"cloud": _build_result},
    prepare=_check,
)
