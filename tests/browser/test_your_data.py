import gzip
import html
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.readers.test_formats import save_npy
from tests.readers.test_inference import TISSUES, write_gene_table
from tests.readers.test_open_questions import CASES
from tests.support import oracle
from tests.support.contents import FIGURES_BY_CHAPTER
from tests.support.images import create_image, create_zip, encode_image
from tests.support.tables import HEADER, LABELS, NUMBERS, ROWS, encode_ods, encode_xlsx, format_csv

CLEAN_CSV = format_csv([HEADER, *ROWS])
MARKUP = "<img src=x onerror=window.hacked=1>"


def upload_files(reader, files):
    payloads = [
        {"name": name, "mimeType": "", "buffer": content.encode() if isinstance(content, str) else content}
        for name, content in files.items()
    ]
    reader.page.set_input_files('input[type=file][data-input="dataset"]', payloads)
    reader.wait_until_ready()


def test_tables_match_scikit_learn_and_stay_in_the_browser(reader):
    reader.open()
    for name, content in {
        "secret.csv": format_csv([HEADER, *ROWS], ";", lambda number: str(number).replace(".", ",")).encode("cp1252"),
        "secret.txt": format_csv([HEADER, *ROWS], "\t").encode("utf-16"),
        "secret.xlsx": encode_xlsx([HEADER, *ROWS]),
        "secret.ods": encode_ods([HEADER, *ROWS]),
    }.items():
        assert any("calamine" in request.url for request in reader.requests) == name.endswith("ods")
        upload_files(reader, {name: content})
        expect(reader.locate_slot("data-summary")).to_contain_text(name)
        assert reader.get_results("data")["labels"] == LABELS
        oracle.assert_result(reader.get_results("data"), NUMBERS, standardize=True)
    reader.locate_figure("data-map").get_by_label("Biplot").check()
    reader.expect_description("data-map", re.compile(r"Standardised · arrows: loadings × \d"))
    with reader.page.expect_download() as download:
        reader.page.get_by_role("button", name="Scores", exact=True).click()
    scores = np.loadtxt(download.value.path(), delimiter=",", skiprows=1, usecols=(2, 3, 4, 5), encoding="utf-8-sig")
    np.testing.assert_allclose(scores, oracle.fit_reference_pca(NUMBERS, True)[1], atol=1e-9)

    for request in reader.requests:
        assert request.method == "GET"
        assert request.post_data is None
        assert re.match(rf"blob:|data:|https://flagcdn.com/w160/\w\w.png$|{reader.base_url}[\w/.-]*$", request.url)
    assert not re.search(
        "secret|Gent|length",
        " ".join([reader.page.url, *(request_record.url[:200] for request_record in reader.requests)]),
    )


def test_the_preview_changes_how_a_table_is_read(reader):
    preview = reader.open().page.locator(".preview")
    upload_files(reader, {"a.csv": CLEAN_CSV})
    preview.get_by_label("Standardise").uncheck()
    oracle.assert_result(reader.get_results("data"), NUMBERS)
    reader.expect_description("data-map", re.compile("Not standardised"))

    upload_files(reader, {"b.csv": CLEAN_CSV.replace(str(NUMBERS[3, 2]), "14o2.5")})
    expect(reader.alert).to_contain_text(re.compile("mass.*row 5.*14o2.5.*“Codes for a gap”.*“Left out”"))
    expect(preview.locator(".problem")).not_to_contain_text("--")
    oracle.assert_result(reader.get_results("data"), NUMBERS)
    preview.get_by_label("Role of mass").select_option("out")
    oracle.assert_result(reader.get_results("data"), NUMBERS[:, [0, 1, 3]], standardize=True)

    upload_files(reader, {"c.csv": "a;b\n1,234;7\n2,500;3\n9,001;4\n5;"})
    expect(reader.alert).to_contain_text("ambiguous")
    preview.get_by_role("button", name="The decimal mark is a comma").click()
    expect(reader.alert).to_contain_text("gaps")
    preview.get_by_role("button", name="Leave out 1 of the samples").click()
    expect(reader.locate_slot("data-summary")).to_contain_text("row 5")
    preview.get_by_label("Fill gaps").check()
    oracle.assert_result(reader.get_results("data"), [[1.234, 7], [2.5, 3], [9.001, 4], [5, 14 / 3]], standardize=True)

    upload_files(reader, {"d.csv": format_csv(zip(HEADER, *ROWS, strict=True))})
    preview.get_by_role("button", name="Accept the recommended answer").click()
    assert reader.get_results("data")["labels"] == LABELS
    preview.get_by_label("Transpose").uncheck()
    expect(reader.locate_slot("data-summary")).to_contain_text("4 samples of 7 variables")


def test_every_decision_shows_and_can_be_undone(reader):
    page = reader.open().page
    preview, summary = page.locator(".preview"), reader.locate_slot("data-summary")
    towns = ["Plzeň", "Čáslav", "Říčany", "Kolín", "Tábor", "Písek", "Cheb"]
    rows = [["town", 0, 15, 30, 60], *zip(towns, *NUMBERS.T.tolist(), strict=True)]
    text = format_csv([*rows, ["Celkem", *NUMBERS.sum(axis=0).round(2).tolist()]], ";")
    upload_files(reader, {"a.csv.gz": gzip.compress(text.encode("cp1250"))})
    oracle.assert_result(reader.get_results("data"), NUMBERS, standardize=True)
    expect(summary).to_contain_text(re.compile(r"read as Windows-125.*Celkem \(row 9\).*Variables: 0, 15, 30, 60"))
    preview.get_by_text("More about").click()
    preview.get_by_label("Encoding").select_option("Windows-1250")
    reader.get_results("data")
    preview.get_by_role("button", name="Keep Celkem").click()
    assert reader.get_results("data")["labels"] == [*towns, "Celkem"]
    preview.get_by_text("Prepare, project").click()
    for sample, labels in (("Paris", [*towns, "Celkem"]), ("Cheb", [*towns[:-1], "Celkem"])):
        preview.get_by_label("Leave out a sample").fill(sample)
        preview.get_by_label("Leave out a sample").press("Enter")
        assert reader.get_results("data")["labels"] == labels
    preview.get_by_role("button", name="Undo leaving out").click()
    assert len(reader.get_results("data")["labels"]) == 8

    upload_files(reader, {"b.csv": write_gene_table("Protein", TISSUES, "protein chain {}")})
    expect(preview.get_by_role("group", name="Questions")).to_contain_text("in columns")
    expect(summary).to_contain_text("a.csv")
    preview.get_by_role("button", name="Each column is a sample").click()
    assert reader.get_results("data")["labels"] == TISSUES
    expect(summary).to_contain_text(re.compile(r"and \d+ more.*notes.csv \(in “Report and all files”\)"))


def test_one_click_accepts_every_recommended_answer(reader):
    preview = reader.open().page.locator(".preview")
    for case in ("answers beside an age", "long, with a limit", "stacked", "0 among logarithms, in rows"):
        text, recommendations, expected = CASES[case]
        upload_files(reader, {"a.csv": text})
        questions = preview.get_by_role("group", name="Questions")
        expect(questions.get_by_role("listitem")).to_have_count(len(recommendations))
        expect(questions).not_to_contain_text("--")
        questions.get_by_role("button", name="Accept the").click()
        oracle.assert_result(reader.get_results("data"), expected, standardize=True)
        expect(questions).to_have_count(0)

    upload_files(reader, {"a.csv": CASES["stacked"][0]})
    preview.get_by_role("button", name="Read table 2").click()
    expect(preview.get_by_label("Table", exact=True)).to_have_value("2")
    upload_files(reader, {"a.npy": save_npy(NUMBERS)})
    oracle.assert_result(reader.get_results("data"), NUMBERS, standardize=True)
    upload_files(reader, {"a.xls": "<html><table><tr><td>1</td></tr></table></html>"})
    expect(reader.alert).to_contain_text("is an HTML page")


def test_an_embed_keeps_an_examples_recipe(reader):
    page = reader.open().page
    page.get_by_role("button", name="Palmer penguins").click()
    expect(reader.locate_slot("data-summary")).to_contain_text("penguins")
    page.locator(".preview").get_by_label("Role of body_mass_g").select_option("out")
    expect(reader.locate_slot("data-summary")).to_contain_text("of 3 variables")
    result = reader.get_results("data")
    reader.locate_figure("data-map").get_by_role("button", name="Embed").click()
    expect(snippet := reader.locate_figure("data-map").locator(".snippet textarea")).to_have_value(re.compile("src="))
    page.goto(html.unescape(re.search('src="(.*?)"', snippet.input_value())[1]))
    reader.expect_description("data-map", re.compile("penguins"))
    assert reader.get_results("data") == result


def test_pasting_and_dropping(reader):
    box = reader.open().page.get_by_label("Paste cells")
    transfer = "const data = new DataTransfer(); const options = {bubbles: true, cancelable: true};"
    box.evaluate(
        f"(box, text) => {{ {transfer} data.setData('text/plain', text);"
        "box.dispatchEvent(new ClipboardEvent('paste', {...options, clipboardData: data})) }",
        format_csv([HEADER, *ROWS], "\t"),
    )
    assert reader.get_results("data")["labels"] == LABELS
    box.evaluate(
        f"(box, text) => {{ {transfer} data.items.add(new File([text], 'dropped.csv'));"
        "box.dispatchEvent(new DragEvent('drop', {...options, dataTransfer: data})) }",
        format_csv([HEADER, *ROWS[:5]]),
    )
    assert reader.get_results("data")["labels"] == LABELS[:5]


@pytest.mark.parametrize("upload_method", ["files", "zip", "folder"])
def test_images_match_scikit_learn(reader, tmp_path, upload_method):
    kinds = ("PNG", "BMP", "TIFF", "GIF", "WEBP", "JPEG")
    files = {
        f"{index}.{kind}": encode_image(create_image(index), kind, subsampling=0) for index, kind in enumerate(kinds)
    }
    uploads = files | {"9.heic": b"no"}
    reader.open()
    if upload_method == "folder":
        for index, (name, content) in enumerate(uploads.items()):
            (tmp_path / f"group{index // 3}").mkdir(exist_ok=True)
            (tmp_path / f"group{index // 3}" / name).write_bytes(content)
        reader.page.set_input_files("[data-input=folder]", tmp_path)
    else:
        upload_files(reader, uploads if upload_method == "files" else {"all.zip": create_zip(uploads)})
    oracle.assert_result(reader.get_results("data"), list(map(oracle.vectorize_image, files.values())), tolerance=2e-3)
    expect(reader.locate_slot("data-summary")).to_contain_text("9.heic” was left out: HEIC")
    for name in set(FIGURES_BY_CHAPTER["data"]) - {"data-circle"}:
        assert len(reader.capture_canvas(name)) > 10_000


def test_markup_stays_text(reader):
    reader.open()
    upload_files(
        reader, {f"{MARKUP}.csv": CLEAN_CSV.replace("Århus", MARKUP).replace("mass", MARKUP).replace("north", MARKUP)}
    )
    reader.locate_canvas("data-map").press("ArrowRight")
    expect(reader.page.locator(".tip")).to_contain_text(MARKUP)
    reader.locate_figure("data-loadings").get_by_role("button", name="Numbers").click()
    expect(reader.locate_slot("data-loadings-numbers")).to_contain_text(MARKUP)
    upload_files(
        reader,
        {f'"{MARKUP}{index}.png': encode_image(create_image(index)) for index in range(3)}
        | {f"{MARKUP}.svg": "<svg/>"},
    )
    reader.capture_canvas("data-map")
    expect(reader.locate_slot("data-neighbours")).to_contain_text(MARKUP)
    assert reader.page.locator("img[src=x]").count() == 0
    assert reader.page.evaluate("window.hacked") is None


def test_a_cancel_leaves_the_previous_result(reader):
    reader.open()
    upload_files(reader, {"a.csv": CLEAN_CSV})
    large_image = encode_image(create_image(0, (4000, 3000)))
    reader.page.set_input_files(
        "[data-input=dataset]",
        {"name": "a.zip", "mimeType": "", "buffer": create_zip({f"{index}.png": large_image for index in range(15)})},
    )
    expect(reader.page.locator(".progress")).to_contain_text("Decoding image")
    reader.page.get_by_role("button", name="Cancel").click()
    assert reader.get_results("data")["labels"] == LABELS
    expect(reader.alert).to_be_empty()
    expect(reader.page.locator(".cancelled")).to_contain_text("Cancelled")
    reader.page.locator(".preview").get_by_label("Standardise").uncheck()
    oracle.assert_result(reader.get_results("data"), NUMBERS)


def test_many_images_have_a_first_map_that_a_cancel_takes_back(reader):
    rng = np.random.default_rng(0)
    coarse = (rng.integers(0, 256, (2, 3, 3)) * np.linspace(1, 0.1, 18).reshape(2, 3, 3) for _ in range(1500))
    files = {
        f"{index}.bmp": encode_image(Image.fromarray(np.uint8(pixels)).resize((90, 60)), "BMP")
        for index, pixels in enumerate(coarse)
    }
    reader.open().locate_canvas("data-map")
    reader.page.set_input_files("[data-input=dataset]", {"name": "a.zip", "mimeType": "", "buffer": create_zip(files)})
    expect(reader.locate_canvas("data-map")).to_have_attribute(
        "aria-label", re.compile("1,500 samples"), timeout=120_000
    )
    reader.page.get_by_role("button", name="Cancel").click()
    reader.expect_description("data-map", re.compile("240 samples"))


def test_the_examples(reader):
    page = reader.open().page
    page.get_by_role("button", name="Palmer penguins").click()
    assert reader.get_results("data")["explained_variance_ratio"][0] == pytest.approx(0.6884, abs=1e-4)
    expect(reader.locate_slot("data-summary")).to_contain_text(re.compile("342 samples of 4 variables.*Gorman"))
    page.locator(".preview").get_by_label("Standardise").uncheck()
    expect(page).to_have_url(re.compile("example=penguins&example-standardise=0"))
    reader.locate_figure("data-map").get_by_role("combobox", name="Up").select_option("3")
    expect(page).to_have_url(re.compile("data-y=3"))
    page.reload()
    assert reader.get_results("data")["explained_variance_ratio"][0] > 0.999
    reader.expect_description("data-map", re.compile("penguins.*Up is PC3"))
    page.get_by_role("button", name="Simulated genotypes").click()
    expect(reader.locate_slot("data-summary")).to_contain_text(re.compile("240 samples.*are simulated"))
    page.evaluate("flagpca.setFlags('nordic')")
    upload_files(reader, {"a.csv": CLEAN_CSV})
    page.go_back()
    expect(page).to_have_url(reader.base_url)
    assert reader.get_results("data")["labels"] == LABELS
