"""The notebook holds the lesson as it stands, is valid, and computes what the page does."""

import asyncio
import pickle
from html import unescape

import nbformat
import pytest
from nbclient import NotebookClient

from flagpca.analysis.upload import Upload
from flagpca.lesson.cells import run_cell
from flagpca.lesson.lesson import Lesson
from flagpca.lesson.notebook import fill_notebook
from flagpca.readers.sources import Source
from flagpca.recipe.recipe import Recipe
from flagpca.site.assets.stores import create_offline_stores
from flagpca.site.config import read_config
from flagpca.site.markdown.document import walk_tokens
from flagpca.site.markdown.plan import plan_lesson
from flagpca.site.pages.notebook import build_notebook_template
from flagpca.site.pages.prerender import Prerenderer
from tests.support.contents import CELLS, FIGURES_BY_CHAPTER, IMAGE_CELLS
from tests.support.images import create_image, encode_image
from tests.support.notebooks import get_markdown_text, load_embedded_data

CHAPTERS = ["flags", "geometry", "explore", "data"]
WEEK = r"""# Week one

{{count}} flags, {{north.count}} in the north, and <b>text</b>. ![Dots](dots.png)

$$
\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} x^{{2}}
$$

| a | b |
|---|--:|
| $x$ | 2 |

::: figure scree name=north flags=nordic
```python
print(len(Z), len(V))
```
:::

- An item.

  ```python
  Z = Z[:1]
  ```

```python
print(len(Z))
```
"""


@pytest.fixture
def course(tmp_path, own_flags):
    (tmp_path / "week.md").write_text(WEEK)
    (tmp_path / "dots.png").write_bytes(encode_image(create_image(0)))
    (tmp_path / "lesson.toml").write_text(f"chapters = {[*CHAPTERS, 'week.md']}")
    preparer = Prerenderer(create_offline_stores(own_flags))
    plan = plan_lesson(read_config(tmp_path / "lesson.toml").chapters, preparer.value_chapters)
    return plan, Lesson(preparer.stores, {}, plan.outline)


def build_notebook(plan, lesson, edits=None, **options):
    content = asyncio.run(fill_notebook(build_notebook_template(plan, None), lesson, edits or {}, **options))
    nbformat.validate(notebook := nbformat.reads(content.decode(), as_version=4))
    return notebook


@pytest.mark.slow
def test_the_notebook_has_the_whole_lesson_and_the_same_output_as_the_page(course):
    plan, lesson = course
    asyncio.run(lesson.open_link({"flags": "fr,it,ie,be,ro,nl,jp,se,de", "k": "3", "project": ""}))
    notebook = build_notebook(plan, lesson, {"average": "print('edited', k)"})
    text = get_markdown_text(notebook)
    assert "9 flags, 8 in the north, and &#60;b&#62;" in text
    assert "| a | b |\n|---|--:|\n| $x$ | 2 |" in text
    assert sum("attachments" in cell for cell in notebook.cells) == 1
    assert "Schiffels" in text
    tokens = [token for document in plan.documents if document.name != "data" for token in walk_tokens(document.tokens)]
    questions = [
        token.meta["block"] for token in tokens if token.type == "block" and token.meta["block"].kind == "question"
    ]
    answer_token_ids = {id(token) for block in questions for token in walk_tokens(block.tokens)}
    answer_token_ids -= {
        id(token) for block in questions for token in walk_tokens(block.tokens[:3])
    }  # only their answers are left out
    for token in tokens:
        if id(token) not in answer_token_ids and (token.type == "text" or token.type.startswith("math")):
            assert token.content.strip() in unescape(text)

    NotebookClient(notebook).execute()
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"][2:]
    printed = ["".join(output.get("text", "") for output in cell.outputs) for cell in cells]
    assert printed[-3:] == ["8 7\n", "", "9\n"]
    assert load_embedded_data(notebook)[""]["newcomers"].size == 0
    codes = {name: CELLS[name] for chapter in CHAPTERS for name in FIGURES_BY_CHAPTER[chapter] if name in CELLS}
    for (name, code), actual_output in zip(
        (codes | {"average": "print('edited', k)"}).items(), printed[:-3], strict=True
    ):
        expected_output = run_cell(
            code, pickle.loads(pickle.dumps(asyncio.run(lesson.main.compute_variables(code)).value))
        )
        assert actual_output.split() == expected_output.getvalue().split(), name


def test_uploaded_data_is_included_only_on_request(course):
    plan, lesson = course
    photos = [Source.from_bytes(f"private-{seed}.png", encode_image(create_image(seed))) for seed in range(5)]
    asyncio.run(lesson.main.load_chapter("data"))
    edits = {"data-scree": "print(labels)"}
    before = build_notebook(plan, lesson, edits)
    asyncio.run(lesson.main.run_action("use", Upload(photos).analyse(Recipe()).dataset))

    excluded = build_notebook(plan, lesson, edits)
    assert excluded.cells[2:] == before.cells[2:]
    assert "is not in this notebook" in excluded.cells[0].source
    assert str(load_embedded_data(excluded)) == str(load_embedded_data(before))
    included = build_notebook(plan, lesson, edits, with_own_data=True)
    assert load_embedded_data(included)[""]["labels"] == [f"private-{seed}.png" for seed in range(5)]
    assert all(any(cell.source.endswith(code) for cell in included.cells) for code in IMAGE_CELLS.values())
    NotebookClient(included).execute()
