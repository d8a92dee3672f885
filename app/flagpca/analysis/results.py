"""The schema that `window.flagpca.results` and `flagpca fit --json` share. Every chapter imports this at start-up."""

from collections.abc import Sequence

from flagpca.maths.arrays import Array

MAX_RESULT_COMPONENTS = 10  # that a result has scores for, and that a map offers


def build_result(labels: Sequence[str], ratios: Array, scores: Array) -> dict[str, object]:
    return {"labels": list(labels), "explained_variance_ratio": ratios, "scores": scores}
