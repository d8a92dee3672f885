"""Responses are graded, and an invalid question fails the build with its line number."""

import numpy as np
import pytest

from flagpca.lesson.questions import grade_response
from tests.site.test_documents import render_page  # noqa: F401


def grade(kind, response, right, *wrong, within=None):
    answers = [{"python": python, "is_right": python is right} for python in (*wrong, right)]
    verdict = grade_response(
        {"kind": kind, "answers": answers, "within": within}, response, {"x": np.array([1.0, 2, 3])}
    )
    return verdict["problem"] or (verdict["is_right"], verdict["answer"])


@pytest.mark.parametrize(
    "response", ["1234", " 1234.0 ", "1,234", "1.234", "1 234", "1.234e3", "1234,5", "1250", "2468/2", "-617 / −0,5"]
)
def test_a_number_may_be_written_in_many_ways(response):
    assert grade("number", response, "1234") == (True, 0)


@pytest.mark.parametrize("response", ["", " ", "many", "1 or 2", "nan", "inf", "x[0]", "1/0", "1/", "/2", "1/2/3"])
def test_a_non_numeric_response_is_not_graded(response):
    assert "Write one number" in grade("number", response, "1")


def test_numeric_tolerance():
    assert [grade("number", text, "100")[0] for text in ("97.9", "98", "102", "102.1")] == [False, True, True, False]
    assert [grade("number", text, "100", within=0.5)[0] for text in ("100.5", "101")] == [True, False]
    assert grade("number", "0", "1e-15") == (True, 0)


def test_a_typical_mistake_is_named_unless_it_is_right_too():
    assert grade("number", "6", "x.mean()", "x.max()", "x.sum()") == (False, 1)
    assert grade("number", "9", "x.mean()", "x.sum()") == (False, None)
    assert grade("number", "2", "x.mean()", "np.median(x)") == (True, 1)


def test_choices_and_tasks_follow_the_data():
    assert grade("choice", "1", "len(x) == 3", "False") == (True, 1)
    assert grade("choice", "1", "len(x) == 4", "False") == (False, 1)
    assert grade("task", "", "x[0] == 1", "x[0] > 0") == (True, 1)
    assert grade("task", "", "x[0] == 2", "x[0] > 0") == (False, 0)


@pytest.mark.parametrize(
    ("code", "is_right"),
    [
        ("answer = x + x", True),
        ("answer = [2, 4, 6]", True),
        ("x *= 2; answer = x", True),
        ("x[:] = 0; answer = x", False),
        ("answer = 2 * x[None]", False),
        ("answer = ...", False),
        ("answer = ['a', 'b', 'c']", False),
        ("answer = [1, [2], 3]", False),
    ],
)
def test_code_is_graded_by_its_result(code, is_right):
    assert grade("code", code, "2 * x")[0] is is_right


def test_untouched_starter_code_gets_the_hint():
    question = {"kind": "code", "answers": [{"python": "x @ x", "is_right": True}], "starter": "answer = ... @ x\n"}
    verdict = grade_response(question, "answer = ... @ x", {"x": np.ones(3)})
    assert (verdict["is_right"], verdict["answer"], verdict["problem"]) == (False, None, "")


def test_code_that_gives_no_result_is_not_graded():
    assert "NameError" in grade("code", "answer = y", "x")
    assert "“answer”" in grade("code", "x", "x")


@pytest.mark.parametrize(
    ("head", "body", "line", "message"),
    [
        ("q", "- [x] 1", 3, "a name, and one of"),
        ("q nubmer", "- [x] 1", 3, "nubmer"),
        ("q number near=1", "- [x] 1", 3, "near"),
        ("q number within=much", "- [x] 1", 3, "must be a number"),
        ("q number figure=nowhere", "- [x] 1", 3, "nowhere"),
        ("week number", "- [x] 1", 3, "another"),
        ("q number", "- 1", 3, "needs a list of answers"),
        ("q number", "- [ ] 1", 3, "No answer is right"),
        ("q code", "- [x] 1", 3, "block of Python"),
        ("q number", "- [x] 1\n- 2", 7, "Start each answer"),
        ("q number", "- [x] 1\n- [ ]", 7, "empty"),
        ("q choice", "- [x] One\n- [ ]", 7, "empty"),
        ("q choice", "- [x] One\n- [?] `True`", 7, "empty"),
        ("q number", "- [x] 1\n- [ ] `1 +`", 7, "no Python"),
        ("q number", "- [x] 2 *3* 4", 6, "backticks"),
        ("q number", "- [x] `len(Zed)`", 3, "Zed"),
        ("q number", "- [x] `scores`", 3, "one value"),
        ("q number", "- [x] 1\n  > {{cuont}}", 7, "cuont"),
    ],
)
def test_an_invalid_question_stops_the_build_at_its_line(render_page, head, body, line, message):  # noqa: F811
    with pytest.raises(ValueError, match=rf"week\.md:{line}: .*{message}"):
        render_page(f"::: question {head}\nWhat?\n\n{body}\n:::\n")
