"""Clean tables that resemble what inference looks for. None may change unasked, and few may get a question."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from flagpca.recipe.questions import Question
from tests.support.tables import analyse, format_csv

SEED_COUNT = 12
MAX_QUESTION_SHARE = 0.02
HEADINGS = ["height", "weight", "reach", "girth", "pulse", "speed", "power", "yield", "price", "depth"]
GENERATORS = {}


def register(generate):
    """`generate(random, row_count)` returns a dict of columns. The key None holds any labels, as (heading, texts)."""
    GENERATORS[generate.__name__.removeprefix("make_")] = generate
    return generate


def make_measurements(random, row_count, column_count=3, decimals=1):
    latent = random.normal(size=(row_count, 1)) * random.uniform(0, 2)
    scales = 10 ** random.uniform(0, 2, column_count)
    values = (latent + random.normal(size=(row_count, column_count)) + random.uniform(5, 12, column_count)) * scales
    return dict(zip(HEADINGS, values.round(decimals).T, strict=False))


def make_named_columns(values, pattern="m{}"):
    return {pattern.format(index + 1): column for index, column in enumerate(np.transpose(values))}


def make_ratings(random, row_count, column_count, highest=5):
    latent = random.normal(highest / 2 + 0.5, highest / 5, (row_count, 1))
    return (latent + random.normal(0, 0.8, (row_count, column_count))).round().clip(1, highest)


register(make_measurements)


@register
def make_integers(random, row_count):
    return make_measurements(random, row_count, 4, 0)


@register
def make_two_columns(random, row_count):
    return make_measurements(random, row_count, 2)


@register
def make_wide(random, row_count):
    return make_named_columns(random.normal(10, 2, (row_count, 70)).round(2))


@register
def make_signed(random, row_count):
    return make_named_columns(random.normal(0, 3, (row_count, 5)).round())


@register
def make_lognormal(random, row_count):
    return make_named_columns(
        np.exp(random.normal(3, 1.5, (row_count, 4)) + random.normal(size=(row_count, 1))).round()
    )


@register
def make_small_counts(random, row_count):
    return make_named_columns(random.poisson(random.uniform(0.5, 6, 6), (row_count, 6)))


@register
def make_overdispersed_counts(random, row_count):
    return make_named_columns(random.negative_binomial(0.7, 0.2, (row_count, 40)), "sp{}")


@register
def make_binary(random, row_count):
    return make_named_columns(random.integers(0, 2, (row_count, 8)))


@register
def make_dosages(random, row_count):
    return make_named_columns(random.binomial(2, random.uniform(0.2, 0.8, 40), (row_count, 40)), "snp{}")


@register
def make_five_point_ratings(random, row_count):
    return make_named_columns(make_ratings(random, row_count, 12), "q{}")


@register
def make_nine_point_ratings(random, row_count):
    return make_named_columns(make_ratings(random, row_count, 6, 9), "item{}")


@register
def make_control_items(random, row_count):
    return make_named_columns(make_ratings(random, row_count, 3), "control{}")


@register
def make_ranks(random, row_count):
    return make_named_columns(np.transpose([random.permutation(row_count) + 1 for _ in range(4)]), "judge {}")


@register
def make_percentages(random, row_count):
    return make_named_columns(random.integers(40, 101, (row_count, 5)), "exam{}")


@register
def make_composition(random, row_count):
    return make_named_columns((100 * random.dirichlet([3, 4, 5, 2], row_count)).round(1))


@register
def make_pulse_pressure(random, row_count):
    diastolic, pulse = random.integers(60, 95, row_count), random.integers(30, 60, row_count)
    return {
        "systolic": diastolic + pulse,
        "diastolic": diastolic,
        "pulse": pulse,
        "age": random.integers(20, 70, row_count),
    }


@register
def make_last_column_sum_of_two(random, row_count):
    cost, profit = random.integers(200, 400, (2, row_count))
    return {"cost": cost, "profit": profit, "revenue": cost + profit}


@register
def make_sum_of_some_columns(random, row_count):
    columns = make_measurements(random, row_count, 5)
    return columns | {"output": (columns["height"] + columns["weight"] + columns["reach"]).round(1)}


@register
def make_midpoint_column(random, row_count):
    low, high = random.normal(8, 3, row_count).round(1), random.normal(20, 3, row_count).round(1)
    return {"low": low, "high": high, "midpoint": ((low + high) / 2).round(2)} | make_measurements(random, row_count, 1)


@register
def make_difference_column(random, row_count):
    scored, conceded = random.integers(20, 90, (2, row_count))
    return {"scored": scored, "conceded": conceded, "margin": scored - conceded}


@register
def make_row_sum_of_two(random, row_count):
    values = random.normal(50, 9, (row_count, 5)).round(1)
    values[2] = (values[0] + values[1]).round(1)
    return make_named_columns(values)


@register
def make_proportional_rows(random, row_count):
    values = np.exp(random.normal(4, 1, (row_count, 1))) * random.uniform(0.9, 1.1, 12)
    return dict(
        zip(
            ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"],
            values.round().T,
            strict=True,
        )
    )


@register
def make_dominant_last_row(random, row_count):
    values = random.uniform(5, 50, (row_count, 4))
    values[-1] = values[:-1].sum(axis=0) * random.uniform(0.85, 1.15, 4)
    return make_named_columns(values.round(1))


@register
def make_doubling_rows(random, row_count):
    growth = 2.0 ** np.arange(min(row_count, 10))[:, None] * random.uniform(1, 3, 3)
    return make_named_columns((growth * random.uniform(0.85, 1.15, growth.shape)).round())


@register
def make_centre_point(random, row_count):
    factors = np.vstack([np.indices([2] * 4).reshape(4, -1).T * 20 + 40, [50] * 4])
    return make_named_columns(factors, "factor {}") | make_measurements(random, 17, 1)


@register
def make_outlying_first_row(random, row_count):
    values = random.normal(50, 5, (row_count, 4))
    values[0] = np.sort(random.uniform(200, 900, 4))
    return make_named_columns(values.round(1))


@register
def make_round_first_row(random, row_count):
    values = random.normal(50, 15, (row_count, 4)).round(1)
    values[0] = [20, 40, 60, 80]
    return make_named_columns(values)


@register
def make_blank_sample(random, row_count):
    values = random.uniform(0.1, 3, (row_count, 4)).round(2)
    values[0] = 0
    return make_named_columns(values)


@register
def make_sorted_prices(random, row_count):
    return {"cost": np.sort(random.integers(20_000, 99_000, row_count))} | make_measurements(random, row_count)


@register
def make_nine_digit_revenue(random, row_count):
    return make_measurements(random, row_count) | {"revenue": random.integers(10**8, 10**9, row_count)}


@register
def make_consecutive_ages(random, row_count):
    return {"age": np.arange(row_count) + random.integers(0, 30)} | make_measurements(random, row_count)


@register
def make_consecutive_temperatures(random, row_count):
    return {"temperature": np.arange(row_count) + random.integers(5, 40)} | make_measurements(random, row_count)


@register
def make_sorted_counts(random, row_count):
    return {"children": np.sort(random.poisson(1.5, row_count))} | make_measurements(random, row_count)


@register
def make_sorted_levels(random, row_count):
    return {"doses": np.sort(random.choice([1, 2, 4], row_count))} | make_measurements(random, row_count)


@register
def make_headings_that_contain_keywords(random, row_count):
    headings = ["shots_on_target", "class_size", "group size", "lines of code", "acid", "total cholesterol", "years"]
    return make_measurements(random, row_count) | {heading: random.integers(2, 8, row_count) for heading in headings}


@register
def make_headings_of_statistics(random, row_count):
    return dict(
        zip(["count", "min", "max", "mean", "total"], random.normal(40, 9, (5, row_count)).round(1), strict=True)
    )


@register
def make_votes(random, row_count):
    return dict(zip(["No", "Yes", "Index", "Number"], random.integers(100, 9000, (4, row_count)), strict=True))


@register
def make_numbers_like_years(random, row_count):
    return make_named_columns(random.integers(1850, 2050, (row_count, 3)))


@register
def make_real_minus_999(random, row_count):
    profit = random.integers(-3000, 9000, row_count)
    profit[0] = -999
    return make_measurements(random, row_count) | {"profit": profit}


@register
def make_real_99(random, row_count):
    score = random.integers(30, 99, row_count)
    score[1] = 99
    return make_measurements(random, row_count) | {"mark": score}


@register
def make_real_zeros(random, row_count):
    rainfall = (random.exponential(20, (row_count, 4)) * (random.random((row_count, 4)) < 0.7)).round(1)
    return make_named_columns(rainfall, "station {}")


@register
def make_three_decimals(random, row_count):
    return make_measurements(random, row_count, 4, 3)


@register
def make_smooth_spectra(random, row_count):
    peaks = np.exp(-(((np.arange(40) - np.array([[8], [20], [33]])) / 9) ** 2))
    spectra = (random.uniform(0.5, 2, (row_count, 3)) @ peaks).round(3)
    return dict(zip(map(str, range(400, 800, 10)), spectra.T, strict=True)) | {None: ("Sample", make_labels(row_count))}


@register
def make_yield_curves(random, row_count):
    curves = np.cumsum(random.normal(0, 0.05, (row_count, 1)), axis=0) + np.linspace(4, 5, 6)
    return make_named_columns((curves + random.normal(0, 0.02, curves.shape)).round(2), "{} Yr")


@register
def make_years_as_headings(random, row_count):
    values = np.exp(random.normal(8, 2, (row_count, 1))) * random.uniform(0.8, 1.2, (row_count, 6))
    return make_named_columns(values.round(), "201{}") | {None: ("Country", make_labels(row_count))}


@register
def make_german_sample_heading(random, row_count):
    elements = dict(zip(["Fe", "Zn", "Cu", "Mn"], random.normal(40, 5, (4, row_count)).round(1), strict=True))
    return elements | {None: ("Probe", [f"Probe {index}" for index in range(row_count)])}


@register
def make_compounds_as_samples(random, row_count):
    properties = random.uniform(1, 2, (row_count, 4)) * [300, 2, 0.1, 70]
    return make_named_columns(properties.round(2)) | {None: ("Compound", make_labels(row_count))}


@register
def make_patient_numbers_like_accessions(random, row_count):
    labels = [f"P{number}" for number in random.choice(89_999, row_count, replace=False) + 10_000]
    return make_named_columns(random.normal(40, 5, (row_count, 4)).round(1)) | {None: ("name", labels)}


@register
def make_genes_in_columns(random, row_count):
    return make_named_columns(random.normal(8, 1, (row_count, 20)).round(2), "ENSG{:011}")


@register
def make_labels_like_statistics(random, row_count):
    labels = ["Min", *make_labels(row_count - 3), "Total", "Max"]
    return make_measurements(random, row_count) | {None: ("name", labels)}


@register
def make_square_table(random, row_count):
    return make_named_columns(random.uniform(-1, 1, (min(row_count, 12),) * 2).round(2))


@register
def make_repeated_labels(random, row_count):
    return make_measurements(random, row_count, 2) | {
        None: ("kind", [f"kind {index % 3}" for index in range(row_count)])
    }


@register
def make_factorial_design(random, row_count):
    dose, time = np.indices([3, row_count // 3 + 2]).reshape(2, -1) * 5 + 10
    return {"dose": dose, "time": time} | make_measurements(random, len(dose), 1)


@register
def make_headerless(random, row_count):
    return dict(enumerate(random.normal(40, 6, (4, row_count)).round(1))) | {None: None}


@register
def make_headerless_counts(random, row_count):
    return dict(enumerate(random.poisson(20, (5, row_count)))) | {None: None}


def make_labels(row_count):
    return [f"{'bdfgklmnpr'[index % 10]}{'aeiou'[index // 10 % 5]}{'lrt'[index // 50]}" for index in range(row_count)]


def write_table(random, columns):
    """Return the text of the table, and its matrix without constant columns."""
    matrix = np.column_stack([column for heading, column in columns.items() if heading is not None]).astype(float)
    labels = columns.pop(None, ("name", make_labels(len(matrix))) if random.random() < 0.5 else None)
    rows = [[repr(value).removesuffix(".0") for value in row] for row in matrix.tolist()]
    headings = list(columns)
    if labels:
        headings, rows = [labels[0], *headings], [[label, *row] for label, row in zip(labels[1], rows, strict=True)]
    return format_csv(rows if headings[0] == 0 else [headings, *rows]), matrix[:, np.ptp(matrix, axis=0) > 0]


@pytest.mark.slow
def test_no_clean_table_changes_unasked_and_few_get_a_question():
    assert len(GENERATORS) >= 40
    questioned = []
    for kind, generate in GENERATORS.items():
        for seed in range(SEED_COUNT):
            random = np.random.default_rng([seed, *kind.encode()])
            text, expected = write_table(random, generate(random, int(random.choice([5, 6, 8, 12, 20, 50, 150]))))
            try:
                assert_allclose(analyse(text).rows, expected, err_msg=f"{kind}, seed {seed}")
            except Question as question:
                questioned.append((kind, seed, question.text))
    assert len(questioned) <= MAX_QUESTION_SHARE * SEED_COUNT * len(GENERATORS), questioned
