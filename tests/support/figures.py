"""Seeded data for figures, and queries on the marks of a scene."""

import numpy as np

from flagpca.analysis.upload import Upload
from flagpca.drawing.marks import Layer, Text
from flagpca.readers.sources import Source
from flagpca.recipe.recipe import Recipe
from tests.support.images import create_image, encode_image
from tests.support.tables import analyse, format_csv

WORDS = ["Wyoming", "Ili", "New Hampshire", "Łódź", "WWW Mammoth Mountain Meadows", "Ohio", "Côte d’Or", "Bern"]


def make_table_text(seed, rows, columns=6, groups=0):
    random = np.random.default_rng(seed)
    group_indices = np.arange(rows) % max(groups, 1)
    values = random.normal(size=(rows, 3)) + 4 * random.normal(size=(max(groups, 1), 3))[group_indices]
    values = values @ random.normal(size=(3, columns)) + random.normal(size=(rows, columns))
    lines = [["name", "group", *(f"{random.choice(WORDS)} rate {index}" for index in range(columns))]]
    lines += [
        [f"{random.choice(WORDS)} {index}", f"pop{group_indices[index]}", *values[index].tolist()]
        for index in range(rows)
    ]
    return format_csv(lines)


def show_table(lesson, *shape, **options):
    data = analyse(make_table_text(*shape, **options), label="name", group="group").dataset
    lesson.run_action("data", "use", data)
    return data


def show_photos(lesson, seed, count, directory_count=1, **options):
    sources = [
        Source.from_bytes(
            f"person{index % directory_count}/IMG_2024_holiday_{index:04}.png",
            encode_image(create_image(1000 * seed + index)),
        )
        for index in range(count)
    ]
    lesson.run_action("data", "use", Upload(sources).analyse(Recipe(**options)).dataset)


def find_marks(scene, kind):
    flat = [child for mark in scene.marks for child in (mark.marks if isinstance(mark, Layer) else [mark])]
    return [mark for mark in flat if isinstance(mark, kind)]


def find_texts(scene):
    return [text for text in find_marks(scene, Text) if text.text]
