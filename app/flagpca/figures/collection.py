"""The interface between the picture figures and a set of pictures: the flags or a user's images."""

from collections.abc import Callable

from flagpca.figures.map_frame import MapSettings
from flagpca.figures.points import Grouping
from flagpca.lesson.settings import Setting, define_integer, define_numbers
from flagpca.lesson.state import State, derived
from flagpca.maths.arrays import Array
from flagpca.maths.reconstruction import Comparison, Reconstructor
from flagpca.samples.bitmap import Bitmap
from flagpca.samples.gallery import Gallery, ImageSample

MAX_WALK_DEVIATIONS = 4
MAX_COMPONENTS = 2000


class Collection:
    """Accessors and settings for a set of pictures. `prefix` is prepended to the names of its settings."""

    def __init__(
        self,
        noun: str,
        gallery: Callable[[State], Gallery],
        picked: Callable[[State], ImageSample],
        pick: Setting[str],
        groups: Callable[[State], Grouping | None],  # of the fitted and then the projected samples
        get_projected: Callable[[State], list[ImageSample]] = lambda state: [],
        prefix: str = "",
    ):
        self.noun, self.prefix, self.get_projected = noun, prefix, get_projected
        self.gallery, self.picked, self.pick, self.groups = gallery, picked, pick, groups
        self.map = MapSettings.create_shared(prefix, coloured=bool(prefix))
        self.first_component = define_integer(f"{prefix}from", 1, 1, MAX_COMPONENTS)
        self.kept = define_integer(f"{prefix}k", 5, 0, MAX_COMPONENTS)
        self.walk = define_numbers(f"{prefix}walk", (0,) * 6, -MAX_WALK_DEVIATIONS, MAX_WALK_DEVIATIONS)


@derived
def compare_picked(state: State, collection: Collection) -> Comparison:
    """Compare the picked picture with the fitted pictures of `collection`."""
    gallery, picked = collection.gallery(state), collection.picked(state)
    return Comparison(
        gallery.solver, picked.vector, gallery.samples.index(picked) if picked in gallery.samples else None
    )


@derived
def get_reconstructor(state: State, collection: Collection) -> Reconstructor:
    return Reconstructor(collection.gallery(state).solver)


def render_difference(gallery: Gallery, difference: Array) -> Bitmap:
    """Render `difference`, with values from −1 to 1, so that zero is mid-grey."""
    return gallery.to_bitmap(0.5 + difference / 2)
