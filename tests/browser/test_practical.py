"""A whole practical in the page: choose, prepare, read, and take it away."""

import re
from zipfile import ZipFile

import numpy as np
from playwright.sync_api import expect

from tests.browser.test_access import find_axe_violations
from tests.support import oracle
from tests.support.studies import EVENTS, compute_log_cpm, simulate_contest, simulate_experiment


def upload_csv(reader, name, text, input_name="dataset"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    reader.page.locator(f"[data-input={input_name}]").set_input_files(file)
    return reader.get_results("data")


def test_projecting_leaving_out_and_undoing(reader):
    frame, page = simulate_contest(), reader.open().page
    upload_csv(reader, "contest.csv", frame.iloc[:28].to_csv())
    page.get_by_label("Role of points").select_option("supplementary")
    reader.get_results("data")
    page.get_by_text("Prepare, project and add files").click()
    page.get_by_label("or project").select_option("meeting=trial")
    reader.get_results("data")
    result = upload_csv(reader, "late.csv", frame.iloc[28:, ::-1].to_csv(), "project-file")
    oracle.assert_result(result, frame[EVENTS].iloc[:22].to_numpy(), standardize=True)
    assert result["projected"]["labels"] == list(frame.index[22:])
    assert result["supplementary"]["variables"] == ["points"]

    figure = reader.locate_figure("data-map")
    figure.get_by_text("Colours, names and selection").click()
    figure.get_by_label("Find a sample").fill("athlete q")
    expect(figure.locator(".card")).to_contain_text("Rebuilt")
    reader.locate_canvas("data-outliers")
    assert find_axe_violations(reader) == []
    figure.get_by_role("button", name="Leave out").click()
    assert reader.get_results("data")["labels"] == list(frame.index[:22].drop("Athlete Q"))
    figure.get_by_role("button", name="Undo").click()
    assert reader.get_results("data") == result
    figure.get_by_role("button", name="Flip PC1").click()
    np.testing.assert_allclose(np.array(reader.get_results("data")["scores"])[:, 0], -np.array(result["scores"])[:, 0])
    reader.locate_figure("data-scree")
    reader.expect_description("data-scree", re.compile("Kaiser.*suggests 2 components"))


def test_counts_with_a_sheet_to_a_report(reader):
    (counts, sheet), page = simulate_experiment(), reader.open().page
    oracle.assert_result(upload_csv(reader, "counts.csv", counts.to_csv()), compute_log_cpm(counts).to_numpy())
    page.get_by_text("Prepare, project and add files").click()
    upload_csv(reader, "sheet.csv", sheet.to_csv(index=False), "samples")
    figure = reader.locate_figure("data-map")
    figure.get_by_text("Colours, names and selection").click()
    figure.get_by_label("Shape by").select_option(label="line")
    reader.expect_description(
        "data-map", re.compile(r"Per million, log₂\(x \+ 1\), top 500.*colour: dose · shape: line")
    )
    expect(page).to_have_url(re.compile(r"\?data-shape-by=%23\d$"))
    with page.expect_download() as download:
        page.get_by_role("button", name="Report and all files").click()
    with ZipFile(download.value.path()) as archive:
        assert "shape: line" in archive.read("report.html").decode()
        assert b"def signs" in archive.read("reproduce.py")
    code = """import pandas, sklearn.decomposition
frame = pandas.DataFrame(table, labels, variables)
print(np.allclose(abs(sklearn.decomposition.PCA(2, svd_solver="full").fit_transform(frame)), abs(table_scores[:, :2])))
print(pandas.DataFrame(sheet).dose[1])"""
    assert page.evaluate("code => flagpca.run(code)", code) == "True\ntreated\n"


def test_the_digits_and_the_check_with_scikit_learn(reader):
    page = reader.open("?example=handwritten-digits").page
    assert len(reader.get_results("data")["labels"]) == 200
    reader.expect_description("data-loadings", re.compile("as pictures"))
    page.get_by_role("button", name="Check with scikit-learn").click()
    residuals = reader.locate_slot("scipy-checks").locator("td:last-child")
    expect(residuals).to_have_count(3, timeout=90_000)
    assert all(float(text.replace("−", "-")) < 1e-9 for text in residuals.all_text_contents())
