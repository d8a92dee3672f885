"""The covariance input fields, which may hold an invalid matrix while the user types."""

from typing import NamedTuple

from flagpca.chapters.geometry.sample import COVARIANCE, FLIPS, MOVED, POINTS, SEED, STANDARDISE, build_covariance
from flagpca.errors import InputError
from flagpca.lesson.controls import Group, NumberInput
from flagpca.lesson.markup import tag
from flagpca.lesson.settings import Setting, define_private
from flagpca.lesson.state import State


class CovarianceInput(NamedTuple):
    text: str
    is_valid: bool
    in_use: tuple[float, ...]  # the value of COVARIANCE when `text` was entered


COVARIANCE_INPUT: Setting[CovarianceInput | None] = define_private("typed-covariance", None)
ENTRIES = ((0, 1, 2), (1, 3, 4), (2, 4, 5))  # each input field's index in COVARIANCE
BOXES = Group(
    "fieldset",
    tag("legend", "Covariance"),
    *(
        NumberInput(
            f"Row {down + 1}, column {across + 1}",
            COVARIANCE,
            "number",
            entry,
            "any",
            shows_label=False,
            action="covariance",
        )
        for down, entries in enumerate(ENTRIES)
        for across, entry in enumerate(entries)
    ),
    class_="matrix",
)


def set_covariance(state: State, text: str) -> None:
    """Store the input `text`, and set COVARIANCE only if it is a valid matrix."""
    previous, is_valid = state[COVARIANCE], True
    try:
        state.set_text(COVARIANCE.name, text)
        build_covariance(state[COVARIANCE])
    except InputError as error:
        state[COVARIANCE], is_valid = previous, False
        state.notices.append(str(error))
    state[COVARIANCE_INPUT] = CovarianceInput(text, is_valid, state[COVARIANCE])


def reset_data(state: State, _: str) -> None:
    state.reset(SEED, POINTS, COVARIANCE, STANDARDISE, MOVED, *FLIPS, COVARIANCE_INPUT)


def get_input_texts(state: State) -> dict[str, str]:
    return {COVARIANCE.name: covariance_input.text} if (covariance_input := _get_input(state)) else {}


def get_input_note(state: State) -> str:
    if (covariance_input := _get_input(state)) and not covariance_input.is_valid:
        return "This is not a valid covariance yet, so the figures keep the last one that was."
    return ""


def _get_input(state: State) -> CovarianceInput | None:
    """Return the stored input, or None if COVARIANCE has since been set in another way."""
    covariance_input = state[COVARIANCE_INPUT]
    return covariance_input if covariance_input and covariance_input.in_use == state[COVARIANCE] else None
