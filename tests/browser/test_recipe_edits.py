"""Each edit of a recipe in the page is a transaction."""

import re
from random import Random

from playwright.sync_api import expect

from tests.browser.test_practical import upload_csv
from tests.recipe.test_edits import COLUMNS, SHEET, TABLE, TOWNS
from tests.support.genomes import format_vcf, simulate
from tests.support.images import create_image, encode_image


def create_payload(name, content):
    return {"name": name, "mimeType": "", "buffer": content}


def enter_text(reader, label, text):
    field = reader.page.locator(".preview").get_by_label(label)
    field.fill(text)
    field.press("Enter")
    return reader.get_results("data")


def test_edits_are_refused_or_kept_and_can_be_undone(reader):
    page = reader.open().page
    preview, random = page.locator(".preview"), Random(0)
    page.set_input_files("[data-input=dataset]", create_payload("a.csv", TABLE.encode("cp1250")))
    history = [reader.get_results("data")]
    for summary in ("Prepare, project", "More about"):
        preview.get_by_text(summary).click()
    edits = [
        lambda: enter_text(reader, "Leave out a sample", "Cheb"),
        lambda: enter_text(reader, "Project a sample", "#1"),
        lambda: preview.get_by_label("Role of pH").select_option("out"),
        lambda: preview.get_by_label("Standardise").uncheck(),
    ]
    for edit in random.sample(edits, len(edits)):
        assert enter_text(reader, "Leave out a sample", "cheb") == history[-1]
        expect(reader.alert).to_contain_text("no sample called “cheb”")
        edit()
        history.append(reader.get_results("data"))
        assert history[-1] != history[-2]
        expect(reader.alert).to_be_empty()
    preview.get_by_label("Encoding").select_option("Windows-1251")
    result = reader.get_results("data")
    assert result["scores"] == history[-1]["scores"]
    assert result["projected"]["labels"] == ["Plzeт"]
    for expected in reversed(history):
        preview.get_by_role("button", name="Undo the last change").click()
        assert reader.get_results("data") == expected
    expect(preview.get_by_role("button", name="Undo")).to_have_count(0)


def test_sample_sheets_colours_and_files_without_data(reader):
    page = reader.open().page
    preview = page.locator(".preview")
    upload_csv(reader, "a.csv", TABLE)
    figure = reader.locate_figure("data-map")
    figure.get_by_text("Colours, names and selection").click()
    figure.get_by_label("Colour by").select_option(label="pH")
    preview.get_by_text("Prepare, project").click()
    upload_csv(reader, "s.csv", SHEET, "samples")
    preview.get_by_label("Make supplementary").select_option("age")
    assert reader.get_results("data")["supplementary"]["variables"] == ["age"]
    preview.get_by_role("button", name="Remove “added sheet”").click()
    assert "supplementary" not in reader.get_results("data")
    preview.get_by_role("button", name="Undo the last change").click()
    assert reader.get_results("data")["supplementary"]["variables"] == ["age"]

    upload_csv(reader, "junk.csv", "Dear all,\nsee you on Monday.\nRegards\n")
    expect(reader.alert).not_to_be_empty()
    preview.get_by_role("button", name="Adjust how “junk.csv” is read").click()
    expect(preview).to_contain_text("How junk.csv was read")
    preview.get_by_role("button", name="Back to the data on show").click()
    preview.get_by_label(f"Role of {COLUMNS[0]}").select_option("out")
    assert reader.get_results("data")["variables"] == COLUMNS[1:]
    reader.expect_description("data-map", re.compile("colour: pH"))
    expect(page).to_have_url(re.compile(r"\?data-colour-by=%23\d$"))

    page.evaluate(
        """text => {
          const [input, transfer] = [document.querySelector("[data-input=dataset]"), new DataTransfer()];
          transfer.items.add(new File([text], "b.csv"));
          input.files = transfer.files;
          input.dispatchEvent(new Event("change", {bubbles: true}));
          document.querySelector("[data-choice=standardize]").click();
        }""",
        TABLE,
    )
    assert reader.get_results("data")["labels"] == TOWNS
    expect(reader.locate_slot("data-summary")).to_contain_text("b.csv: 10 samples of 5 variables, standardised")


def test_projected_genotypes_and_photos_keep_their_identity(reader):
    page = reader.open().page
    upload_csv(reader, "a.vcf", format_vcf(simulate(sample_count=12, variant_count=120)[0]))
    page.get_by_text("Prepare, project").click()
    enter_text(reader, "Project a sample", "s1")
    page.get_by_label("Project samples that lack most calls").uncheck()
    assert reader.get_results("data")["projected"]["labels"] == ["s1"]

    photos = [create_payload(f"{number}.png", encode_image(create_image(number))) for number in range(4)]
    page.set_input_files("[data-input=dataset]", photos)
    reader.get_results("data")
    page.set_input_files("[data-input=project-file]", create_payload("2.png", encode_image(create_image(9))))
    reader.get_results("data")
    reader.locate_figure("data-average").get_by_label("Image", exact=False).first.select_option(
        label="2.png (projected)"
    )
    reader.expect_description("data-map", re.compile(r"2.png \(projected\) is picked"))
    expect(reader.locate_figure("data-map").get_by_role("button", name="Leave out")).to_have_count(0)


def test_own_figures_and_links_in_the_text(reader, sites, web_root, host):
    chapter = (
        "# Notes\n\n[Try](?example=penguins&data-colour-by=island#data-map)\n\n"
        "::: figure data-map name=birds example=penguins\nPenguins.\n:::\n"
    )
    sources = {"lesson.toml": 'chapters = ["notes.md", "data"]', "notes.md": chapter}
    sites.deploy(web_root / "edits", flags="bundled", sources=sources)
    reader.base_url = f"{host}/edits/"
    page = reader.open().page
    reader.expect_description("birds", re.compile("342 samples"))
    figure = reader.locate_figure("birds")
    reader.locate_canvas("birds").press("ArrowRight")
    figure.get_by_role("button", name="Leave out").click()
    reader.expect_description("birds", re.compile("341 samples"))
    figure.get_by_role("button", name="Undo").click()
    reader.expect_description("birds", re.compile("342 samples"))
    assert len(reader.get_results("data")["labels"]) == 240

    for has_own_data in (False, True):
        if has_own_data:
            upload_csv(reader, "a.csv", TABLE)
        page.get_by_role("button", name="Try", exact=True).click()
        assert len(reader.get_results("data")["labels"]) == 342
        reader.expect_description("data-map", re.compile("penguins.*colour: island"))
