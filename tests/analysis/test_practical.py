"""Projection, supplementary variables, sheets and preparation, against Prince, SciPy and scikit-learn."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import prince
import pytest
import scipy.stats
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

import flagpca
from flagpca.analysis.interpretation import describe_components
from flagpca.cli import main
from flagpca.drawing.marks import Dots, Lines
from flagpca.maths import diagnostics
from flagpca.site.config import read_config
from flagpca.site.pages.link_settings import use_linked_example
from tests.drawing.test_readable import SCENE_WIDTHS, assert_readable
from tests.support import oracle
from tests.support.figures import find_marks, find_texts
from tests.support.images import create_image, encode_image
from tests.support.studies import EVENTS, compute_log_cpm, simulate_contest, simulate_experiment
from tests.support.tables import encode_xlsx

ROLES = {"project": "meeting=trial", "supplementary": "points"}


@pytest.fixture(autouse=True)
def input_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulate_contest().to_csv("contest.csv")
    counts, sheet = simulate_experiment()
    counts.to_csv("counts.csv")
    sheet.to_csv("sheet.csv", index=False)


def assert_close_up_to_sign(actual, expected, scale=1):
    expected = np.asarray(expected)[:, : actual.shape[1]]
    assert_allclose(actual * scale, expected * np.sign(np.sum(actual * expected, axis=0)), atol=1e-8)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_prince_agrees(seed, standardize):
    (frame := simulate_contest(seed)).to_csv("contest.csv")
    analysis = flagpca.analyse("contest.csv", **ROLES, standardize=standardize)
    fitted, others = frame[EVENTS].iloc[:22], frame[EVENTS].iloc[22:]
    reference = prince.PCA(n_components=6, rescale_with_std=standardize, engine="scipy").fit(fitted)
    assert_allclose(analysis.model.contributions, 100 * reference.row_contributions_, atol=1e-8)
    assert_allclose(analysis.model.cos2, reference.row_cosine_similarities(fitted), atol=1e-8)
    ddof_factor = np.sqrt(22 / 21) if standardize else 1
    assert_close_up_to_sign(analysis.projected["scores"], reference.transform(others), ddof_factor)
    assert analysis.projected["labels"] == list(others.index)
    assert analysis.labels == list(fitted.index)
    columns = frame.iloc[:22, :7]
    correlations = [columns.corrwith(scores) for _, scores in reference.transform(fitted).items()]
    assert_close_up_to_sign(
        np.vstack([analysis.model.correlations, analysis.supplementary["correlations"]]), np.transpose(correlations)
    )
    if standardize:
        assert_close_up_to_sign(analysis.model.correlations, reference.column_correlations)


@pytest.mark.parametrize("shape", [(9, 30), (30, 4)])
def test_a_constant_correlates_with_nothing_and_the_mean_has_no_cos2(shape):
    rows = np.random.default_rng(0).integers(0, 100, shape, np.uint8)
    rows[:, 1] = 7
    model = flagpca.fit(rows)
    assert not model.correlations[1].any()
    assert_allclose(
        model.correlations[0], [scipy.stats.pearsonr(rows[:, 0] * 1.0, item)[0] for item in model.scores.T], atol=1e-9
    )
    assert_allclose(model.cos2.sum(axis=1), 1)
    assert not flagpca.fit([[0, 1], [1, 2], [2, 3]]).cos2[1].any()


def test_the_limits_are_those_of_the_distributions():
    assert_allclose(diagnostics.CHI_SQUARED, scipy.stats.chi2.ppf(0.975, range(1, 11)), atol=1e-4)
    rows = np.random.default_rng(0).normal(size=(20_000, 8)) * [9, 5, 1, 1, 1, 1, 1, 1]
    model = flagpca.fit(rows)
    within, off = diagnostics.compute_outlier_distances(
        model.scores[:, :2], model.explained_variance[:2], model.distances
    )
    assert_allclose(off, np.linalg.norm(rows - model.inverse_transform(model.scores[:, :2]), axis=1))
    assert_allclose(
        np.mean(np.c_[within, off] > diagnostics.compute_outlier_thresholds(2, off), axis=0), 0.025, atol=0.005
    )
    outline = diagnostics.compute_confidence_ellipse(rows[:, :2]) - rows[:, :2].mean(axis=0)
    assert_allclose(np.sum(outline @ np.linalg.inv(np.cov(rows[:, :2].T)) * outline, 1), scipy.stats.chi2.ppf(0.95, 2))


@pytest.mark.parametrize("dimensions", [0, 2, 4])
def test_parallel_analysis_finds_what_was_planted(dimensions):
    random = np.random.default_rng(dimensions)
    rows = random.normal(size=(80, dimensions)) @ random.normal(size=(dimensions, 40)) + random.normal(size=(80, 40))
    pd.DataFrame(rows).add_prefix("v").to_csv("planted.csv", index=False)
    assert flagpca.analyse("planted.csv").suggested_components == dimensions


@pytest.mark.parametrize("references", [["Athlete B", "#1"], ["name=Athlete A", "points={points}"]])
def test_samples_are_chosen_by_name_number_or_value(references):
    references, frame = (
        [item.format(**simulate_contest().iloc[1]) for item in references],
        simulate_contest().iloc[:, :7],
    )
    for option in ("project", "drop"):
        analysis = flagpca.analyse("contest.csv", **{option: references})
        assert_allclose(analysis.scores, oracle.fit_reference_pca(frame.iloc[2:].to_numpy(), True)[1], atol=1e-9)
        assert (analysis.projected or {"labels": []})["labels"] == (
            list(frame.index[:2]) if option == "project" else []
        )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"project": "meeting=Trial"}, "No sample has “Trial”.*games and trial"),
        ({"drop": "venue=x"}, "no column called “venue”"),
        ({"project": "Nobody"}, "no sample called “Nobody”"),
        ({"project": ["meeting=games", "meeting=trial"]}, "at least two samples"),
        ({"samples": "sheet.csv"}, "No column of the sample sheet"),
        ({"samples": "absent.csv"}, "no file called “absent.csv”"),
        ({"project_file": "sheet.csv"}, "lacks “sprint”"),
        ({"flip": 9}, "from 1 to 7"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        flagpca.analyse("contest.csv", **options)


def test_a_step_that_cannot_apply_names_the_cell():
    frame = simulate_contest()
    frame.loc["Athlete C", "shot"] = -2
    frame.to_csv("contest.csv")
    for step in ("log", "normalize"):
        with pytest.raises(ValueError, match="“shot”, sample “Athlete C”: −2 is negative"):
            flagpca.analyse("contest.csv", **{step: True})


@pytest.mark.parametrize("rows", [1, 8])
@pytest.mark.parametrize("style", ["reordered", "transposed", "european", "workbook", "uppercase"])
def test_a_second_file_is_matched_by_name(style, rows):
    frame = simulate_contest()
    frame.iloc[:22].to_csv("first.csv")
    second = frame.iloc[22 : 22 + rows, ::-1].assign(remark="new")
    content = {
        "reordered": second.to_csv().encode(),
        "uppercase": second.rename(columns=str.upper).to_csv().encode(),
        "transposed": second.T.to_csv().encode(),
        "european": second.to_csv(sep=";", decimal=",").encode("utf-16"),
        "workbook": encode_xlsx([["name", *second], *second.reset_index().to_numpy().tolist()], cover=()),
    }[style]
    Path("second.dat").write_bytes(content)
    analysis = flagpca.analyse("first.csv", supplementary="points", project_file=Path("second.dat")).projected
    assert analysis["labels"] == list(second.index)
    assert_allclose(analysis["scores"], flagpca.analyse("contest.csv", **ROLES).projected["scores"][:rows])


def test_a_total_in_a_second_file_is_no_sample():
    frame = simulate_contest()[EVENTS]
    frame.iloc[:22].to_csv("first.csv")
    pd.concat([frame.iloc[22:], frame.iloc[22:].sum().to_frame("Total").T]).to_csv("second.csv")
    assert flagpca.analyse("first.csv", project_file="second.csv").projected["labels"] == list(frame.index[22:])


def test_counts_are_recognised_and_depth_is_pointed_out():
    counts, _ = simulate_experiment()
    analysis = flagpca.analyse("counts.csv", samples="sheet.csv")
    oracle.assert_result(analysis, compute_log_cpm(counts).to_numpy())
    assert analysis.groups == ["control", "treated"] * 4
    assert "“dose” account for 9" in describe_components(analysis.dataset)[0]
    assert "table of counts" in " ".join(analysis.notes)
    assert "follows" not in " ".join(analysis.notes)
    raw = flagpca.analyse("counts.csv", normalize=False, log=False)
    assert len(raw.variables) > 1400
    assert raw.recipe.standardize
    assert "sample’s total" in raw.notes[-1]


def test_projected_samples_take_no_part_in_any_step():
    counts, _ = simulate_experiment()
    analysis = flagpca.analyse("counts.csv", samples="sheet.csv", project="line=d", supplementary="age")
    fitted = compute_log_cpm(counts.iloc[:, :6])
    others = np.log2(counts / counts.sum() * 1e6 + 1).T.iloc[6:][fitted.columns]
    assert analysis.variables == list(fitted.columns)
    assert analysis.supplementary["variables"] == ["age"]
    assert_close_up_to_sign(analysis.projected["scores"], PCA().fit(fitted).transform(others))


def test_missing_values_are_imputed_from_fitted_samples_and_reported():
    random = np.random.default_rng(0)
    rows = random.normal(size=(40, 60)) + 10 + random.normal(0, 3, 60)
    pd.DataFrame(np.where(random.random(rows.shape) < np.linspace(0, 0.6, 40)[:, None], np.nan, rows)).add_prefix(
        "v"
    ).to_csv("gaps.csv", index=False)
    analysis = flagpca.analyse("gaps.csv", fill=True, project="#40", normalize=True)
    assert "share of gaps" in " ".join(analysis.notes)
    is_missing = np.isnan(analysis.raw_samples.values[-1])
    assert_allclose(analysis.prepared[-1, is_missing], analysis.model.mean[is_missing])


def test_a_sheet_reports_what_it_cannot_match():
    _, sheet = simulate_experiment()
    sheet = pd.concat([sheet.iloc[1:], sheet.iloc[[1]].assign(dose="other"), sheet.iloc[[1]].assign(id="srr1007")])
    sheet[["line", "id", "dose"]].to_csv("sheet.csv", sep="\t", index=False)
    analysis = flagpca.analyse("counts.csv", samples="sheet.csv", group="dose", drop="line=a")
    assert analysis.groups == ["control", "treated", "control", "treated", "", ""]
    for phrase in ("no row for 1 name: SRR1007", "of the sheet: srr1007", "taken from it there: SRR1006"):
        assert phrase in " ".join(analysis.notes)


def test_images_take_a_sheet_and_projected_files():
    for seed in range(8):
        path = Path("photos" if seed < 6 else "photos/later", f"p{seed}.png")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(encode_image(create_image(seed)))
    Path("photos/who.csv").write_text("file,kind\n" + "".join(f"p{seed},{'xy'[seed % 2]}\n" for seed in range(8)))
    analysis = flagpca.analyse("photos", samples="who.csv", project_file="photos/later", project="p0.png")
    assert analysis.groups == list("yxyxy")
    assert analysis.projected["labels"] == ["p0.png", "p6.png", "p7.png"]
    rows = np.array([oracle.vectorize_image(encode_image(create_image(seed))) for seed in range(8)])
    assert_close_up_to_sign(
        analysis.projected["scores"], PCA(4, svd_solver="full").fit(rows[1:6]).transform(rows[[0, 6, 7]])
    )
    flagpca.write_results(analysis, "out")
    assert_allclose(run_script("out")["projected"], analysis.projected["scores"], atol=1e-8)


def run_script(directory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        return runpy.run_path("reproduce.py")


@pytest.mark.parametrize(
    "command",
    [
        "contest.csv --project meeting=trial --supplementary points --flip 2 --link biplot=1",
        "counts.csv --samples sheet.csv --project line=d --supplementary age --colour age --shape line",
    ],
)
def test_the_output_directory_holds_a_report_and_a_script_that_repeats_it(command, capfd):
    main(["fit", *command.split(), "--json", "--out", "out"])
    result, script = json.loads(capfd.readouterr().out), run_script("out")
    assert_allclose(script["scores"], result["scores"], atol=1e-8)
    assert_allclose(script["projected"], result["projected"]["scores"], atol=1e-8)
    for name in ("contributions", "cos2", "correlations"):
        written = pd.read_csv(f"out/{name}.csv").filter(regex="^PC")
        assert_allclose(written[: len(script[name])], script[name], atol=1e-8)
    report = Path("out/report.html").read_text(encoding="utf-8")
    assert report.count('src="data:image/svg') == len([*Path("out").glob("*.svg")]) == 6
    assert "<script" not in report
    assert "--project" in report
    assert f"suggests {script['suggested']} comp" in report


def test_results_never_overwrite_inputs_and_markup_is_escaped():
    simulate_contest().rename(index={"Athlete A": "<script>=1"}, columns={"shot": "<img src=x>"}).to_csv("data.csv")
    with pytest.raises(SystemExit, match="is an input of this run"):
        main(["fit", "data.csv", "--out", "."])
    main(["fit", "data.csv", "--out", "out"])
    for name in ("report.html", "map.svg", "circle.svg"):
        text = Path("out", name).read_text(encoding="utf-8")
        assert "&lt;" in text
        assert "<script" not in text
        assert "<img src=x" not in text
    with pytest.raises(SystemExit, match="no column called “hue”"):
        main(["fit", "data.csv", "--out", "out", "--colour", "hue"])


def test_an_example_carries_its_sheet(lesson):
    Path("lesson.toml").write_text(
        '[[examples]]\ntitle = "Cells"\npath = "counts.csv"\nsamples = "sheet.csv"\ndrop = ["line=a"]'
    )
    lesson.set_texts("data", example="cells")
    use_linked_example(lesson.state, read_config(Path("lesson.toml")).examples)
    assert len(lesson.get_result("data")["labels"]) == 6
    assert "Parallel analysis suggests 1" in lesson.get_scene("data-scree").description


@pytest.mark.parametrize("width", SCENE_WIDTHS)
def test_the_figures_can_be_read(lesson, width):
    for path, options in (("contest.csv", ROLES), ("counts.csv", {"samples": "sheet.csv"})):
        lesson.run_action("data", "use", flagpca.analyse(path, **options).dataset)
        lesson.set_texts(
            "data", data_shape_by="line", data_ellipses=1, biplot=1, data_search="03", data_colour_by="sprint"
        )
        for figure in ("data-map", "data-circle", "data-contributions", "data-outliers", "data-scree"):
            assert_readable(lesson.get_scene(figure, width))


def test_colours_shapes_and_a_box_on_the_map(lesson):
    analysis = flagpca.analyse("counts.csv", samples="sheet.csv")
    lesson.run_action("data", "use", analysis.dataset)
    lesson.set_texts("data", data_shape_by="line", data_ellipses=1)
    scene = lesson.get_scene("data-map")
    points = [mark for mark in find_marks(scene, Dots) if mark.opacity < 1]
    assert len({(mark.colour, mark.shape) for mark in points}) == 8
    assert len({mark.colour for mark in points}) == 2
    assert sum(mark.closed for mark in find_marks(scene, Lines)) == 4
    assert any("95%" in item.text for item in find_texts(scene))

    lesson.set_texts("data", data_selecting=1, data_colour_by="age", data_ellipses=0)
    scene = lesson.get_scene("data-map")
    assert len({mark.colour for mark in find_marks(scene, Dots) if mark.opacity < 1}) == 8
    scene.press(56, 90)(400, scene.height)
    left = [label for label, score in zip(analysis.labels, analysis.scores[:, 0], strict=True) if score < 0]
    assert json.dumps(["drop", left]).replace('"', "&quot;") in lesson.get_scene("data-map").slots["data-selection"]


def test_undo_is_offered_only_if_the_page_allows_it(lesson):
    dataset = flagpca.analyse("contest.csv").dataset
    for update, expected in (((dataset, True), True), ((dataset, False), False), (dataset, False)):
        lesson.run_action("data", "use", update)
        assert ("data-undo" in lesson.get_scene("data-map").slots["data-selection"]) is expected
