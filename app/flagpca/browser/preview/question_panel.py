"""Shows the open questions about a reader's files, with a button for each answer."""

import json

from flagpca.browser.preview.recipe_controls import render_button
from flagpca.formatting import capitalize_first
from flagpca.lesson.markup import Html, tag
from flagpca.recipe.option_labels import replace_options_with_labels
from flagpca.recipe.questions import Answer, Question


def render_questions(questions: list[Question]) -> Html:
    is_single = len(questions) == 1
    arguments = " ".join(question.recommended.arguments for question in questions)
    accept = tag(
        "button",
        "Accept the recommended answer" if is_single else f"Accept the {len(questions)} recommended answers",
        class_="primary",
        data_change=json.dumps(["answers", arguments]),
    )
    items = (
        tag(
            "li",
            tag("p", replace_options_with_labels(question.text)),
            *(_render_answer(answer, answer is question.recommended) for answer in question.answers),
        )
        for question in questions
    )
    return tag("div", tag("ol", *items), accept, class_="problem open-questions", role="group", aria_label="Questions")


def _render_answer(answer: Answer, is_recommended: bool) -> Html:
    effect = tag("span", tag("b", "Recommended. ") if is_recommended else "", capitalize_first(answer.effect))
    return tag(
        "div", render_button(capitalize_first(answer.text), "answers", answer.arguments), effect, class_="answer-choice"
    )
