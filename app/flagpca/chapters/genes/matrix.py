"""A corner of the real matrix, as copies and as scaled values."""

import numpy as np

from flagpca.chapters.genes.people import CODES, NAMES, get_people
from flagpca.drawing.marks import Box, Pictures, Text
from flagpca.drawing.palette import apply_diverging_colormap
from flagpca.drawing.scene import DataTable, Scene
from flagpca.formatting import format_number
from flagpca.lesson.chapter import figure
from flagpca.lesson.controls import Checkbox, make_row
from flagpca.lesson.settings import define_boolean
from flagpca.lesson.state import State

SCALED = define_boolean("gene-scaled")
SHOWN_POPULATIONS = ("YRI", "LWK", "FIN", "TSI", "PJL", "BEB", "JPT", "KHV", "PUR", "PEL")
CANDIDATE_VARIANT_COUNT = 200
MARGIN, CELL, ROW = 128, 34, 25


@figure("gene-matrix", make_row(Checkbox("Centre and scale", SCALED)))
def draw_matrix(state: State, width: float) -> Scene:
    cohort, count = get_people(state), int((width - MARGIN) // CELL)
    rows = [int(np.argmax(cohort.populations == CODES.index(code))) for code in SHOWN_POPULATIONS]
    names = [NAMES[CODES.index(code)] for code in SHOWN_POPULATIONS]
    candidates = cohort.calls.unpack_copies(cohort.calls.packed[:CANDIDATE_VARIANT_COUNT]).T
    # Rare variants would be nearly all zeros.
    common = np.flatnonzero(np.abs(candidates.mean(axis=0) - 1) < 0.9)[:count]
    copies = candidates[:, common]
    p = copies.mean(axis=0) / 2
    values = (copies[rows] - 2 * p) / np.sqrt(2 * p * (1 - p)) if state[SCALED] else copies[rows].astype(float)

    box = Box(MARGIN, 24, CELL * count, ROW * len(rows))
    scene = Scene(width, box.bottom + 46)
    scene.add(Pictures([apply_diverging_colormap(values.clip(-3, 3) / (5 if state[SCALED] else 3.5))], np.array([box])))
    scene.add(Text(box.right, 10, f"{count} common variants, of {len(cohort.calls):,}", "right"))
    x_positions = box.x + CELL * (np.arange(count) + 0.5)
    lines = [
        *((name, row_values, int(state[SCALED])) for name, row_values in zip(names, values, strict=True)),
        ("Frequency, p", p, 2),
    ]
    for index, (name, row_values, decimals) in enumerate(lines):
        y, colour = box.y + ROW * (index + 0.5), "ink" if index < len(rows) else "muted"
        scene.add(Text(box.x - 8, y, name, "right", colour, 11))
        scene.add(
            *(
                Text(x, y, format_number(value, decimals), colour=colour, size=11)
                for x, value in zip(x_positions, row_values, strict=True)
            )
        )
    scene.add(Text(box.right, box.bottom + 36, f"{len(rows)} of {len(cohort.labels):,} people", "right"))
    scene.description = (
        f"{len(rows)} people at {count} variants, as {'centred and scaled values' if state[SCALED] else 'copies'}. "
        f"The frequencies run from {p.min():.2f} to {p.max():.2f}."
    )
    headers = [f"{cohort.variants.chromosomes[index]}:{cohort.variants.positions[index]}" for index in common]
    scene.numbers = lambda: DataTable(["Person", *headers], ((name, *row_values) for name, row_values, _ in lines))
    return scene
