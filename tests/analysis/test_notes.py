"""Summaries have a bounded length, the result files have the complete lists, and advice is given only where right."""

import csv
import pickle

import numpy as np
import pytest

from flagpca.analysis.artefacts import detect_artefacts
from flagpca.messages.message import Template
from flagpca.messages.notes import summarize_notes
from flagpca.recipe.recipe import Recipe
from flagpca.reporting.report import build_result_files
from flagpca.reporting.summary import format_summary
from tests.support import oracle
from tests.support.tables import analyse, format_csv

LEFT_OUT = Template("test.left_out", "Left out: {items}.")


def read_csv(content):
    return list(csv.reader(content.decode("utf-8-sig").splitlines()))[1:]


def test_long_lists_are_only_in_the_result_files():
    values = np.random.default_rng(0).normal(size=(300, 400)).round(2)
    values[:, 200:], values[np.arange(100), np.arange(100)] = 1, np.nan
    variables, labels = [f"item, {index}" for index in range(400)], [f"site {index}" for index in range(300)]
    text = format_csv([["name", *variables], *zip(labels, *values.T.tolist(), strict=True)])
    analysis = analyse(text, fill=True, drop=labels[150:], transpose=False, yes=True)
    files = build_result_files(analysis, {})

    for shown in format_summary(analysis), files["report.html"].decode().partition("<h1")[2].partition("<section")[0]:
        assert len(shown) < 3500
        assert "notes.csv" in shown
        assert "recipe.txt" in shown
    assert variables[200:] == analysis.note_items["Left out 200 variables, as there is no variance"]
    rows = read_csv(files["notes.csv"])
    assert [item for note, item in rows if "no variance" in note] == variables[200:]
    assert [item for note, item in rows if note == "Variables"] == variables[:200]
    assert sum(note.startswith("Left out 150") for note, _ in rows) == 150
    assert Recipe.from_text(files["recipe.txt"].decode()) == analysis.recipe
    filled = read_csv(files["filled.csv"])
    assert [row[:2] for row in filled] == [[labels[index], variables[index]] for index in range(100)]
    np.testing.assert_allclose([float(row[2]) for row in filled], np.nanmean(values[:150, :100], axis=0), atol=1e-11)


def test_short_notes_are_unchanged():
    notes = ["A note.", LEFT_OUT(items=["a", "b"])]
    assert summarize_notes(notes, "") == ["A note.", "Left out: a, b."]


@pytest.mark.parametrize("notes", [["x" * 10**5], ["A note."] * 1000, [LEFT_OUT(items=["x" * 10**5, "y"])]])
def test_any_notes_are_bounded(notes):
    lines = summarize_notes(notes, "")
    assert len("".join(lines)) < 600
    assert "notes.csv" in lines[-1]


def test_list_note_survives_pickling():
    note = LEFT_OUT(items=map(str, range(1000)))
    copy = pickle.loads(pickle.dumps(note))
    assert (
        copy == note
        and copy.items == note.items
        and str(note).endswith(f" and {1000 - str(note).count(',') - 1} more.")
    )


def simulate_tables(seed):
    random = np.random.default_rng(seed)
    level, noise = random.normal(size=(40, 1)), random.normal(size=(40, 200))
    depth, abundance = np.exp(level / 2), random.lognormal(3, 1.2, 200)
    return {
        "read counts": random.poisson(depth * abundance * np.exp(noise / 5)).astype(float),
        "diluted spectra": depth * (1.1 + np.sin(np.arange(200) / 9)) + noise / 200,
        "one variable": depth,
        "decathlon": np.array([11, 7, 14, 2, 49, 15, 44, 5, 58, 280]) * (1 + level / 20 + noise[:, :10] / 100),
        "six yields": np.linspace(4, 5.5, 6) + level / 2 + noise[:, :6] / 20,
        "thirty yields": np.linspace(2, 5.5, 30) + level / 2 + noise[:, :30] / 20,
        "Likert items": np.clip(3 + level + noise[:, :25] / 2, 1, 5).round(),
        "mixed units": np.append(np.ones(29), 1000) * depth * np.exp(noise[:, :30] / 10),
        "log intensities": np.log2(depth * abundance * 1000) + noise / 10,
    }


@pytest.mark.parametrize("seed", range(5))
def test_normalizing_is_advised_only_for_samples_that_differ_by_a_factor(seed):
    advised = {
        name
        for name, values in simulate_tables(seed).items()
        if "--normalize"
        in "".join(map(str, detect_artefacts(values, oracle.fit_reference_pca(values, True)[1][:, 0], Recipe())))
    }
    assert advised == {"read counts", "diluted spectra"}
