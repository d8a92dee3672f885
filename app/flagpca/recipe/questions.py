"""Questions about input that has more than one reading, and the loop that collects them."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from flagpca.errors import InputError
from flagpca.messages import common
from flagpca.messages.message import Message, Note
from flagpca.recipe.recipe import Recipe, Value, format_argument


class Answer(NamedTuple):
    label: Note
    option: str
    value: Value | tuple[str, ...]  # a tuple repeats the option
    consequence: Note | None = None  # what the answer changes in the matrix

    @property
    def text(self) -> str:
        return str(self.label)

    @property
    def effect(self) -> str:
        return str(self.consequence or "")

    @property
    def decisions(self) -> list[tuple[str, Value]]:
        return [(self.option, value) for value in (self.value if isinstance(self.value, tuple) else [self.value])]

    @property
    def arguments(self) -> str:
        """The answer as command-line options."""
        return " ".join(format_argument(*decision) for decision in self.decisions)

    def describe(self) -> Note:
        return common.ANSWER_WITH_EFFECT(answer=self.label, effect=self.consequence) if self.consequence else self.label


class Question(InputError):
    """The input has more than one reading. The first of `answers` is recommended.

    `questions` lists every open question, starting with this one.
    """

    def __init__(self, message: Note, *answers: Answer):
        super().__init__(message, *answers)
        self.message, self.answers, self.recommended = message, answers, answers[0]
        self.questions = [self]

    @property
    def text(self) -> str:
        return str(self.message)

    def describe_acceptance(self) -> Message:
        return common.ANSWER_ACCEPTED(question=self.message, answer=self.recommended.describe())

    def __str__(self) -> str:
        lines = [str(common.OPEN_QUESTIONS(count=len(self.questions)))]
        for number, question in enumerate(self.questions, 1):
            lines.append(f"{number}. {question.text}")
            for answer in question.answers:
                template = common.RECOMMENDED_ANSWER if answer is question.recommended else common.OTHER_ANSWER
                lines.append(f"     {template(arguments=answer.arguments, answer=answer.describe())}")
        lines.append(str(common.HOW_TO_ANSWER()))
        return "\n".join(lines)


def resolve_questions[T](read: Callable[[Recipe], T], recipe: Recipe) -> tuple[T, list[Question]]:
    """Return the result of `read`, and the questions that were answered because `recipe.yes` is set.

    `read` raises one question at a time, and is called again with its recommended answer. Without `recipe.yes`, raise
    the first question with all of them in its `questions`.
    """
    accept, recipe, questions = recipe.yes, replace(recipe, yes=None), list[Question]()
    while True:
        try:
            result = read(recipe)
        except Question as question:
            if any(question.recommended == earlier.recommended for earlier in questions):
                raise RuntimeError(f"{question.recommended.arguments} does not answer: {question.text}") from None
            questions.append(question)
            for decision in question.recommended.decisions:
                recipe = recipe.with_option(*decision)
            continue
        except InputError:
            if accept or not questions:  # otherwise, other answers may avoid this error
                raise
        else:
            if accept or not questions:
                return result, questions
        questions[0].questions = questions
        raise questions[0]
