"""What users have kept from a release must open whole in every later one. Add to these; never edit them."""

from urllib.parse import parse_qsl

from flagpca.lesson.lesson import Lesson
from flagpca.recipe.recipe import Recipe
from flagpca.site.config import read_config
from flagpca.site.markdown.plan import plan_lesson
from flagpca.site.pages.html import Hosting, write_page
from tests.support.contents import FIGURES_BY_CHAPTER

LINK_0_1 = (
    "flags=de,fr,gb-sct,jp,np&project=br&pick=np&x=2&y=3&zoom=2&pan=0.1,-0.2&colour=1&from=2&k=3&walk=1,-2,0,0,0,0"
    "&order=similarity&sort=-code&seed=9&points=50&covariance=2,1,0,2,0,1&standardise=1&moved=36,4,0,0&flip1=1"
    "&flip2=1&flip3=1&cloud-view=30,20&directions-view=1,2&rotated-view=3,4&low-rank-view=5,6&bearing=10&tilt=-5"
    "&answer=1&turn=50&mirror=1&cloud-rank=1&columns=1&example=penguins&example-standardise=0&biplot=1"
    "&data-x=2&data-y=3&data-zoom=2&data-pan=0.1,0&data-colour=0&data-from=2&data-k=3&data-walk=1,0,0,0,0,0"
)
LINK_0_2 = "example=penguins&example-standardise=1&example-options=--leave-out+year+--group+%27%232%27+--drop+7+--fill"
CONFIG_0_1 = """
title = "PCA for ecologists"
chapters = ["flags", "explore", "data"]
flags = "nordic"
projected = ["jp", "br"]

[[examples]]
title = "Soil samples"
path = "soil.csv"
about = "From the field trip."
standardize = true
transpose = false
fill = true
decimal = "point"
sheet = "Results"
roles = { year = "out", site = "group" }
"""
CHAPTER_0_2 = r"""# Week one

There are {{count}} flags, and {{north.count}} in the [north](#north). [Try it](?k=2#rank). See $x_i$ and

$$
\bar{x} = 0
$$

## Again {#again}

::: figure map name=north flags=nordic
**Up north.**

```python
print(len(Z))
```
:::

::: figure rank
:::

::: panel flag-picker
:::

::: note
Quietly.
:::

:::: with map
Left out.
::::

:::: screen
::: fold Answer
Folded.
:::
::::

::: only images
Pictures.
:::
"""
QUESTIONS_0_2 = """# Week two

::: question how-many number within=0.5 figure=north
How many flags?

- [x] `len(Z)`
  > Counted.
- [ ] 27
  > Not the Union.

> Count them.

Afterwards.
:::

::: question which choice
Which?

- [ ] This.
- [x] That.
- [?] `len(Z) > 30` It depends.
:::

::: question reach task
Use three components.

- [x] `k == 3`
:::

::: question complete code
Complete it.

```python
answer = ...
```

- [x] `Z.mean(axis=0)`
:::

::: figure map name=north flags=nordic
:::
"""
# tests/browser/test_saved_work.py opens this. The drawing is white above red.
WORK_1 = (
    '{"version": 1, "answers": {'
    '"covariance-by-hand": {"response": "-4", "is_right": false, "answer": 1, "problem": ""}, '
    '"spread-and-error": {"response": "1", "is_right": true, "answer": 1, "problem": ""}, '
    '"best-line": {"response": "", "is_right": false, "answer": null, "problem": ""}, '
    '"left-out": {"response": "many", "is_right": false, "answer": null, "problem": "Write one number."}, '
    '"inner-product": {"response": "answer = X[0]"}}, '
    '"cells": {"line": "print(len(pairs))"}, '
    '"drawings": {"draw": "eNrtwkERAAAIA6ASxrF/CrvMFnvBkQAAAAAAAAAADTerqqqqqqqqqhY+RGri'
    '8g=="}}'
)
# The same test opens this. No data has the fingerprint of "best-line".
WORK_2 = (
    '{"version": 2, "answers": {'
    '"covariance-by-hand": {"response": "-4", "verdict": {"is_right": false, "answer": "e5e0093f", "problem": "", '
    '"revision": "e1b7a6df", "fingerprint": "", "settings": "", "time": "2027-01-08T12:00:00.000Z"}}, '
    '"spread-and-error": {"response": "54394cf8", "label": "It falls by just as much.", "verdict": {"is_right": true, '
    '"answer": "54394cf8", "problem": "", "revision": "9e6d5014", "fingerprint": "", "settings": "", '
    '"time": "2027-01-08T12:01:00.000Z"}}, '
    '"best-line": {"response": "", "verdict": {"is_right": false, "answer": null, "problem": "", '
    '"revision": "e24da521", "fingerprint": "00000000", "settings": "flags=nordic", '
    '"time": "2027-01-08T12:02:00.000Z"}}}, '
    '"figures": {"best-line": {"time": "2027-01-08T12:02:00.000Z", "description": "A line.", "values": {}, '
    "\"svg\": \"<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>\"}}, "
    '"cells": {"line": "print(len(pairs))"}, '
    '"drawings": {"draw": "eNrtwkERAAAIA6ASxrF/CrvMFnvBkQAAAAAAAAAADTerqqqqqqqqqhY+RGri8g=="}}'
)


def test_a_link_from_0_1(lesson):
    link = dict(parse_qsl(LINK_0_1))
    lesson.run(lesson.session.open_link(link))
    for chapter in FIGURES_BY_CHAPTER:
        lesson.load_chapter(chapter)
    assert lesson.state.get_shared_texts() == link
    assert not lesson.state.notices


def test_a_config_from_0_1(tmp_path):
    (tmp_path / "lesson.toml").write_text(CONFIG_0_1)
    (tmp_path / "soil.csv").write_text("site,year,sand,clay\na,2020,1,2\nb,2021,3,\na,2020,4,7")
    config = read_config(tmp_path / "lesson.toml")
    assert config.defaults == {"flags": "nordic", "project": "jp,br"}
    assert config.examples[0].recipe.fill


def test_a_config_from_0_1_whose_table_now_raises_a_question(tmp_path, capsys):
    (tmp_path / "lesson.toml").write_text(CONFIG_0_1.replace("fill = true", ""))
    (tmp_path / "soil.csv").write_text("site,year,sand,clay\na,2020,1,2\nb,2021,3,\na,2020,4,7")
    assert read_config(tmp_path / "lesson.toml").examples[0].title == "Soil samples"
    assert "fill = false (leave out 1 of the samples)" in capsys.readouterr().err


def test_an_examples_recipe_in_a_link_from_0_2():
    recipe = Recipe.from_text(dict(parse_qsl(LINK_0_2))["example-options"])
    assert recipe == Recipe(roles={"year": "out", "#2": "group"}, drop=("7",), fill=True)


def test_a_chapter_from_0_2(tmp_path, preparer):
    (tmp_path / "week.md").write_text(CHAPTER_0_2)
    plan = plan_lesson({"week": tmp_path / "week.md"}, preparer.value_chapters)
    lesson = Lesson(preparer.stores, {}, plan.outline)
    page = write_page(plan, lesson, None, Hosting({}, ""), preparer.prerender(plan, lesson, read_config(None)))
    assert list(plan.figures) == ["north", "rank"]
    assert plan.panels == ["flag-picker"]
    assert "Left out" not in page
    for part in (">27</span>", ">8</span>", 'id="again"', "<mover", "print(len(Z))", "Quietly", "Folded", "Pictures"):
        assert part in page


def test_questions_from_0_2(tmp_path, preparer):
    (tmp_path / "week.md").write_text(QUESTIONS_0_2)
    plan = plan_lesson({"week": tmp_path / "week.md"}, preparer.value_chapters)
    lesson = Lesson(preparer.stores, {}, plan.outline)
    page = write_page(plan, lesson, None, Hosting({}, ""), preparer.prerender(plan, lesson, read_config(None)))
    assert [
        (
            parsed.name,
            parsed.scope,
            parsed.question["kind"],
            parsed.question["within"],
            *((answer["python"], answer["is_right"]) for answer in parsed.question["answers"]),
        )
        for parsed in plan.questions
    ] == [
        ("how-many", "north", "number", 0.5, ("len(Z)", True), ("27", False)),
        ("which", "", "choice", None, ("False", False), ("True", True), ("len(Z) > 30", True)),
        ("reach", "", "task", None, ("k == 3", True)),
        ("complete", "", "code", None, ("Z.mean(axis=0)", True)),
    ]
    for part in ("Counted.", "Not the Union.", "Count them.", "Afterwards.", "It depends.", "answer = ...</textarea>"):
        assert part in page
