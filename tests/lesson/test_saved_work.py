"""The ids, fingerprints and drawings that saved work relies on."""

from random import Random

import numpy as np
import pytest

from flagpca.chapters.explore import brushes
from flagpca.lesson.snapshots import compute_fingerprint
from flagpca.site.markdown.plan import plan_lesson

OPTIONS = ["[x] One.", "[ ] $x^2$", "[ ] $x^3$", "[?] `len(Z) > 3` **Many**."]


def parse_choice(directory, options):
    path = directory / "week.md"
    path.write_text(
        "# Week\n\n::: question q choice\nWhich?\n\n" + "".join(f"- {option}\n" for option in options) + ":::\n"
    )
    return plan_lesson({"week": path}, {}).questions[0]


@pytest.mark.parametrize("seed", range(5))
def test_option_ids_and_the_revision_do_not_depend_on_order(tmp_path, seed):
    shuffled_options = Random(seed).sample(OPTIONS, len(OPTIONS))
    original, shuffled = parse_choice(tmp_path, OPTIONS), parse_choice(tmp_path, shuffled_options)
    assert len(set(original.answer_ids)) == len(OPTIONS)
    assert shuffled.answer_ids == [original.answer_ids[OPTIONS.index(option)] for option in shuffled_options]
    assert shuffled.revision == original.revision


def test_the_revision_follows_the_marking_but_not_the_replies(tmp_path):
    revision = parse_choice(tmp_path, ["[x] A", "[ ] B"]).revision
    assert parse_choice(tmp_path, ["[x] A\n  > Well done.", "[ ] B"]).revision == revision
    assert parse_choice(tmp_path, ["[ ] A", "[x] B"]).revision != revision
    assert len(set(parse_choice(tmp_path, ["[x] A", "[ ] A"]).answer_ids)) == 2


def test_a_fingerprint_depends_only_on_the_variables_used(lesson):
    def get_fingerprint(code):
        return lesson.run(compute_fingerprint(lesson.session, code)).value

    assert get_fingerprint("np.mean([1, 2], axis=0)") == ""
    code = "X, V, names, other_flags, sheet, k==2"
    original = get_fingerprint(code)
    lesson.set_texts(zoom=2)
    assert get_fingerprint(code) == original
    lesson.set_texts(flags="nordic")
    assert get_fingerprint(code) != original
    lesson.set_texts(flags="eu")
    assert get_fingerprint(code) == original


@pytest.mark.parametrize("seed", range(5))
def test_a_stored_drawing_never_depends_on_a_picture(lesson, own_flags, seed):
    def replay_edits(picture):
        random, stored_drawings = Random(seed), []
        lesson.run_action("explore", "restore")
        for action in random.choices(["picture", "undo", "clear", "stroke"], [1, 2, 1, 6], k=60):
            before = brushes.serialize_drawing(lesson.state)
            if action == "stroke":
                lesson.set_texts("explore", tool=random.choice(brushes.TOOL.choices))
                brushes.start_stroke(lesson.state, random.uniform(0, brushes.WIDTH), random.uniform(0, brushes.HEIGHT))
            else:
                lesson.run_action("explore", action, ("mine.png", picture))
            stored_drawings.append(brushes.serialize_drawing(lesson.state))
            assert action != "picture" or stored_drawings[-1] == before
        return stored_drawings

    assert replay_edits(own_flags["gr"]) == replay_edits(own_flags["br"])


def test_a_picture_that_is_painted_over_completely_is_stored(lesson, own_flags):
    lesson.run_action("explore", "picture", ("mine.png", own_flags["gr"]))
    for y in (5, 30, 55):
        assert brushes.serialize_drawing(lesson.state) == ""
        brushes.start_stroke(lesson.state, 1, y)
    serialized = brushes.serialize_drawing(lesson.state)
    lesson.run_action("explore", "restore")
    lesson.run_action("explore", "restore", serialized)
    assert np.all(brushes.get_drawing(lesson.state).pixels == (0xCE, 0x11, 0x26))
