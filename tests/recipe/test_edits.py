"""An edit changes one thing, a refused edit leaves no trace, and any edit can be undone."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from flagpca.analysis.dataset import Origin
from flagpca.analysis.upload import Upload
from flagpca.errors import InputError
from flagpca.figures.dataset import encodings
from flagpca.readers.sources import Source
from flagpca.recipe.edits import EDITS, Edit, apply_edit, get_status
from flagpca.recipe.recipe import OPTIONS, Recipe
from tests.support import oracle
from tests.support.genomes import format_vcf, simulate
from tests.support.images import create_image, encode_image
from tests.support.studies import simulate_experiment
from tests.support.tables import format_csv

TOWNS = ["Plzeň", "Čáslav", "Říčany", "Kolín", "Tábor", "Písek", "Cheb", "Děčín", "Zlín", "Brno"]
COLUMNS = ["výška", "šířka", "teplota", "pH", "déšť"]
VALUES = np.random.default_rng(1).normal(20, 3, (10, 5)).round(2)
REGIONS = ["Čechy"] * 8 + ["Morava"] * 2
TABLE = format_csv([["město", "země", *COLUMNS], *zip(TOWNS, REGIONS, *VALUES.T.tolist(), strict=True)])
SHEET = format_csv([["id", "age", "batch"], *zip(TOWNS, range(30, 40), "aabbccddee", strict=True)])


def create_upload(files):
    encoded = {name: content.encode() if isinstance(content, str) else content for name, content in files.items()}
    return Upload([Source.from_bytes(name, content) for name, content in encoded.items()])


def apply_edits(upload, recipe, *edits):
    for edit in edits:
        recipe = apply_edit(recipe, Edit(*edit), upload.read_names)
    return recipe


def run_transaction(upload, recipe, edit, had_result=True):
    """Return the status of `edit`, the edited recipe, and its analysis or None."""
    edited = apply_edit(recipe, edit, upload.read_names)
    try:
        return "accepted", edited, upload.analyse(edited)
    except InputError as error:
        return get_status(error, edit, had_result), edited, None


def test_every_option_has_an_edit():
    assert OPTIONS.keys() <= EDITS.keys()


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_match_an_independent_model(seed):
    """The model holds indices, which no change of encoding can affect."""
    random, upload = Random(seed), create_upload({"a.csv": TABLE.encode("cp1250")})
    model = {"encoding": "cp1250", "drop": set(), "project": set(), "out": set(), "standardize": True}
    history = [(Recipe(encoding="cp1250").to_json(), model)]
    for _ in range(40):
        recipe, model = Recipe.from_json(history[-1][0]), history[-1][1]
        row, column, encoding = random.randrange(10), random.randrange(5), random.choice(["cp1250", "latin-1"])
        label = TOWNS[row].encode("cp1250").decode(model["encoding"])
        edit, changes = random.choice(
            [
                (Edit("encoding", encoding), {"encoding": encoding}),
                (Edit("drop", label), {"drop": model["drop"] | {row}}),
                (Edit("project", [label]), {"project": model["project"] | {row}}),
                (Edit("remove-drop", label), {"drop": model["drop"] - {row}}),
                (Edit("role", "out", f"#{column + 3}"), {"out": model["out"] | {column}}),
                (Edit("role", "variable", f"#{column + 3}"), {"out": model["out"] - {column}}),
                (Edit("role", "label", "#1"), {}),
                (Edit("standardize", not model["standardize"]), {"standardize": not model["standardize"]}),
                (random.choice([Edit("drop", "Paris"), Edit("flip", "9"), Edit("encoding", "utf-8")]), None),
                (None, None),
            ]
        )
        if edit is None:
            history = history[:-1] or history
        else:
            status, edited, _ = run_transaction(upload, recipe, edit)
            expected = model | (changes or {})
            is_valid = (
                changes is not None and len(expected["drop"] | expected["project"]) < 9 and len(expected["out"]) < 5
            )
            assert status == ("accepted" if is_valid else "refused"), edit
            if is_valid:
                history.append((edited.to_json(), expected))
        analysis, model = upload.analyse(Recipe.from_json(history[-1][0])), history[-1][1]
        rows = sorted(set(range(10)) - model["drop"] - model["project"])
        columns = sorted(set(range(5)) - model["out"])
        assert analysis.dataset.samples.file_indices.tolist() == [*rows, *sorted(model["project"] - model["drop"])]
        expected_ratios = oracle.fit_reference_pca(VALUES[np.ix_(rows, columns)], model["standardize"])[
            0
        ].explained_variance_ratio_
        assert analysis.explained_variance_ratio[0] == pytest.approx(expected_ratios[0])


def test_a_change_of_encoding_keeps_roles_and_conditions():
    upload = create_upload({"a.csv": TABLE.encode("cp1250")})
    recipe = Recipe.from_text(
        "--encoding latin-1 --supplementary šíøka --drop Èáslav --project zemì=Morava".replace("š", "\x9a")
    )
    recipe = apply_edits(upload, recipe, ("encoding", "cp1250"))
    assert (recipe.roles, recipe.drop, recipe.project) == ({"šířka": "supplementary"}, ("Čáslav",), ("země=Morava",))
    recipe = apply_edits(upload, replace(recipe, project=("země=Čechy",)), ("encoding", "latin-1"))
    assert recipe.project == ("zemì=Èechy",)


def test_references_follow_their_rows_when_those_are_renumbered():
    upload = create_upload({"a.csv": format_csv(VALUES.tolist())})
    recipe = apply_edits(upload, Recipe(), ("drop", "#4"), ("role", "out", "#2"), ("header", True))
    np.testing.assert_array_equal(upload.analyse(recipe).rows, np.delete(np.delete(VALUES, [0, 3], 0), 1, 1))
    transposed = apply_edits(upload, recipe, ("transpose", True))
    assert (transposed.roles, transposed.drop) == ({}, ())


def test_a_dropped_sample_stays_dropped_without_its_label():
    upload = create_upload({"a.csv": TABLE})
    recipe = apply_edits(upload, Recipe(), ("drop", "Kolín"), ("role", "out", "#1"))
    np.testing.assert_array_equal(upload.analyse(recipe).rows, np.delete(VALUES, 3, 0))


def test_another_file_keeps_the_references_whose_names_it_has():
    other = format_csv([["město", *COLUMNS[:1:-1]], *zip(TOWNS[::-1][:8], *VALUES.T[:3, :8].tolist(), strict=True)])
    upload = create_upload({"a.csv": TABLE, "b.csv": other})
    recipe = Recipe.from_text("--file a.csv --leave-out '#7' --leave-out výška --drop '#4' --drop Plzeň --log")
    assert apply_edits(upload, recipe, ("file", "b.csv")) == Recipe.from_text(
        "--file b.csv --leave-out déšť --drop Kolín --log"
    )


def test_removing_a_sample_sheet_removes_only_the_references_to_it():
    base = "--leave-out pH --drop Cheb --project země=Morava"
    recipe = Recipe.from_text(f"{base} --samples s.csv --supplementary age --drop batch=a")
    upload = create_upload({"a.csv": TABLE, "s.csv": SHEET})
    assert apply_edits(upload, recipe, ("encoding", "utf-8")) == replace(recipe, encoding="utf-8")
    assert apply_edits(create_upload({"a.csv": TABLE}), recipe, ("samples", "")) == Recipe.from_text(base)


def test_projecting_sparse_samples_is_independent_of_other_projections():
    copies, _ = simulate(sample_count=12, variant_count=120)
    copies[5, 20:] = np.nan
    upload = create_upload({"a.vcf": format_vcf(copies)})
    recipe = apply_edits(upload, Recipe(), ("project", "s1"))
    assert upload.analyse(recipe).projected["labels"] == ["s1", "s5"]
    assert upload.analyse(apply_edits(upload, recipe, ("project-sparse", False))).projected["labels"] == ["s1"]
    assert upload.analyse(apply_edits(upload, Recipe(project=()), ("project", "s1"))).projected["labels"] == ["s1"]


def test_a_question_is_pending_and_a_file_without_a_result_keeps_its_repairs():
    upload = create_upload({"a.csv": TABLE.replace(str(VALUES[0, 0]), "-999")})
    assert run_transaction(upload, Recipe(missing=()), Edit("role", "out", "#4"))[0] == "accepted"
    assert run_transaction(upload, Recipe(roles={"#3": "out"}), Edit("role", "variable", "#3"))[0] == "pending"

    upload = create_upload({"a.csv": TABLE.replace(str(VALUES[0, 0]), "14o2.5").replace(str(VALUES[1, 1]), "1o.5")})
    assert run_transaction(upload, Recipe(), Edit("drop", "Paris"), had_result=False)[0] == "refused"
    status, recipe, _ = run_transaction(upload, Recipe(), Edit("role", "out", "#3"), had_result=False)
    assert status == "invalid"
    assert run_transaction(upload, recipe, Edit("role", "out", "#4"), had_result=False)[0] == "accepted"


@pytest.mark.parametrize("action", ["use", "show"])
def test_colour_follows_its_column_without_naming_it_in_the_link(lesson, action):
    counts, _ = simulate_experiment(genes=300)
    upload = create_upload({"counts.csv": counts.to_csv()})
    datasets = {
        top: replace(upload.analyse(Recipe(top=top)).dataset, origin=Origin(upload_id=1)) for top in (10, 50, 200)
    }
    gene = next(name for name in datasets[50].variables[::-1] if name not in datasets[10].variables)
    lesson.run_action("data", action, datasets[50])
    lesson.set_texts("data", data_colour_by=f"#{encodings.list_columns(datasets[50]).index(gene) + 1}")
    for top, expected in ((200, gene), (10, ""), (50, gene)):
        lesson.run_action("data", action, datasets[top])
        assert encodings.get_selected_column(lesson.state, encodings.COLOUR_BY) == expected
        assert "ENSG" not in str(lesson.session.get_link())


def test_a_projected_image_is_distinct_from_a_fitted_one_of_the_same_name(lesson):
    paths = [f"{directory}/{number}.png" for directory in ("train", "test") for number in range(3)]
    upload = create_upload({path: encode_image(create_image(seed)) for seed, path in enumerate(paths)})
    dataset = upload.analyse(Recipe(project_file="test")).dataset
    assert dataset.samples.labels == ["0.png", "1.png", "2.png"] * 2
    lesson.run_action("data", "use", dataset)
    for row, image in enumerate(dataset.images):
        lesson.set_texts("data", data_pick=image.label)
        assert encodings.IMAGES.picked(lesson.state) is image
        assert ("Leave out" in lesson.get_scene("data-map").slots["data-selection"]) == (row < 3)
