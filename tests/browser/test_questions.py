"""Every question of the lesson is answered wrongly and rightly. The right numbers come from numpy and scikit-learn."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from flagpca.chapters.catalogue import get_markdown_path
from flagpca.datasets.countries import PRESETS
from flagpca.datasets.simulation import simulate
from tests.support import oracle
from tests.support.questions import enter_response, expect_verdict, locate_question, submit_response

CROSSES = ("ax", "dk", "fo", "fi", "is", "no", "se")
GET_POSITION_AND_URL = "element => [Math.round(element.getBoundingClientRect().top), location.href]"


@pytest.fixture
def rows(cdn_flags):
    return lambda codes: np.array([oracle.vectorize_image(cdn_flags[code]) for code in codes])


def create_slider_action(figure, **values):
    def move(reader):
        for label, value in values.items():
            reader.locate_figure(figure).get_by_role("slider", name=label).fill(str(round(value)))

    return move


def create_click_action(figure, name):
    return lambda reader: reader.locate_figure(figure).get_by_role("button", name=name).click()


def create_cases(rows):
    """For each question: wrong responses and then a right one, each with some words of the reply that it earns."""
    flags = rows(PRESETS["eu"])
    red, green, blue = flags.reshape(len(flags), -1, 3).mean(axis=1).T
    x, y = oracle.fit_reference_pca(np.column_stack([red - (green + blue) / 2, blue - (red + green) / 2]))[
        0
    ].components_[0]
    angle = np.degrees(np.arctan2(y, x))
    eigenvalue = oracle.fit_reference_pca(flags)[0].singular_values_[0] ** 2
    points = np.random.default_rng(2).multivariate_normal([0, 0, 0], [[3, 2, 0], [2, 3, 1], [0, 1, 1]], 200)
    cloud = oracle.fit_reference_pca(points)[0]
    (east, north, height), variance = cloud.components_[0], cloud.explained_variance_[0]
    bearing, tilt = np.degrees([np.arctan2(north, east), np.arcsin(height)])
    first, cumulative = (
        100 * oracle.fit_reference_pca(simulate().values, standardize=True)[0].explained_variance_ratio_[:2].cumsum()
    )
    return {
        "best-line": [
            (create_slider_action("line", Swing=(angle + 90) % 180), "the worst line"),
            (create_slider_action("line", Swing=(angle + 30) % 180), "can still grow"),
            (create_slider_action("line", Swing=angle % 180), "first principal component"),
        ],
        "spread-and-error": [("It grows", "orange end"), ("It stays", "their sum"), ("It falls", "never changes")],
        "covariance-by-hand": [(-4, "sum of the"), (-1.33, "Nearly"), (2, "signs"), (7, "add up"), ("−2", "3 − 1")],
        "inner-product": [
            ("answer = Z[0] @ X[1]", "before centring"),
            ("answer = X[1] @ X[1]", "with itself"),
            ("answer = X[0] @ X[1]", "first row and second"),
        ],
        "rank-one-by-hand": [
            (create_click_action("rank-one", "Set all to zero"), "opposite signs"),
            (create_click_action("rank-one", "Show the best"), "The best numbers"),
        ],
        "largest-eigenvalue": [(eigenvalue**0.5, "square root"), (round(eigenvalue), "squared scores")],
        "close-on-the-map": [("the same flag", "Here they hold"), ("They agree", "what the map leaves out")],
        "nordic-components": [(8, "uses one up"), ("16,200", "size of the space"), (7, "at most seven")],
        "three-flags": [(0.1, "How many dimensions"), (0, "lie in a plane")],
        "japan-from-europe": [("Yes:", "only for the flags in the set"), ("No:", "such a disc")],
        "upside-down": [("Most of it", "its own flags"), ("Hardly any", "up from down")],
        "widest-axis": [
            (create_slider_action("directions", Bearing=bearing, Tilt=tilt - 60), "one slider"),
            (create_slider_action("directions", Tilt=tilt - 18), "Close"),
            (create_slider_action("directions", Tilt=tilt), "That is PC1"),
        ],
        "from-singular-value": [
            (199 * variance, "sum of squares"),
            (variance**0.5, "standard deviation"),
            (round(variance, 2), "end of the bar"),
        ],
        "nearly-all": [("Nothing", "Mixed units"), ("The units", "means nothing")],
        "groups-and-axes": [("They turn", "discriminant"), ("Nothing", "never sees")],
        "left-out": [
            (cumulative, "what they hold"),
            (100 - first, "leaves in PC2"),
            (f"{100 - cumulative:.1f}%", "A clear map"),
        ],
        "score-by-hand": [
            ("answer = (table[0] - table.mean()) @ table_loadings[0]", "whole table"),
            ("answer = (table[0] - table.mean(axis=0)) @ table_loadings[0]", "Any newcomer"),
        ],
        "scaled-genotype": [(0.96, "That is centred"), (24.5, "root of the variance"), ("4,85", "rare letter")],
        "far-apart": [("most variants", "hold only"), ("many small", "ten variants")],
        "halfway": [
            (create_slider_action("gene-ancient", Hide=90), "Hide less"),
            (create_slider_action("gene-ancient", Hide=20), "Hide more"),
            (create_slider_action("gene-ancient", Hide=50), "halves it"),
        ],
    }


def test_every_question_is_answered_wrongly_and_rightly(reader, rows):
    page = reader.open().page
    expected = create_cases(rows)
    assert {element.get_attribute("id") for element in page.locator("[data-question]").all()} == set(expected)
    assert min(element.locator("[data-question]").count() for element in page.locator("[data-chapter]").all()) >= 3
    for name, attempts in expected.items():
        for count, (response, expected_text) in enumerate(attempts, 1):
            url = page.url
            if callable(response):
                response(reader)
                reader.get_results()
                if name != "rank-one-by-hand":  # whose numbers are not in the link
                    expect(page).not_to_have_url(url)
            question = locate_question(page, name)
            if not callable(response):
                enter_response(question, response)
            question.get_by_role("button", name="Check").hover()
            position = question.evaluate(GET_POSITION_AND_URL)
            submit_response(question)
            expect_verdict(question, "right" if count == len(attempts) else "wrong", expected_text)
            assert question.evaluate(GET_POSITION_AND_URL) == position, name
            assert callable(response) or page.url == url, name
    assert reader.get_results()["labels"] == list(PRESETS["eu"])
    expect(reader.alert).to_be_empty()

    question = locate_question(page, "inner-product")
    enter_response(question, "X[:] = 0\nanswer = <")
    question.locator("textarea").press("Shift+Enter")
    expect_verdict(question, "unmarked", "SyntaxError")

    question = locate_question(page, "largest-eigenvalue")
    page.evaluate("flagpca.setFlags('nordic')")
    expect(question.locator(".verdict")).to_have_attribute("data-outdated", re.compile("Check it again"))
    question.get_by_role("textbox").press("Enter")
    expect_verdict(question, "wrong", "Move the slider")
    enter_response(question, oracle.fit_reference_pca(rows(PRESETS["nordic"]))[0].singular_values_[0] ** 2)
    submit_response(question)
    expect_verdict(question, "right", "squared scores")


def test_the_claims_about_sets_of_flags_are_true(rows):
    (difference,) = rows(["id"]) - rows(["pl"])
    assert np.linalg.norm(
        oracle.fit_reference_pca(rows(CROSSES))[0].components_[:2] @ difference
    ) < 0.02 * np.linalg.norm(difference)
    assert f"name=upside-down-map flags={','.join(CROSSES)} " in get_markdown_path("explore").read_text(
        encoding="utf-8"
    )
    nordic, europe = rows(PRESETS["nordic"]), rows(PRESETS["eu"])
    assert (len(nordic), np.linalg.matrix_rank(nordic - nordic.mean(axis=0))) == (8, 7)
    assert np.linalg.matrix_rank(np.vstack([europe, rows(["jp"])]) - europe.mean(axis=0)) == len(europe)


def test_a_fraction_is_a_number_and_unchanged_code_gets_the_hint(reader):
    page = reader.open().page
    enter_response(question := locate_question(page, "covariance-by-hand"), "-4/2")
    submit_response(question)
    expect_verdict(question, "right", "divided by 3 − 1")
    submit_response(question := locate_question(page, "inner-product"))
    expect_verdict(question, "wrong", "Replace the dots")
