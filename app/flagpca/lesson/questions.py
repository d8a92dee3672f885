"""Grades responses. Answers are Python expressions, evaluated on the page's current data."""

from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict

import numpy as np

from flagpca.lesson.cells import run_cell
from flagpca.readers.tables.numerals import find_decimal_marks, read_cell

Kind = Literal["number", "choice", "task", "code"]
DEFAULT_RELATIVE_TOLERANCE = 0.02  # used unless the question sets `within`


class Answer(TypedDict):
    python: str  # a value for a number or for code, and a condition for a choice or a task
    is_right: bool


class Question(TypedDict):
    kind: Kind
    answers: list[Answer]
    within: float | None
    starter: NotRequired[str]  # the initial code of the response


class Verdict(TypedDict):
    is_right: bool
    answer: int | None  # the index of the matching answer
    problem: str  # why the response could not be graded
    spoilsPython: bool


def evaluate_answer(answer: Answer, variables: dict[str, Any]) -> Any:
    """Evaluate the expression of `answer` in the namespace `variables`."""
    return eval(answer["python"], {"np": np, **variables})


def grade_response(question: Question, response: str, variables: dict[str, Any]) -> Verdict:
    """Compare `response` with each answer of `question`. If several match, a correct one takes precedence."""
    answers, verdict = question["answers"], Verdict(is_right=False, answer=None, problem="", spoilsPython=False)
    # Copied before the response's code can mutate them.
    values = [np.copy(evaluate_answer(answer, variables)) for answer in answers]
    matches: Sequence[object] = values
    match question["kind"]:
        case "choice":
            return verdict | {"is_right": bool(values[int(response)]), "answer": int(response)}
        case "number":
            if not (numbers := _parse_number(response)):
                return verdict | {"problem": "Write one number, such as 12.5."}
            matches = [any(_is_near(number, value, question["within"]) for number in numbers) for value in values]
        case "code" if response.split() == question.get("starter", "").split():
            return verdict  # with no matching answer, the page shows the hint
        case "code":
            output = run_cell(response, variables)
            verdict["spoilsPython"] = output.requires_restart
            if output.error or "answer" not in variables:
                return verdict | {"problem": output.error or "Give the result the name “answer”."}
            matches = [_is_same(variables["answer"], value) for value in values]
    matching_indices = [index for index, is_match in enumerate(matches) if is_match]
    if not matching_indices:
        return verdict
    best_index = max(matching_indices, key=lambda index: answers[index]["is_right"])
    return verdict | {"is_right": answers[best_index]["is_right"], "answer": best_index}


def _parse_number(text: str) -> list[float]:
    """Return each value that the number or fraction `text` may have. 1,234 has two."""
    numerator, slash, denominator = (part.strip() for part in text.partition("/"))
    denominator = denominator if slash else "1"
    marks = [mark for mark in find_decimal_marks(numerator) if mark in find_decimal_marks(denominator)]
    pairs = ((read_cell(numerator, mark)[0], read_cell(denominator, mark)[0]) for mark in marks)
    return [dividend / divisor for dividend, divisor in pairs if divisor]


def _is_near(number: float, expected: Any, tolerance: float | None) -> bool:
    return bool(
        abs(number - expected)
        <= (DEFAULT_RELATIVE_TOLERANCE * abs(expected) + 1e-9 if tolerance is None else tolerance)
    )


def _is_same(actual: Any, expected: Any) -> bool:
    try:
        return np.shape(actual) == expected.shape and bool(np.allclose(actual, expected, rtol=1e-4))
    except TypeError, ValueError:
        return False
