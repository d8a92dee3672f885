"""Analyses the user's files, and exports the results. It caches the last upload between requests."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from math import prod
from time import monotonic
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile
from zlib import crc32

import numpy as np

from flagpca.analysis.analysis import Analysis
from flagpca.analysis.dataset import Dataset, Origin
from flagpca.analysis.pipeline import PreviewCallback
from flagpca.analysis.upload import Upload
from flagpca.browser.files import create_source
from flagpca.browser.preview.preview import render_preview
from flagpca.browser.protocol import (
    AnalyseReply,
    AnalyseRequest,
    DownloadRequest,
    Photo,
    PhotoListReply,
    ProgressReporter,
    Response,
    UploadFields,
)
from flagpca.browser.runtime.packages import call_with_packages
from flagpca.browser.serialization import serialize
from flagpca.datasets import simulation
from flagpca.errors import InputError
from flagpca.formatting import format_count
from flagpca.lesson.settings import SETTINGS, parse_link
from flagpca.maths.arrays import Array
from flagpca.readers.sources import Progress, Source
from flagpca.recipe.edits import Edit, apply_edit, get_status
from flagpca.recipe.option_labels import replace_options_in_note, replace_options_with_labels
from flagpca.recipe.questions import Question
from flagpca.recipe.recipe import Recipe
from flagpca.reporting.exports import export

OUT_OF_MEMORY = "This device does not have enough memory for that much data."
SHUFFLE_TIME_SLICE = 0.03  # seconds
MAX_PARALLEL_DECODE_PIXELS = 50_000_000  # larger pictures are decoded one at a time, to spare memory


class LastUpload:
    """Keeps the last upload and its analysis, so that a new choice or a download need not start over."""

    def __init__(self) -> None:
        self._id: int | None = None
        self._upload: Upload | None = None
        self._analysis_by_recipe: dict[str, Analysis] = {}  # at most one, by its recipe

    async def analyse(
        self, request: AnalyseRequest, progress: ProgressReporter, files: Sequence[Any]
    ) -> Response[AnalyseReply]:
        """Apply any edit and fit. Return the status, the new recipe and its preview, then the dataset if accepted."""

        def show_early(dataset: Dataset) -> None:
            progress("The map has the first two components. Finding the rest", None, serialize(dataset))

        try:
            upload = self._get_upload(request, progress, files)
            previous = _get_recipe(request)
            recipe = await call_with_packages(partial(_get_edited_recipe, request, upload), progress)
        except InputError as error:
            return Response(AnalyseReply(status="refused", message=_describe_error(error)))
        except MemoryError:
            return Response(AnalyseReply(status="refused", message=OUT_OF_MEMORY))

        outcome: Analysis | InputError
        is_edited = recipe.to_json() != previous.to_json()  # unlike ==, this compares the order of the roles
        reply = AnalyseReply(status="refused", message="", recipe=recipe.to_json(), isEdited=is_edited)
        attachments = []
        if "edit" in request:  # applying it may have read the table with other recipes, which the preview must not show
            self._analysis_by_recipe.clear()
        try:
            outcome = await self._get_analysis(upload, recipe, show_early)
            can_undo = request["hasResult"] if is_edited else request["canUndo"]
            dataset = _prepare_dataset(outcome.dataset, request, recipe)
            reply["link"] = {"options": dataset.origin.example_options, "standardised": dataset.standardized}
            reply["fingerprint"] = _compute_fingerprint(dataset)
            attachments.append(serialize((dataset, can_undo)))
        except InputError as error:
            outcome = error
        except MemoryError:
            outcome = InputError(OUT_OF_MEMORY)

        problem = outcome if isinstance(outcome, InputError) else None
        status = get_status(problem, _get_edit(request), request["hasResult"])
        html = "" if status == "refused" else render_preview(upload, recipe, request.get("firstColumn", 1), outcome)
        selection = upload.table.selection if upload.table else None
        reply |= {
            "status": status if html else "refused",
            "message": _describe_error(problem) if problem else "",
            "preview": html,
            "hasData": bool(upload.genotypes or (selection and selection.layout.body.is_numeric.any())),
        }
        return Response(reply, attachments)

    def list_photos(self, request: UploadFields, progress: Progress, files: Sequence[Any]) -> PhotoListReply:
        """Return the photos that any worker could decode, each with its index in `files`, and their target size."""
        survey = None
        with suppress(InputError):  # which the analysis will report
            upload = self._get_upload(request, progress, files)
            survey = upload.survey_images(_get_edited_recipe(request, upload))
        if survey is None:
            return PhotoListReply(photos=[], size=[])
        index_by_path = {path: index for index, path in enumerate(request["paths"])}
        name_counts = Counter(entry.name for entry in survey.entries)
        photos = [
            Photo(name=entry.name, index=index_by_path[entry.source.path])
            for entry in survey.entries
            if entry.source.path in index_by_path
            and name_counts[entry.name] == 1
            and not entry.scale
            and prod(entry.size) <= MAX_PARALLEL_DECODE_PIXELS
        ]
        return PhotoListReply(photos=photos, size=list(survey.size))

    def store_photos(self, request: UploadFields, batches: Iterable[dict[str, Any]]) -> None:
        """Add `batches`, which hold decoded photos by name, to the cache that the next analysis uses."""
        if self._upload and (survey := self._upload.survey_images(_get_edited_recipe(request, self._upload))):
            for batch in batches:
                survey.decoded.update(batch)

    async def run_shuffles(self, request: UploadFields, progress: Progress, files: Sequence[Any]) -> Array | None:
        """Run parallel analysis for `SHUFFLE_TIME_SLICE`. Return its result, or None if it has not finished."""
        analysis = await self._get_displayed_analysis(request, progress, files)
        deadline = monotonic() + SHUFFLE_TIME_SLICE
        while analysis.parallel_analysis and analysis.parallel_analysis.shuffle_once():
            if monotonic() > deadline:
                return None
        return analysis.compute_noise()

    async def export_file(self, request: DownloadRequest, progress: Progress, files: Sequence[Any]) -> bytes:
        analysis = await self._get_displayed_analysis(request, progress, files)
        progress(f"Writing {request['file']}", None)
        if request["file"].endswith(".zip"):
            return _create_results_archive(analysis, request)
        return export(analysis, request["file"])

    async def _get_displayed_analysis(
        self, request: UploadFields, progress: Progress, files: Sequence[Any]
    ) -> Analysis:
        """Return the analysis that the page displays, reading `files` again after a cancel or another upload."""
        analysis = None
        with suppress(InputError):
            analysis = await self._get_analysis(self._get_upload(request, progress, files), _get_recipe(request))
        if analysis is None or request.get("fingerprint") not in (None, _compute_fingerprint(analysis.dataset)):
            raise InputError("The files have changed since they were read. Choose them again.")
        return analysis

    def _get_upload(self, request: UploadFields, progress: Progress, files: Sequence[Any]) -> Upload:
        if self._upload is None or self._id != request["id"]:
            self._id, self._upload, self._analysis_by_recipe = request["id"], None, {}
            sources = list(map(create_source, request["paths"], files, strict=True))
            if request["example"] == simulation.KEY:
                sources.append(Source.from_bytes(simulation.TITLE, simulation.simulate_csv()))
            self._upload = Upload(sources, progress)
        return self._upload

    async def _get_analysis(
        self, upload: Upload, recipe: Recipe, show_early: PreviewCallback | None = None
    ) -> Analysis:
        if str(recipe) not in self._analysis_by_recipe:
            self._analysis_by_recipe.clear()
            self._analysis_by_recipe[str(recipe)] = await call_with_packages(
                partial(upload.analyse, recipe, show_early), upload.progress
            )
        return self._analysis_by_recipe[str(recipe)]


def _describe_error(error: InputError) -> str:
    if not isinstance(error, Question):
        return replace_options_with_labels(str(error))
    count = len(error.questions) - 1
    return replace_options_with_labels(error.text) + (
        f" The preview has {format_count(count, 'more question')}." if count else ""
    )


def _prepare_dataset(dataset: Dataset, request: UploadFields, recipe: Recipe) -> Dataset:
    """Return `dataset` with the fields that the lesson needs. An example with added files counts as an upload."""
    about = simulation.ABOUT if request["example"] == simulation.KEY else request.get("about")
    example = "" if request["hasOwnFiles"] else request["example"]
    notes = [replace_options_in_note(note) for note in dataset.notes]
    return replace(
        dataset,
        samples=replace(dataset.samples, values=np.ascontiguousarray(dataset.samples.values)),  # for `serialize`
        notes=[about, *notes] if about else notes,
        origin=Origin(request["firstId"], example, _format_link_options(request, recipe) if example else ""),
    )


def _create_results_archive(analysis: Analysis, request: DownloadRequest) -> bytes:
    """Return a zip of the report and all result files of `analysis`."""
    from flagpca.reporting.report import build_result_files

    settings = {name: text for name, text in parse_link(request["settings"]).items() if name in SETTINGS}
    with ZipFile(archive := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, content in build_result_files(analysis, settings, is_strict=False).items():
            zipped.writestr(name, content)
    return archive.getvalue()


def _compute_fingerprint(dataset: Dataset) -> int:
    return crc32(dataset.scores.tobytes())


def _get_recipe(request: UploadFields) -> Recipe:
    if "recipe" in request:
        return Recipe.from_json(request["recipe"])
    recipe = Recipe.from_text(request["options"] or request["preset"])
    return replace(recipe, standardize=request.get("standardize", recipe.standardize))


def _get_edit(request: UploadFields) -> Edit | None:
    return Edit(*request["edit"]) if "edit" in request else None


def _get_edited_recipe(request: UploadFields, upload: Upload) -> Recipe:
    recipe, edit = _get_recipe(request), _get_edit(request)
    return apply_edit(recipe, edit, upload.read_names) if edit else recipe


def _format_link_options(request: UploadFields, recipe: Recipe) -> str:
    """Return `recipe` as options for a link, or "" if it equals the preset. `standardize` is linked separately."""
    current, preset = (
        str(replace(candidate, standardize=None)) for candidate in (recipe, Recipe.from_text(request["preset"]))
    )
    return "" if current == preset else current or "--standardize"


LAST_UPLOAD = LastUpload()
