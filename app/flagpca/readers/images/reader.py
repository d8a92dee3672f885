"""The reader of a set of images. It imports `image_set` on first use, so that a table never loads Pillow's plugins."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, override

from flagpca.errors import InputError
from flagpca.readers.input_files import InputFiles
from flagpca.readers.protocol import Reader, Reading
from flagpca.readers.sources import Progress, Source
from flagpca.recipe.recipe import Recipe
from flagpca.samples.gallery import ImageSample

if TYPE_CHECKING:
    from flagpca.readers.images.image_set import ImageSet, Survey


@dataclass(frozen=True, eq=False)
class ImageReading(Reading):
    images: list[ImageSample] = field(kw_only=True)  # one for each row of `samples`, with unique labels


class ImageReader(Reader):
    recipe_keys = ("standardize",)

    def __init__(self, sources: list[Source], progress: Progress):
        super().__init__(sources, progress)
        self._survey: Survey | None = None
        self._image_set: ImageSet | None = None

    @staticmethod
    @override
    def select_sources(sources: list[Source], recipe: Recipe) -> list[Source]:
        """Select all of `sources`. `read` reports those that are not images in a note."""
        return sources

    @staticmethod
    @override
    def check_recipe(recipe: Recipe) -> None:
        Reader.check_recipe(recipe)
        if recipe.normalize or recipe.log or recipe.top:
            raise InputError("Dividing by totals, logs and keeping the top features are for tables, not for images.")

    @override
    def read(self, files: InputFiles, recipe: Recipe, sheet_columns: Collection[str]) -> ImageReading:
        from flagpca.readers.images.image_set import build_image_samples, read_images

        if self._image_set is None:
            survey, self._survey = self._survey, None
            self._image_set = read_images(self.sources, self.progress, survey=survey)
        main = self._image_set
        projected = main._replace(images=[], notes=[])
        if files.projected:
            projected = read_images(files.projected, self.progress, reference=main)
        return ImageReading(
            "images",
            build_image_samples(main.images, projected.images),
            replace(recipe, standardize=bool(recipe.standardize)),
            [*main.notes, *projected.notes],
            images=_make_labels_unique(main.images, projected.images),
        )

    @override
    def list_metadata_columns(self, files: InputFiles, recipe: Recipe, sheet_columns: Collection[str]) -> list[str]:
        return ["folder"]

    def survey_images(self) -> Survey | None:
        """Return the images' headers, or None if they are decoded. `read` uses what is added to `Survey.decoded`."""
        from flagpca.readers.images.image_set import survey_images

        if self._image_set is None and self._survey is None:
            self._survey = survey_images(self.sources, self.progress)
        return self._survey


def _make_labels_unique(images: list[ImageSample], projected_images: list[ImageSample]) -> list[ImageSample]:
    """Concatenate both lists, and prefix any repeated `label`, by which figures identify an image.

    A caption shows only the part of a label after its last slash, and no path starts with a slash.
    """
    unique: dict[str, ImageSample] = {}
    for number, image in enumerate([*images, *projected_images], 1):
        if image.label in unique:
            suffix = "projected" if number > len(images) else f"#{number}"
            image = replace(image, label=f"/{number}/{image.label}", name=f"{image.name} ({suffix})")
        unique[image.label] = image
    return list(unique.values())
