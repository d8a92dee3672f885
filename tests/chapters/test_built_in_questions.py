"""Every built-in question can be answered from what the page shows, whatever the data."""

import re

import numpy as np
import pytest

from flagpca.lesson.lesson import Lesson
from flagpca.lesson.questions import grade_response
from flagpca.site.config import read_config
from flagpca.site.markdown.plan import plan_lesson
from tests.support.figures import show_table

PRESETS = ["eu", "asia", "nordic", "world", "africa", "oceania", "europe", "south-america", "fr,de,jp", "id,mc,pl"]
CONSTANT_RESPONSES = {
    "covariance-by-hand": "-4/2",
    "scaled-genotype": "4.85",
    "inner-product": "answer = X[0] @ X[1]",
    "score-by-hand": "answer = (table[0] - table.mean(axis=0)) @ table_loadings[0]",
}


@pytest.fixture(scope="module")
def plan(preparer):
    return plan_lesson(read_config(None).chapters, preparer.value_chapters)


def read_number(pattern, text):
    return re.search(pattern.replace("NUMBER", r"(\d[\d,]*\.?\d*(?:e[-+]\d+)?)"), text)[1].replace(",", "")


def maximize(lesson, chapter, figure, pattern, **ranges):
    """Move each slider in turn to where the number that `pattern` finds in the figure's description is largest."""
    for name, values in [*ranges.items()] * len(ranges):

        def measure(value, name=name):
            lesson.set_texts(chapter, **{name: value})
            return float(read_number(pattern, lesson.get_scene(figure).description))

        lesson.set_texts(chapter, **{name: max(values, key=measure)})


def solve(name, lesson):
    """Do what the question asks, and return the response."""
    match name:
        case "best-line":
            maximize(lesson, "basics", "line", "or NUMBER%", angle=range(0, 180, 4))
        case "rank-one-by-hand":
            lesson.get_scene("rank-one").key("Enter")
        case "largest-eigenvalue":
            lesson.set_texts(multiplications=30)
            return read_number("stretches it NUMBER", lesson.get_scene("power").description)
        case "widest-axis":
            maximize(lesson, "geometry", "directions", "NUMBER%", bearing=range(0, 180, 6), tilt=range(-90, 91, 6))
        case "from-singular-value":
            first = float(read_number("NUMBER", lesson.get_prose("geometry")["cloud-singular-values"]))
            return str(first**2 / (len(lesson.get_result("cloud")["labels"]) - 1))
        case "halfway":
            lesson.set_texts("genes", gene_hidden=50)
        case "left-out":
            return f"{100 - 100 * sum(lesson.get_result('data')['explained_variance_ratio'][:2]):.1f}"
        case _:
            return CONSTANT_RESPONSES[name]
    return ""


def get_verdict(question, response, session, run):
    code = " ".join([response, *(answer["python"] for answer in question["answers"])])
    return grade_response(question, response, run(session.compute_variables(code)).value)


@pytest.mark.parametrize("seed", range(len(PRESETS) + 4))
def test_every_question_about_the_pages_data_has_an_attainable_answer(lesson, plan, cdn_flags, seed):
    random = np.random.default_rng(seed)
    flags = PRESETS[seed] if seed < len(PRESETS) else ",".join(random.choice(sorted(cdn_flags), 3 * seed - 26, False))
    lesson.set_texts(flags=flags, start=random.integers(1, 100))
    lesson.set_texts("geometry", seed=seed, points=random.choice([10, 200]), standardise=seed % 2)
    show_table(lesson, seed, int(random.choice([4, 30])))
    for parsed in (candidate for candidate in plan.questions if not candidate.scope):
        question = parsed.question
        if question["kind"] == "choice":
            responses = list(map(str, range(len(question["answers"]))))
        else:
            responses = [solve(parsed.name, lesson)]
        verdicts = [get_verdict(question, response, lesson.session, lesson.run) for response in responses]
        assert any(verdict["is_right"] for verdict in verdicts), (parsed.name, flags, responses)
        if "starter" in question:
            verdict = get_verdict(question, question["starter"], lesson.session, lesson.run)
            assert (verdict["is_right"], verdict["problem"]) == (False, "")


@pytest.mark.parametrize("flags", PRESETS)
def test_every_start_reaches_the_largest_eigenvalue(lesson, flags):
    lesson.set_texts(flags=flags, multiplications=30)
    centred = lesson.run(lesson.session.compute_variables("X")).value["X"]
    expected = np.linalg.eigvalsh(centred @ centred.T)[-1]
    for start in range(1, 100):
        lesson.set_texts(start=start)
        stretch = read_number("stretches it NUMBER", lesson.get_scene("power").description)
        assert float(stretch) == pytest.approx(expected, rel=0.02), start


def test_questions_with_settings_of_their_own_have_the_stated_answers(lesson, plan, preparer):
    expected = {"nordic-components": "7", "three-flags": "0", "japan-from-europe": "1", "upside-down": "1"}
    page = Lesson(preparer.stores, {}, plan.outline)
    scoped = [parsed for parsed in plan.questions if parsed.scope]
    assert [parsed.name for parsed in scoped] == list(expected)
    for parsed in scoped:
        scope, part = page.find(parsed.scope)
        lesson.run(scope.session.load_chapter(part))
        assert get_verdict(parsed.question, expected[parsed.name], scope.session, lesson.run)["is_right"], parsed.name
