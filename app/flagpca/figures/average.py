"""The mean picture, and one picture with the mean subtracted."""

from flagpca.drawing.marks import Text
from flagpca.drawing.scene import DataTable, Scene, layout_row
from flagpca.figures.collection import Collection, render_difference
from flagpca.formatting import format_count, format_list, format_number
from flagpca.lesson.state import State


def draw_average(state: State, width: float, collection: Collection) -> Scene:
    gallery, picked = collection.gallery(state), collection.picked(state)
    difference = picked.vector - gallery.mean
    gap = width * 0.065
    first, second, third = layout_row(width, 26, 3, gallery.aspect, gap)
    scene = Scene(width, round(first.bottom + 26))
    scene.add_picture(picked.bitmap, first, picked.name)
    scene.add_picture(
        gallery.to_bitmap(gallery.mean), second, "The mean", f"of {format_count(len(gallery.samples), collection.noun)}"
    )
    scene.add_picture(render_difference(gallery, difference), third, "Centred", "grey is zero")
    for box, sign in ((first, "−"), (second, "=")):
        scene.add(Text(box.right + gap / 2, box.centre[1], sign, colour="ink", size=16 + width // 100))

    colours = [vector.reshape(-1, 3).mean(axis=0) for vector in (picked.vector, gallery.mean, difference)]
    scene.description = (
        f"{picked.name}, minus the mean {collection.noun}, equals the centred {collection.noun}. The mean's "
        f"red, green and blue average {format_list([format_number(value, 2) for value in colours[1]])}, from 0 to 1."
    )
    scene.numbers = lambda: DataTable(
        ["Averaged over pixels", "Red", "Green", "Blue"],
        ((name, *row) for name, row in zip((picked.name, "The mean", "Centred"), colours, strict=True)),
    )
    return scene
