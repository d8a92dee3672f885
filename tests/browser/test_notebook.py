import nbformat

from tests.support.notebooks import get_markdown_text, load_embedded_data


def download_notebook(page, button):
    with page.expect_download() as download:
        button.click()
    nbformat.validate(notebook := nbformat.read(download.value.path(), as_version=4))
    return notebook


def test_the_notebook_is_what_is_on_screen(reader, web_root):
    nbformat.validate(nbformat.read(web_root / "course/pca/lesson.ipynb", as_version=4))
    page = reader.open("?flags=nordic&k=3").page
    assert not [request for request in reader.requests if "notebook" in str(request)]
    cell, link = page.locator("[data-cell=data-scree] textarea"), page.get_by_role("link", name="Notebook")
    cell.evaluate("editor => editor.value = 'print(labels)'")
    notebook = download_notebook(page, link)
    stored = load_embedded_data(notebook)[""]
    assert (len(stored["Z"]), stored["k"]) == (8, 3)
    assert "These 8 flags" in get_markdown_text(notebook)
    assert 'load("labels")\nprint(labels)' in [cell.source for cell in notebook.cells]

    table = {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"name,a,b\nAda,1.5,2\nBo,3,5.5\nCy,4,4\nDi,7,1"}
    page.locator("[data-panel=data-input] input[type=file]").first.set_input_files(table)
    assert "Ada" in reader.get_results("data")["labels"]
    for answer, is_included in (("Leave it out", False), ("Include my data", True)):
        link.click()
        notebook = download_notebook(page, page.get_by_role("button", name=answer))
        assert ("Ada" in load_embedded_data(notebook)[""]["labels"]) == is_included
