"""The live values in the text of the flags chapter."""

import numpy as np

from flagpca.chapters.flags.covariance import describe_extreme_pairs
from flagpca.chapters.flags.descriptions import describe_loadings
from flagpca.chapters.flags.projection import compute_projected_scores
from flagpca.chapters.flags.selection import FLAG_SET, PROJECTED, get_gallery
from flagpca.datasets.countries import PRESETS, REGION_OF_PRESET, format_country, format_flag_list
from flagpca.figures.scree import count_components_for
from flagpca.formatting import capitalize_first, format_count, format_list, format_number, format_percent
from flagpca.lesson.markup import join_html
from flagpca.lesson.state import State, derived
from flagpca.samples.gallery import Gallery

SET_NAMES = {
    PRESETS["eu"]: "the European Union",
    PRESETS["nordic"]: "the Nordic countries",
    PRESETS["world"]: "the world",
    **{PRESETS[preset]: region for preset, region in REGION_OF_PRESET.items()},
}


@derived
def render_prose(state: State) -> dict[str, str]:
    flags = get_gallery(state)
    names = [format_country(code) for code in flags.labels]
    scores, ratios = flags.compute_scores(), flags.model.explained_variance_ratio
    (left, low), (right, high) = scores.argmin(axis=0), scores.argmax(axis=0)
    texts = {
        "count": str(len(names)),
        "set-name": SET_NAMES.get(state[FLAG_SET], "your own choosing"),
        "first-pixels": _describe_first_pixels(flags),
        "most-typical": names[flags.gram.diagonal().argmin()],
        "least-typical": names[flags.gram.diagonal().argmax()],
        "extreme-pairs": describe_extreme_pairs(state),
        "rank": str(flags.model.rank),
        "top-eigenvalue": format_number(flags.model.singular_values[0] ** 2, 0),
        "trace": format_number(flags.gram.trace(), 0),
        "share-1": format_percent(ratios[0]),
        "share-2": format_percent(ratios[1:2].sum()),
        "share-both": format_percent(ratios[:2].sum()),
        "pc1-ends": f"from {names[left]} to {names[right]}",
        "pc2-ends": f"from {names[low]} to {names[high]}",
        "pc1-meaning": describe_loadings(flags.model.compute_loadings(1)[0].reshape(flags.shape)),
        "pc2-meaning": describe_loadings(flags.model.compute_loadings(2)[-1].reshape(flags.shape)),
        "not-closeness": _describe_largest_product(flags),
        "fits": _describe_fits(flags),
        "components-for-90": format_count(count_components_for(0.9, ratios), "component"),
        "landings": _describe_projections(state),
    }
    return {slot: join_html(text) for slot, text in texts.items()}


def _describe_first_pixels(flags: Gallery) -> str:
    """Return a sentence that quotes three of `flags` with different first pixels."""
    starts: dict[tuple[int, ...], str] = {}
    for flag in sorted(flags.samples, key=lambda flag: flag.label not in ("be", "bg", "hr")):
        starts.setdefault(tuple(flag.bitmap.pixels[0, 0].tolist()), format_country(flag.label))
        if len(starts) == 3:
            break
    (start, name), *others = starts.items()
    return capitalize_first(
        format_list([f"{name} starts with {start}", *(f"{name} with {start}" for start, name in others)])
    )


def _describe_largest_product(flags: Gallery) -> str:
    rows, columns = np.triu_indices(len(flags.gram), 1)
    products = flags.gram[rows, columns]
    distances, pair_index = (
        flags.gram.diagonal()[rows] + flags.gram.diagonal()[columns] - 2 * products,
        products.argmax(),
    )
    closer_count = int(np.count_nonzero(distances < distances[pair_index]))
    pair = capitalize_first(
        format_list([format_country(flags.labels[index]) for index in (rows[pair_index], columns[pair_index])])
    )
    if not closer_count:
        return f"{pair} have the largest, and happen to be the closest pair too."
    return f"{pair} have the largest, yet {format_count(closer_count, 'other pair')} of flags lie closer together."


def _describe_fits(flags: Gallery) -> str:
    if flags.model.rank <= 2:
        return "These flags lie in a plane, so two scores rebuild every one exactly. A larger set is harder."
    errors = flags.solver.compute_row_rmse(2)
    best, worst = (
        f"{format_country(flags.labels[index])} ({errors[index]:.3f})" for index in (errors.argmin(), errors.argmax())
    )
    return f"The best fit is {best}, and the worst is {worst}."


def _describe_projections(state: State) -> str:
    flags, sentences = get_gallery(state), []
    for code, scores in zip(state[PROJECTED][:4], compute_projected_scores(state), strict=False):
        name, coordinates = (
            capitalize_first(format_country(code)),
            f"({format_number(scores[0])}, {format_number(scores[1])})",
        )
        if code in state[FLAG_SET]:
            sentences.append(
                f"The {format_flag_list([code])} is in the set, so it lands on its own scores, {coordinates}."
            )
        else:
            nearest = flags.labels[np.hypot(*(flags.compute_scores() - scores).T).argmin()]
            sentences.append(f"{name} lands at {coordinates}, nearest to {format_country(nearest)}.")
    return " ".join(sentences)
