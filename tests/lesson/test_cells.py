import numpy as np
import pytest

from flagpca.analysis.upload import Upload
from flagpca.drawing.marks import Pictures
from flagpca.lesson.cells import run_cell
from flagpca.readers.sources import Source
from flagpca.recipe.recipe import Recipe
from tests.support.contents import CELLS, FIGURES, IMAGE_CELLS, IMAGES_ONLY
from tests.support.images import create_image, encode_image

# For each figure: an expression in its cell's variables, and the part of the figure's table that it must equal.
AGREEMENTS = {
    "line": ("[spread, error]", np.s_[:2, 0]),
    "together": ("covariances", np.s_[:]),
    "pixels": ("z.reshape(60, 90, 3)[28] * 256", np.s_[:]),
    "average": ("[each.reshape(-1, 3).mean(axis=0) for each in (z, mean, centred)]", np.s_[:]),
    "covariance": ("M.round()", np.s_[:]),
    "rank-one": ("guess", np.s_[:, 0]),
    "power": ("u", np.s_[:, 0]),
    "map": ("np.c_[a, b]", np.s_[:]),
    "grid": ("np.reshape(predicted, (9, -1, 3)).mean(axis=1)", np.s_[:]),
    "compare": ("[a, b, error]", np.s_[0]),
    "projection": ("places", np.s_[:]),
    "cloud": ("cloud", np.s_[:]),
    "directions": ("[yours, best]", np.s_[:2, 3]),
    "rotated": ("turned", np.s_[:]),
    "uncorrelated": ("[*before, *after]", np.s_[:]),
    "low-rank": ("flattened", np.s_[:]),
    "reduced": ("narrow", np.s_[:]),
    "variances": ("[*before, *after]", np.s_[:, 0]),
    "pitfalls": ("100 * variances / variances.sum()", np.s_[:, -1]),
    "scree": ("100 * shares", np.s_[:, 0]),
    "eigenflags": ("deviation; part = max(first_pc - max(len(V) - 4, 1), 0), 1", None),
    "walk": ("where", np.s_[:, 1]),
    "rank": ("error; part = k, 0", None),
    "draw": ("[*place, *np.linalg.norm(Z[nearest] - drawing, axis=1)]", np.s_[[0, 1, -3, -2, -1], 0]),
    "gene-matrix": ("p[abs(p - 0.5) < 0.45][:19]", np.s_[-1]),
    "gene-map": ("coordinates", np.s_[:]),
    "gene-markers": ("coordinates", np.s_[:]),
    "gene-sampling": ("coordinates", np.s_[:]),
    "gene-ancient": ("whole", np.s_[0, :2]),
    "hidden-flag": ("fitted[:2]", np.s_[2]),
    "data-map": ("places", np.s_[:]),
    "data-contributions": ("np.sort(shares)[::-1]", np.s_[:, 0]),
    "data-circle": ("correlations", np.s_[:]),
    "data-outliers": ("np.c_[within, off]", np.s_[:]),
    "data-scree": ("100 * shares[:50]", np.s_[:50, 0]),
    "data-loadings": ("first", np.s_[:, 0]),
}
PICTURES = {"compare": "rebuilt", "rank": "rebuilt", "eigenflags": "pushed"}
PICTURES |= {"data-average": "average", "data-walk": "predicted", "data-rank": "rebuilt"}


def run_code(lesson, code):
    variables = lesson.run(lesson.session.compute_variables(code)).value
    return run_cell(code, variables), variables


def test_every_figure_has_a_cell():
    assert list(CELLS) == [name for name in FIGURES if name not in IMAGES_ONLY] == list(AGREEMENTS)
    assert tuple(IMAGE_CELLS) == IMAGES_ONLY


def make_random_link(seed):
    random = np.random.default_rng(seed)
    integer_ranges = {"x": (1, 7), "y": (1, 7), "from": (1, 30), "k": (0, 40), "seed": (0, 99), "points": (10, 300)}
    integer_ranges |= {
        "bearing": (-180, 180),
        "tilt": (-90, 90),
        "cloud-rank": (1, 4),
        "columns": (1, 3),
        "turn": (0, 101),
    }
    integer_ranges |= {
        "data-x": (1, 9),
        "data-y": (1, 9),
        "data-kept": (1, 6),
        "data-component": (1, 9),
    } | dict.fromkeys(["flip1", "flip2", "flip3", "standardise"], (0, 2))
    integer_ranges |= {"angle": (0, 90), "multiplications": (0, 9), "start": (0, 9), "cure": (0, 2)}
    integer_ranges |= {"gene-markers": (5, 18), "gene-hidden": (0, 100), "flag-hidden": (0, 90), "gene-y": (1, 5)}
    return {name: str(random.integers(*bounds)) for name, bounds in integer_ranges.items()} | {
        "flags": random.choice(["asia", "nordic", "oceania", "eu"]),
        "region": random.choice(["europe", "americas", "east-asia"]),
        "pick": random.choice(["br", "se", "jp"]),
        "walk": ",".join(map(str, random.integers(-3, 4, 6))),
        "moved": f"5,{random.integers(9)},0,2",
    }


@pytest.mark.parametrize("link", [{}, *map(make_random_link, range(6))])
def test_each_cell_agrees_with_its_figure(lesson, link):
    lesson.run(lesson.session.open_link(link | {"order": "name"}))
    for figure, (expression, part) in AGREEMENTS.items():
        output, variables = run_code(lesson, f"{CELLS[figure]}\nfound = {expression}")
        assert not output.error, figure
        assert output.to_html(), figure
        table = np.array([row[1:] for row in lesson.get_scene(figure).numbers().rows], dtype=float)
        actual, expected = variables["found"], table[variables.get("part", part)]
        if "svds" in CELLS[figure]:  # svds has arbitrary signs, and the figure uses PLOT_TOLERANCE
            actual, expected = abs(actual) / abs(actual).max(), abs(expected) / abs(actual).max()
        np.testing.assert_allclose(actual, expected, atol=5e-3 if "svds" in CELLS[figure] else 1e-6, err_msg=figure)
    printed = run_code(lesson, CELLS["rotated"])[0].getvalue()
    assert ("det V = -1" in printed) == ("det V = −1" in lesson.get_scene("rotated").description)


def test_a_cell_that_alters_a_library_is_noticed():
    harmless = ["x = np.zeros(3); x[0] = 1; x.shape = (3, 1)", "class A:\n    def __init__(self): self.a = 1"]
    assert not any(run_cell(code, {}).requires_restart for code in harmless)
    harmful = ["if False: np.mean = 3", "import math\nif False: del math.pi", "if False: setattr(np, 'a', 1)"]
    assert all(run_cell(code, {}).requires_restart for code in harmful)


@pytest.mark.parametrize(("figure", "name"), PICTURES.items())
def test_a_cells_picture_is_in_its_figure(lesson, figure, name):
    if figure in IMAGE_CELLS:
        photos = [Source.from_bytes(f"{seed}.png", encode_image(create_image(seed))) for seed in range(9)]
        lesson.load_chapter("data").actions["use"](lesson.state, Upload(photos).analyse(Recipe()).dataset)
        lesson.set_texts(**{"data-pick": "4.png", "data-k": "3", "data-walk": "1,-2,0,1,0,0.5"})
    output, variables = run_code(lesson, (CELLS | IMAGE_CELLS)[figure])
    assert not output.error
    vector = np.clip(variables[name].ravel() * 256, 0, 255)
    drawn = [bitmap for mark in lesson.get_scene(figure).marks if isinstance(mark, Pictures) for bitmap in mark.bitmaps]
    assert min(np.abs(bitmap.pixels.ravel() - vector).max() for bitmap in drawn) <= 0.51


def test_errors_are_short_and_output_is_text():
    output = run_cell("print('<b>')\ndef f():\n    np.linalg.inv(np.zeros((2, 2)))\nf()", {})
    assert output.error.splitlines() == [
        "Line 4: f()",
        "Line 3: np.linalg.inv(np.zeros((2, 2)))",
        "numpy.linalg.LinAlgError: Singular matrix",
    ]
    assert "&lt;b&gt;" in output.to_html()
    assert "SyntaxError" in run_cell("1 +", {}).error
    assert "SystemExit" in run_cell("raise SystemExit", {}).error
    assert len(run_cell("for _ in range(10**5): print('many letters')", {}).to_html()) < 101_000
