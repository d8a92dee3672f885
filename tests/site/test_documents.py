"""A lecturer's Markdown becomes a page, or stops the build with the file and the line."""

import asyncio
import re

import pytest

from flagpca.errors import InputError
from flagpca.lesson.lesson import Lesson
from flagpca.site.checkout import generate_checkout_files
from flagpca.site.config import read_config
from flagpca.site.files import PAGE_DIRECTORY
from flagpca.site.markdown.plan import plan_lesson
from flagpca.site.pages.html import Hosting, write_page
from tests.support.images import create_image, encode_image


@pytest.fixture
def render_page(tmp_path, preparer):
    def render_page(text, chapters='["week.md"]', title="# Week one\n\n"):
        (tmp_path / "week.md").write_text(title + text, encoding="utf-8-sig", newline="\r\n")
        (tmp_path / "lesson.toml").write_text(f"chapters = {chapters}")
        config = read_config(tmp_path / "lesson.toml")
        plan = plan_lesson(config.chapters, preparer.value_chapters)
        lesson = Lesson(preparer.stores, {}, plan.outline)
        page = write_page(plan, lesson, None, Hosting({}, ""), preparer.prerender(plan, lesson, config))
        return page[page.index("<main>") :]

    return render_page


def test_the_generated_files_are_up_to_date():
    for name, text in generate_checkout_files().items():
        assert (PAGE_DIRECTORY / name).read_text(encoding="utf-8") == text, f"{name} is stale: run scripts/generate"


def test_chapters_are_in_the_configured_order(render_page):
    page = render_page("Text.", '["explore", "week.md", "geometry"]')
    assert re.findall(r'data-chapter="(\w+)"', page) == ["explore", "week", "geometry"]
    assert re.findall(r'<li><a href="#\w+">(.*?)</a>', page)[:3] == ["Explore", "Week one", "Geometry"]
    targets = re.findall(r'(?:href="#|data-show=")([\w-]+)', page)
    assert "map" not in targets
    assert all(f'id="{target}"' in page for target in targets)


def test_text_maths_values_and_images(render_page, tmp_path):
    (tmp_path / "my plot.png").write_bytes(encode_image(create_image(0)))
    page = render_page(
        "## Ünits & <script>\n\nIt costs $5 or $6, for {{count}} flags, but `{{count}}` is code.\n\n"
        "$$\n\\begin{pmatrix}1 & 2 \\\\ 3 & 4\\end{pmatrix} \\qquad \\text{<b>}\n$$\n\n![A plot](<my plot.png>)\n\n"
        "```python\nprint(1 < 2)\n```\n"
    )
    assert '<h3 id="ünits-script">Ünits &amp; &lt;script&gt;</h3>' in page
    assert 'costs $5 or $6, for <span data-live="count" data-prepared>27</span> flags, but <code>{{count}}' in page
    assert page.count("<mtr>") == 2
    assert "<mtext>&lt;b&gt;</mtext>" in page
    assert re.search(r'<img src="images/\w+\.png" alt="A plot"', page)
    assert "print(1 &lt; 2)</textarea>" in page


def test_a_figure_with_settings_has_a_separate_scope(render_page):
    page = render_page(
        "::: figure rank\n:::\n\n::: figure rank name=north flags=nordic k=2\n**Up north.**\n:::\n\n"
        "{{north.count}} beside {{count}}"
    )
    assert re.search(r'name="k"[^>]* max="26" value="5"', page)
    assert "From the mean to the flag" in page
    assert re.search(r'name="north.k"[^>]* max="7" value="2"', page)
    assert "Up north." in page
    assert re.search(r'"north.count"[^>]*>8</span> beside <span[^>]*>27<', page)


def test_scoped_settings_have_a_prefix_in_the_link(preparer):
    scoped_figures = {"north": {"figure": "rank", "settings": {"flags": "nordic"}}}
    lesson = Lesson(preparer.stores, {}, plan_lesson({}, {}).outline | {"own": scoped_figures})
    asyncio.run(lesson.open_link({"k": "9", "north.k": "3"}))
    for part, count in (("rank", 27), ("north", 8)):
        scope, figure = lesson.find(part)
        asyncio.run(scope.session.draw_scene(figure, 780))
        assert len(asyncio.run(scope.session.compute_result("flags"))["labels"]) == count
    assert lesson.get_link() == {"k": "9", "north.k": "3"}
    assert lesson.get_control_texts()["north.k"] == "3"


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("One\ntwo {{cuont}}", 4, "no value called “cuont”. Did you mean “count”"),
        ("{{map.count}}", 3, "no figure with settings of its own"),
        ("::: figure mpa\n:::", 3, "no figure called “mpa”"),
        ("::: figure\n:::", 3, "and one name"),
        ("::: figur map\n:::", 3, "Did you mean “figure”"),
        ("::: figure map flag=asia\n:::", 3, "no setting called “flag”"),
        ("::: figure rank k=many\n:::", 3, "“k” must be a whole number"),
        ("::: figure map flags=de,fr\n:::", 3, "three different flags"),
        ("::: figure map\n:::\n\n::: figure map\n:::", 6, "“map” is already taken by week.md:3"),
        ("## A {#one}\n\n## B {#one}", 5, "“one” is already taken"),
        ("::: figure map\nCaption", 3, "never closed"),
        ("::: note\n::: fold More\nText\n:::\n:::", 3, "more colons"),
        ("::: fold A\nText\n\n## Next\n\n::: note\nB\n:::", 3, "never closed.* before line 8"),
        (":::: screen\n::: fold A\nText\n::::", 4, "never closed"),
        ("Text\n:::", 4, "closes nothing"),
        ("::: note Mind this\n:::", 3, "takes no arguments"),
        ("::: screen k=2\nText\n:::", 3, "takes no arguments"),
        ("::: with\nText\n:::", 3, "at least one figure"),
        ("::: panel members flags=nordic\n:::", 3, "takes no settings"),
        ("::: panel members\nText\n:::", 3, "shows no text"),
        ("::: figure rank k=2 k=3\n:::", 3, "“k” is given twice"),
        ('::: figure rank k="2\n:::', 3, "quotation mark"),
        ("\n::: fold {{cuont}} flags\nText\n:::", 4, "no value called"),
        ("```python\nx = 1\n\n## Next", 3, "code block is never closed"),
        ("```python\nx = 1\n\nText\n\n```python\ny = 2\n```", 3, "code block is never closed"),
        ("| a | b |\n|-|-|\n| $|x|$ | 2 |", 5, "4 cells, but the table has 2"),
        ("::: question q choice\nQ?\n\n- [x] A\n> Yes.\n- [ ] B\n:::", 7, "splits the list"),
        ("::: question q choice\nQ?\n\n- [x] A\n* [ ] B\n:::", 7, "splits the list"),
        ("::: question q choice\nQ?\n\n- [x] A\n[ ] B\n:::", 3, "at least two options"),
        ("::: question q task within=1\nQ?\n\n- [x] `k == 2`\n:::", 3, "only to a number question"),
        ("[Try](?example=nope)", 3, "no example called “nope”"),
        ("::: figure rank example=nope\n:::", 3, "no example called “nope”"),
        ("[Try](?example=penguins&example-options=--leave-out+yaer)", 3, "yaer"),
        ("[Try](?example=penguins&data-colour-by=iland)", 3, "no column called “iland”"),
        ("::: figure data-map example=penguins data-colour-by=iland\n:::", 3, "no column called “iland”"),
        ("::: figure data-map example=penguins data-shape-by=body_mass_g\n:::", 3, "a few groups"),
        ("[Try](?flags=de,fr)", 3, "three different flags"),
        ("[Try](?k=2&k=3)", 3, "given twice"),
        ("[Try](?north.k=2)", 3, "no figure with settings of its own called “north”"),
        ("::: figure rank name=north\n:::\n[Try](?north.kk=2)", 5, "no setting called “kk”"),
        ("There are {{count} flags.", 3, "second closing brace"),
        ("$n = {{count}}$", 3, "cannot be inside TeX"),
        ("a\n$ x_i $", 4, "starts no formula"),
        ("The value $\\lambda is large.", 3, "starts no formula"),
        ("$$\nx = 1\n\nText", 3, "never closed"),
        ("So \\(x_i\\) is", 3, "Write TeX between"),
        ("\\[\n\\alpha = 1\n\\]", 3, "Write TeX between"),
        ("\\begin{align}\na &= b\n\\end{align}", 3, "between lines of"),
        ("$95%$", 3, "starts a comment"),
        ("$a & b$", 3, "got '&'"),
        ("$\\eqref{one}$", 3, "not supported"),
        ("$\\phase{x}$", 3, "not supported"),
        ("See [it](#nowhere).", 3, "no link target called “nowhere”"),
        ("See [it](#map).", 3, "“map” is not in this lesson"),
        ("[Try](?kk=3)", 3, "no setting called “kk”"),
        ("[Notes](notes.pdf)", 3, "is not published"),
        ("![A](lost.png)", 3, "no image at"),
        ("a\nb $\\frac{1}{2$", 4, "expected '}'"),
        ("$\\lamda$", 3, r"Unsupported function name: \\lamda"),
        ("$$\nx^\n$$", 3, "argument is missing"),
        ("$\\frac{1}$", 3, "Unexpected end of input"),
        ("# Again", 3, "one title"),
    ],
)
def test_an_error_stops_the_build_at_its_line(render_page, text, line, message):
    with pytest.raises(InputError, match=rf"week\.md:{line}: .*{message}"):
        render_page(text)


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5, or US$ 6, for file_name and $7.",
        "Costs in $ and in £. Escaped: \\$\\$, \\[1\\] and \\(a\\). Code: `$$`, `\\(x_i\\)`, `{{count}`.",
        "C:\\data\\flags costs $5, and $x_i$ is a formula.",
        "$\\frac{{k}}{2} + x^{{k}} + 5\\%$\n\n$$\nx = 1 % a comment\n$$",
        "````markdown\n```python\nx\n```\n````\n\n> ```\n> x\n> ```\n\n- ```\n  ```\n\n```\nlast\n```",
        "| a | b |\n|-|-|\n| $\\|x\\|$ | |\n| 1 |\n\n> a | b | c\n> -|-|-\n> 1 | 2 | 3",
        "::: question q choice\nQ?\n\n- a list in the prompt\n\n* [x] A\n* [ ] B\n> The hint.\n\n- a later list\n:::",
        "[Yours](?data-colour-by=pH) [Ours](?example=penguins&data-colour-by=island&data-shape-by=sex)",
        "[Plain](?example=penguins&data-colour-by=-) [Elsewhere](https://example.org/?a.b=1&a.b=2)",
    ],
)
def test_valid_text_that_resembles_an_error_builds(render_page, text):
    assert "Week one" in render_page(text)


def test_a_fold_title_may_have_quotation_marks(render_page):
    page = render_page('::: fold Why isn\'t it "centred" at k=2?\nText\n:::')
    assert "<summary>Why isn't it &quot;centred&quot; at k=2?</summary>" in page


def test_titles_and_contents_render_maths_and_live_values(render_page):
    text = "$\\lambda$ of {{count}} [flags](#week)"
    page = render_page(f"## {text}\n\n::: fold {text}\nText\n:::", title=f"# {text}\n\n")
    rendered = '<math><mi>λ</mi></math> of <span data-live="count" data-prepared>27</span> '
    assert page.count(f'{rendered}<a href="#week">flags</a>') == 3  # the title, the heading and the fold
    assert page.count(f"{rendered}flags</a>") == 2  # the contents


def test_a_link_sets_several_scopes_or_none(preparer):
    scoped_figures = {"north": {"figure": "rank", "settings": {"flags": "nordic"}}}
    lesson = Lesson(preparer.stores, {}, plan_lesson({}, {}).outline | {"own": scoped_figures})
    asyncio.run(lesson.set_texts({"k": "9", "north.k": "3"}, lesson.scopes[""]))
    assert lesson.get_link() == {"k": "9", "north.k": "3"}
    with pytest.raises(InputError, match="three different flags"):
        asyncio.run(lesson.set_texts({"k": "4", "north.flags": "de,fr"}, lesson.scopes[""]))
    assert lesson.get_link() == {"k": "9", "north.k": "3"}


def test_a_rebuild_with_the_same_formulas_does_not_start_node(render_page, monkeypatch):
    render_page("$a + b$")
    monkeypatch.delattr("flagpca.site.markdown.tex.run_node")
    assert "<mi>b</mi>" in render_page("Edited: $a + b$")


def test_a_figure_can_select_an_example(render_page):
    assert "342 samples from penguins.csv" in render_page("::: figure data-map name=birds example=penguins\n:::")
    with pytest.raises(InputError, match=r"week.md:3: There is no example called “puffins”"):
        render_page("::: figure data-map name=birds example=puffins\n:::")
