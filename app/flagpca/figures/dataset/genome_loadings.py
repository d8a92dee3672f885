"""The loadings of genotypes, plotted against each variant's position in the genome."""

import numpy as np

from flagpca.drawing.boxes import make_point_box
from flagpca.drawing.marks import Box, Dots, Text
from flagpca.drawing.plot import Plot
from flagpca.drawing.scene import ARROW_KEYS, DataTable, Scene, Tooltip
from flagpca.drawing.text_metrics import measure_text
from flagpca.figures.dataset.current import get_dataset
from flagpca.figures.dataset.encodings import IMAGES
from flagpca.figures.point_map import find_nearest_point
from flagpca.formatting import capitalize_first, format_count, format_percent, format_significant
from flagpca.lesson.settings import define_private
from flagpca.lesson.state import State
from flagpca.maths.arrays import Array
from flagpca.samples.genome import Genome

PANEL_COUNT, PANEL_HEIGHT = 4, 96
CURSOR = define_private("data-genome-cursor", (0, 0))


def draw_genome_loadings(state: State, width: float, genome: Genome) -> Scene:
    """Draw the absolute loadings of up to PANEL_COUNT consecutive components along `genome`."""
    data = get_dataset(state)
    last_start = max(len(data.loadings) - PANEL_COUNT + 1, 1)
    first = min(state[IMAGES.first_component], last_start) - 1
    magnitudes = np.abs(data.loadings[first : first + PANEL_COUNT])
    panel_count, variant_count = magnitudes.shape
    titles = [f"PC{index + 1} · {format_percent(data.ratios[index])}" for index in range(first, first + panel_count)]
    scene = Scene(width, PANEL_HEIGHT * panel_count + 36)
    positions = _add_panels(scene, genome, magnitudes, titles)
    scene.add_footnote(f"The size of each variant’s loading. {capitalize_first(data.preparation)}.")

    def format_variant(variant: int) -> str:
        name = data.variables[variant]
        if not genome.chromosomes:
            return name
        locus = f"{genome.chromosomes[genome.chromosome_indices[variant]]}:{genome.positions[variant]}"
        return name if name == locus else f"{name}, at {locus}"

    def make_tooltip(panel: int, variant: int) -> Tooltip:
        loading = format_significant(data.loadings[first + panel, variant], 3)
        box = make_point_box(positions[panel][variant]).expand(3)
        return Tooltip(f"{format_variant(variant)}\nPC{first + panel + 1}: {loading}", box)

    def handle_hover(x: float, y: float) -> Tooltip | None:
        panel = int(np.clip(y // PANEL_HEIGHT, 0, panel_count - 1))
        variant = find_nearest_point(positions[panel], x, y)
        return None if variant is None else make_tooltip(panel, variant)

    def handle_key(name: str) -> Tooltip:
        """Step through the variants in descending order of magnitude."""
        (panel, rank), (dx, dy) = state[CURSOR], ARROW_KEYS.get(name, (0, 0))
        panel, rank = state[CURSOR] = (panel + dy) % panel_count, (rank + dx) % variant_count
        return make_tooltip(panel, int(np.argsort(-magnitudes[panel], kind="stable")[rank]))

    scene.hover, scene.key = handle_hover, handle_key
    scene.limits[IMAGES.first_component.name] = last_start
    peaks = [f"on PC{number}, {format_variant(row.argmax())}" for number, row in enumerate(magnitudes, first + 1)]
    scene.description = (
        f"The loadings of {format_count(variant_count, 'variant')}, along the genome. The largest: {'; '.join(peaks)}."
    )

    def make_table() -> DataTable:
        order = np.argsort(-magnitudes[0], kind="stable").tolist()
        headers = ["Variant", *(f"PC{index + 1}" for index in range(len(data.loadings)))]
        return DataTable(headers, ((format_variant(variant), *data.loadings[:, variant]) for variant in order))

    scene.numbers = make_table
    return scene


def _add_panels(scene: Scene, genome: Genome, magnitudes: Array, titles: list[str]) -> list[Array]:
    """Add a panel for each row of `magnitudes`. Return the pixel positions of the variants in each panel."""
    offsets, edges = _concatenate_chromosomes(genome)
    x_title = "Chromosome" if genome.chromosomes else "Variant, in order"
    radius = 1.1 if len(offsets) > 500 else 2.5
    positions_by_panel = []
    for panel, title in enumerate(titles):
        box = Box(66, 8 + PANEL_HEIGHT * panel, scene.width - 74, PANEL_HEIGHT - 14)
        plot = Plot(box, (0, edges[-1]), (0, 1.06 * magnitudes.max()))
        plot.draw_axes(scene, x_title if panel == len(titles) - 1 else "", title, x_ticks=[])
        positions = plot.to_pixels(np.column_stack([offsets, magnitudes[panel]]))
        _, visible = np.unique(positions.astype(int) @ (1, 4096), return_index=True)  # one dot per pixel
        is_odd = genome.chromosome_indices[visible] % 2 == 1
        scene.add(Dots(positions[visible[~is_odd]], radius, "blue"), Dots(positions[visible[is_odd]], radius, "muted"))
        positions_by_panel.append(positions)
    _add_chromosome_labels(scene, plot, genome.chromosomes, edges)
    return positions_by_panel


def _add_chromosome_labels(scene: Scene, plot: Plot, names: list[str], edges: Array) -> None:
    """Centre `names` between their `edges` below `plot`, omitting those that would overlap."""
    min_x = 0.0
    for index, name in enumerate(names[: len(edges) - 1]):
        text = name.removeprefix("chr")
        x = plot.to_pixels(((edges[index] + edges[index + 1]) / 2, 0))[0]
        half_width = measure_text(text, 11) / 2
        if min_x < x - half_width and x + half_width < scene.width:
            scene.add(Text(x, plot.box.bottom + 11, text, size=11))
            min_x = x + half_width + 4


def _concatenate_chromosomes(genome: Genome) -> tuple[Array, Array]:
    """Return each variant's offset on an axis of all chromosomes, and the boundaries of the chromosomes."""
    chromosomes = genome.chromosome_indices
    positions = genome.positions if np.ptp(genome.positions) else np.arange(len(chromosomes))
    starts, ends = np.full(chromosomes.max() + 1, np.inf), np.full(chromosomes.max() + 1, -np.inf)
    np.minimum.at(starts, chromosomes, positions)
    np.maximum.at(ends, chromosomes, positions)
    spacing = max(np.sum(ends - starts), 1) / 10 / len(starts)
    edges = np.append(0, np.cumsum(ends - starts + spacing))
    return edges[chromosomes] + spacing / 2 + positions - starts[chromosomes], edges
