from io import BytesIO
from xml.etree import ElementTree

from PIL import Image
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.test_your_data import CLEAN_CSV, upload_files
from tests.support.contents import FIGURES, IMAGES_ONLY


def download_figure(reader, figure, kind):
    with reader.page.expect_download() as download_event:
        reader.locate_figure(figure).get_by_role("button", name=kind).click()
    assert download_event.value.suggested_filename == f"{figure}.{kind.lower()}"
    return BytesIO(download_event.value.path().read_bytes())


def test_figures_download_in_their_current_state(reader):
    reader.open("?pick=ee")
    assert not any("matplotlib" in request.url for request in reader.requests)
    with reader.page.expect_download():
        reader.locate_figure("map").get_by_role("button", name="PNG").click()
        expect(reader.page.locator(".progress")).to_contain_text("matplotlib")
    for name in FIGURES:
        if name not in IMAGES_ONLY:
            assert PdfReader(download_figure(reader, name, "PDF")).pages[0].extract_text(), name
    assert "Estonia" in PdfReader(download_figure(reader, "compare", "PDF")).pages[0].extract_text()
    assert Image.open(download_figure(reader, "grid", "PNG")).width > 1920
    upload_files(reader, {"a.csv": CLEAN_CSV.replace("mass", "$in$ / $out")})
    assert "$in$ / $out" in "".join(
        ElementTree.parse(download_figure(reader, "data-loadings", "SVG")).getroot().itertext()
    )


def test_the_lesson_prints(reader):
    reader.open()
    pages = PdfReader(BytesIO(reader.page.pdf(format="A4"))).pages
    text = " ".join(page.extract_text() for page in pages)
    assert "Schiffels" in text
    assert "Embed" not in text
    assert "Show the Python" not in text
    assert 10 < len(pages) < 40
    assert all(page.extract_text().strip() for page in pages)


def test_the_browsers_own_print_is_complete_under_a_link(reader):
    page = reader.open("?flags=nordic").page
    page.locator(".prompt").first.evaluate("""prompt => prompt.insertAdjacentHTML(
        "beforeend", '<p>Now <button class="try">try these words</button> here.</p>')""")
    page.locator(".question").evaluate_all("""questions => questions.forEach(question => {
        question.insertAdjacentHTML("afterbegin", "<p>QUESTIONSTART</p>");
        question.insertAdjacentHTML("beforeend", "<p>QUESTIONEND</p>");
    })""")
    texts = [" ".join(pdf_page.extract_text().split()) for pdf_page in PdfReader(BytesIO(page.pdf(format="A4"))).pages]
    assert "Loading this figure" not in " ".join(texts)
    assert "Now try these words here." in " ".join(texts)
    starts, ends = ([text.count(marker) for text in texts] for marker in ("QUESTIONSTART", "QUESTIONEND"))
    assert starts == ends
    assert sum(starts) == page.locator(".question").count()


def test_the_print_button_paints_every_figure_for_paper(new_reader):
    page = new_reader(color_scheme="dark").open("?flags=nordic").page
    page.evaluate("""() => {
      window.print = () => window.themes = [...document.querySelectorAll(".stage > *")]
        .filter(element => !element.closest("details:not([open])")).map(element => element.dataset.theme)
    }""")
    page.get_by_role("button", name="Print").click()
    themes = page.wait_for_function("window.themes").json_value()
    assert set(themes) == {"light"}
    assert len(themes) > 30
