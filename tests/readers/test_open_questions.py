"""Tables with two readings get a question whose recommended answer gives the right matrix."""

import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import flagpca
from flagpca.cli import main
from flagpca.errors import InputError
from flagpca.recipe.recipe import Recipe
from tests.support import oracle
from tests.support.tables import analyse, encode_xlsx, format_csv, get_recommendations

RANDOM = np.random.default_rng(21)
X = (RANDOM.normal(size=(24, 1)) * 2 + RANDOM.normal(size=(24, 4)) + 12).round(2)
NAMES = ["sodium", "iron", "zinc", "lead"]
WELLS = [f"well {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"]
RATINGS = RANDOM.integers(1, 6, (24, 4))
AGES = RANDOM.permutation([9, *range(20, 43)])
AGREEMENT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly Agree"]
ITEMS = ["Q1", "Q2", "Q3", "Q4"]
FEATURES = (RANDOM.normal(25, 2, (60, 1)) + RANDOM.normal(0, 0.3, (60, 6))).round(2)
SAMPLES = ["ctrl_1", "ctrl_2", "ctrl_3", "drug_1", "drug_2", "drug_3"]
MONTHS = RANDOM.normal(0, 0.5, (24, 12)).round(2)
IS_MARKED = np.arange(96).reshape(24, 4) % 31 == 1
COMPLETE = ~IS_MARKED.any(axis=1)


def write(headings, *columns, **options):
    return format_csv([headings, *np.column_stack([np.array(item, object) for item in columns]).tolist()], **options)


def write_wells(values=X, **extra):
    return write(["well", *NAMES, *extra], WELLS, values, *extra.values())


def write_long(headings, make_row, order=1):
    rows = [make_row(row, column) for row in range(24) for column in range(4)]
    return format_csv([headings, *(rows if order == 1 else sorted(rows, key=lambda row: NAMES.index(row[1])))])


def mark(values, code, mask=IS_MARKED):
    return np.where(mask, code, np.array(values, object))


def fill_with_means(values, mask):
    return np.where(mask, np.nanmean(np.where(mask, np.nan, values), axis=0), values)


SEASONS = [MONTHS.mean(axis=1), (np.roll(MONTHS[:, 11], 1) + MONTHS[:, :2].sum(axis=1)) / 3]
SEASONS += [MONTHS[:, start : start + 3].mean(axis=1) for start in (2, 5, 8)]
IS_LOW = np.less(X, 9.5)
HAS_NO_CALL = RANDOM.random((24, 40)) < 0.08
DOSAGES = RANDOM.binomial(2, 0.5, (24, 40))
IS_UNDETECTED = np.arange(360).reshape(60, 6) % 23 == 0
CASES = {
    "long": (
        write_long(["well", "analyte", "value"], lambda row, column: [WELLS[row], NAMES[column], X[row, column]], 0),
        ["--pivot analyte"],
        X,
    ),
    "long, with plain headings and the variable first": (
        write_long(["what", "sample", "mg"], lambda row, column: [NAMES[column], WELLS[row], X[row, column]]),
        ["--pivot what"],
        X,
    ),
    "long, with row numbers, groups, units and errors": (
        write_long(
            ["", "well", "side", "parameter", "unit", "result", "error"],
            lambda row, column: [
                4 * row + column,
                WELLS[row],
                "NS"[row % 2],
                NAMES[column],
                "gm"[column % 2],
                X[row, column],
                row / 7,
            ],
        ),
        ["--pivot parameter"],
        X,
    ),
    "long, by country and year": (
        write_long(
            ["country", "year", "indicator", "value"],
            lambda row, column: [WELLS[row // 3], 2001 + row % 3, NAMES[column], X[row, column]],
        ),
        ["--pivot indicator"],
        X,
    ),
    "long, with one name spelt otherwise": (
        write_long(["well", "analyte", "value"], lambda row, column: [WELLS[row], NAMES[column], X[row, column]])
        .replace("well B", "Well\u00a0B.", 1)
        .replace("iron", "Iron", 1),
        ["--pivot analyte"],
        X,
    ),
    "long, with repeats": (
        write_long(["well", "analyte", "value"], lambda row, column: [WELLS[row // 2], NAMES[column], X[row, column]]),
        ["--pivot analyte"],
        (X[::2] + X[1::2]) / 2,
    ),
    "long, with a limit": (
        write_long(
            ["well", "analyte", "value"], lambda row, column: [WELLS[row], NAMES[column], mark(X, "<4")[row, column]]
        ),
        ["--pivot analyte", "--below-limit half"],
        np.where(IS_MARKED, 2, X),
    ),
    "stacked": (f"Spring\n{write_wells()}\nAutumn\n{write_wells(X + 1)}", ["--table 1"], X),
    "stacked, with other columns": (write_wells() + write(["id", *"abcdef"], WELLS, MONTHS[:, :6]), ["--table 1"], X),
    "stacked, under years": (
        "\n".join(f"Table {item}\n" + write(["", 2001, 2002, 2003, 2004], WELLS, X * item) for item in (1, 2)),
        ["--table 1"],
        X,
    ),
    "stated limits": (write_wells(mark(X, "< 9.5", IS_LOW)), ["--below-limit half"], np.where(IS_LOW, 4.75, X)),
    "limits with decimal commas": (
        write_wells(mark(X, "<9.5", IS_LOW)).replace(",", ";").replace(".", ","),
        ["--below-limit half"],
        np.where(IS_LOW, 4.75, X),
    ),
    **{
        f"unstated limits as {text}": (
            write_wells(mark(X, text, mask := IS_MARKED | (np.arange(24)[:, None] == 0))),
            ["--below-limit half"],
            np.where(mask, np.where(mask, np.inf, X).min(axis=0) / 2, X),
        )
        for text in ("<LOD", "n.d.", "BDL")
    },
    "9 among dosages": (
        format_csv(mark(DOSAGES, 9, HAS_NO_CALL).tolist(), " "),
        ["--missing 9", "--fill"],
        fill_with_means(DOSAGES, HAS_NO_CALL),
    ),
    "9 among ratings, beside an age of 9": (
        write([*ITEMS, "age"], mark(RATINGS, 9, mask := np.eye(24, 4, dtype=bool) | np.eye(24, 4, 1, bool)), AGES),
        [" ".join(f"--missing {item}=9" for item in ITEMS)],
        np.column_stack([RATINGS, AGES])[4:],
    ),
    "0 in one column, beside real zeros": (
        write(["births", "glucose"], RATINGS[:, 0] - 1, mark((X[:, 0] * 10).round(), 0, ~COMPLETE)),
        ["--missing glucose=0"],
        np.column_stack([RATINGS[:, 0] - 1, (X[:, 0] * 10).round()])[COMPLETE],
    ),
    "0 among logarithms, in rows": (
        write(["Protein", *SAMPLES], [f"chain {item}" for item in range(60)], mark(FEATURES, 0, IS_UNDETECTED)),
        ["--transpose", "--missing 0"],
        fill_with_means(FEATURES.T, IS_UNDETECTED.T),
    ),
    "a word for a gap, and a code": (
        write_wells(mark(mark(X, "lost"), -999, np.arange(96).reshape(24, 4) == 2)),
        ["--missing=-999", "--missing=-999 --missing lost"],
        X[COMPLETE],
    ),
    "a side column with a word": (write_wells(pick=mark(AGES, "Undrafted", AGES % 4 == 0)), ["--leave-out pick"], X),
    "a side column that is mostly empty": (write_wells(extra=mark(AGES, "", AGES % 4 > 0)), ["--leave-out extra"], X),
    "answers in words": (write(ITEMS, np.array(AGREEMENT)[RATINGS - 1]), ["--likert"], RATINGS),
    "answers beside an age": (
        write(["age", *ITEMS], AGES, mark(np.array(AGREEMENT)[RATINGS - 1], "Don't know")),
        ["--likert", "--supplementary age"],
        RATINGS[COMPLETE],
    ),
    "numbered ends": (write(ITEMS, np.array(["1 - never", 2, 3, 4, "always (5)"])[RATINGS - 1]), ["--likert"], RATINGS),
    "named ends": (write(ITEMS, np.array([AGREEMENT[0], 2, 3, 4, AGREEMENT[4]])[RATINGS - 1]), ["--likert"], RATINGS),
    "a panel": (
        write(["firm", "year", *NAMES], np.repeat(WELLS[:6], 4), [2001, 2002, 2003, 2004] * 6, X),
        ["--leave-out year"],
        X,
    ),
    "a monthly panel": (
        write(["Year", "Month", *NAMES], np.repeat([2020, 2021], 12), [*range(1, 13)] * 2, X),
        ["--leave-out Year --leave-out Month"],
        X,
    ),
    "coordinates": (
        write_wells(site_lat=MONTHS[:, 0], site_lon=MONTHS[:, 1]),
        ["--supplementary site_lat --supplementary site_lon"],
        X,
    ),
    "seasonal means": (
        write(
            ["Year", *"abcdefghijkl", "JD", "DJF", "MAM", "JJA", "SON"],
            range(1981, 2005),
            MONTHS,
            *np.round(SEASONS, 2),
        ),
        [" ".join(f"--leave-out {item}" for item in ("JD", "DJF", "MAM", "JJA", "SON"))],
        MONTHS,
    ),
    "variables in rows": (write(["Parameter", *WELLS], NAMES, X.T), ["--transpose"], X),
    "variables with units in rows": (
        write(["", *WELLS], [f"{name} (mg/l)" for name in NAMES], X.T),
        ["--transpose"],
        X,
    ),
    "variables under annotation rows": (
        format_csv([["gene", *SAMPLES], ["Age", 31, 45, 27, 62, 50, 38], ["Sex", *"MFFMMF"], ["RIN", *MONTHS[0, :6]]])
        + format_csv([[f"g{index}", *row] for index, row in enumerate(FEATURES.tolist())]),
        ["--transpose"],
        FEATURES.T,
    ),
    "an index before the wavelengths": (
        write(["", "wavelength", *SAMPLES], range(60), range(400, 700, 5), FEATURES),
        [],
        FEATURES.T,
    ),
    "asterisks": (write_wells(mark(X, "***")), [], X[COMPLETE]),
    "latitude and longitude": (write_wells(latitude=MONTHS[:, 0], longitude=MONTHS[:, 1]), [], X),
}


@pytest.mark.parametrize("case", CASES)
def test_the_recommended_answers_give_the_right_matrix(case):
    text, recommendations, expected = CASES[case]
    assert get_recommendations(text) == recommendations
    analysis = analyse(text, yes=True)
    assert_allclose(analysis.rows, expected)
    assert_allclose(analyse(text, recipe=Recipe.from_text(str(analysis.recipe))).rows, expected)


@pytest.mark.parametrize("case", [case for case in CASES if CASES[case][1]])
def test_every_other_answer_settles_its_question(case):
    text = CASES[case][0]
    with pytest.raises(flagpca.Question) as raised:
        analyse(text)
    for answer in raised.value.answers[1:]:
        try:
            analyse(text, **{answer.option: int(answer.value) if answer.option == "table" else answer.value})
        except flagpca.Question as question:
            assert question.text != raised.value.text
        except InputError as error:  # which then names a cell that this reading cannot use
            assert any(cause in str(error) for cause in ("is not a number", "No column holds numbers", " cells"))


def test_a_pivoted_table_keeps_its_labels_and_groups():
    analysis = analyse(CASES["long, with row numbers, groups, units and errors"][0], yes=True)
    assert (analysis.labels, analysis.groups, analysis.variables) == (WELLS, list("NS" * 12), NAMES)


def test_a_bad_first_value_of_a_long_table_is_no_header():
    with pytest.raises(InputError, match=r"“about .* is not a number"):
        analyse(CASES["long"][0].replace("sodium,", "sodium,about ", 1), yes=True)


def test_a_mistyped_answer_is_named_and_does_not_cost_its_item():
    with pytest.raises(InputError, match="“Agre” is not a number"):
        analyse(CASES["answers in words"][0].replace("\nAgree", "\nAgre", 1), yes=True)


def test_a_long_workbook_is_pivoted():
    rows = [[WELLS[row], NAMES[column], X[row, column]] for row in range(24) for column in range(4)]
    assert_allclose(analyse(encode_xlsx([["well", "analyte", "value"], *rows]), "long.xlsx", yes=True).rows, X)


def test_any_stacked_table_can_be_chosen():
    text = CASES["stacked"][0]
    assert_allclose(analyse(text, table=2).rows, X + 1)
    assert_allclose(analyse(text, table=0).rows, np.vstack([X, X + 1]))
    with pytest.raises(InputError, match="at most 2, but is 3"):
        analyse(text, table=3)


@pytest.mark.parametrize(("method", "expected"), [("zero", np.where(IS_MARKED, 0, X)), ("missing", X[COMPLETE])])
def test_other_substitutes_for_a_limit(method, expected):
    assert_allclose(analyse(write_wells(mark(X, "<4")), below_limit=method, missing=False).rows, expected)


def test_a_terminal_lists_every_question_and_yes_accepts_them(tmp_path, capsys):
    text, recommendations, expected = CASES["answers beside an age"]
    (path := tmp_path / "survey.csv").write_text(text)
    with pytest.raises(SystemExit) as raised:
        main(["fit", str(path)])
    for recommendation in recommendations:
        assert f"{recommendation} (recommended)" in raised.value.code
    main(["fit", str(path), "--yes", "--json"])
    output, notes = capsys.readouterr()
    oracle.assert_result(json.loads(output), expected, standardize=True)
    assert notes.count("Accepted:") == 2


def test_a_question_survives_pickling():
    with pytest.raises(flagpca.Question) as raised:
        analyse(CASES["answers beside an age"][0])
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
