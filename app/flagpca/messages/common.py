"""Templates for the text around notes and questions of any kind."""

from flagpca.messages.message import Template

MORE_NOTES = Template("common.more_notes", "All {count:,} notes are in notes.csv ({download}).")
MORE_ITEMS = Template("common.more_items", "The complete lists are in notes.csv ({download}).")
MORE_OPTIONS = Template("common.more_options", "{options} (see recipe.txt in the result files)")

OPEN_QUESTIONS = Template("common.open_questions", "There is one open question.", "There are {count} open questions.")
ANSWER_WITH_EFFECT = Template("common.answer_with_effect", "{answer}: {effect}")
RECOMMENDED_ANSWER = Template("common.recommended_answer", "{arguments} (recommended): {answer}")
OTHER_ANSWER = Template("common.other_answer", "{arguments}: {answer}")
HOW_TO_ANSWER = Template(
    "common.how_to_answer", "Add --yes to accept the recommended answers, or give the options yourself."
)
ANSWER_ACCEPTED = Template("common.answer_accepted", "{question} Accepted: {answer}.")
READ_FILE = Template("common.read_file", "read {path}")
