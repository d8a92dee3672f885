"""What the genes chapter says of the real genomes is true of them."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from flagpca.chapters.genes.people import get_people
from flagpca.datasets.thousand_genomes import GenomeStore
from tests.drawing.test_readable import SCENE_WIDTHS, assert_readable


def get_table_values(lesson, figure):
    return np.array([row[1:] for row in lesson.get_scene(figure).numbers().rows], dtype=float)


def test_europe_matches_scikit_learn_and_runs_from_north_to_south(lesson):
    lesson.set_texts("genes", region="europe")
    assert len(lesson.state.store(GenomeStore).archive) <= 3_000_000
    variables = lesson.run(lesson.session.compute_variables("genotypes on_map origins")).value
    copies, origins = variables["genotypes"][variables["on_map"]], np.array(variables["origins"])[variables["on_map"]]
    p = copies.mean(axis=0) / 2
    used = np.minimum(p, 1 - p) >= 0.01
    pca = PCA(10, svd_solver="full")
    expected = pca.fit_transform((copies[:, used] - 2 * p[used]) / np.sqrt(2 * p * (1 - p))[used])
    result = lesson.get_result("genes")
    assert_allclose(result["explained_variance_ratio"], pca.explained_variance_ratio_, rtol=1e-5)
    assert_allclose(abs(result["scores"]), abs(expected), atol=0.01)
    assert_allclose(get_table_values(lesson, "gene-map"), result["scores"][:, :2], atol=0.02)
    steps = np.diff(
        [expected[origins == origin, 0].mean() for origin in ("Finland", "Britain", "Spain", "Tuscany, Italy")]
    )
    assert len(copies) == 503
    assert abs(np.sign(steps).sum()) == 3


def test_the_prose(lesson):
    values = {name: float(text.rstrip("%").replace(",", "")) for name, text in lesson.get_prose("genes").items()}
    assert (values["gene-people"], values["gene-populations"]) == (2504, 26)
    assert values["gene-share-both"] == pytest.approx(5.9 + 3.5, abs=0.2)
    assert values["gene-shrinkage"] < 95
    cohort = get_people(lesson.state)
    copies = cohort.calls.unpack_copies(cohort.calls.packed).T.astype(float)
    within = (
        sum(
            np.sum(is_member := cohort.populations == population) * copies[is_member].var(axis=0)
            for population in range(26)
        )
        / 2504
    )
    assert values["gene-share-within"] == pytest.approx(
        100 * np.mean(within[within > 0] / copies.var(axis=0)[within > 0]), abs=0.06
    )


def test_structure_emerges_and_the_axes_follow_the_sample(lesson):
    def get_explained_percentage(stop):
        lesson.set_texts("genes", gene_markers=stop)
        return float(re.search(r"account for ([\d.]+)%", lesson.get_scene("gene-markers").description)[1])

    assert get_explained_percentage(1) < 60 < 95 < get_explained_percentage(17)
    lesson.set_texts("genes", gene_sampling="2,60,60,200,60")
    rows = lesson.run(lesson.session.compute_variables("sampled_people")).value["sampled_people"]
    first, regions = get_table_values(lesson, "gene-sampling")[:, 0], get_people(lesson.state).regions[rows]
    assert {regions[first.argmin()], regions[first.argmax()]} == {1, 3}  # Europe and East Asia, where it was Africa


def test_the_mean_drags_to_the_centre_and_least_squares_does_not(lesson):
    lesson.set_texts("genes", gene_person="YRI", gene_hidden=90)
    complete, filled, fitted = get_table_values(lesson, "gene-ancient")
    assert_allclose(filled[:2], 0.1 * complete[:2], atol=0.3)
    assert np.hypot(*(fitted - complete)[:2]) < fitted[2] < 0.2 * np.hypot(*complete[:2])
    lesson.set_texts("explore", flag_hidden=0)
    assert_allclose(np.ptp(get_table_values(lesson, "hidden-flag"), axis=0), 0, atol=1e-9)


@pytest.mark.parametrize("figure", ["gene-map", "gene-markers", "gene-sampling", "gene-ancient", "hidden-flag"])
def test_the_figures_can_be_read(lesson, figure):
    for width in SCENE_WIDTHS:
        assert_readable(lesson.get_scene(figure, width))
