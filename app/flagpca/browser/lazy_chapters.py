"""Loads each chapter that downloads data only when one of its figures becomes visible."""

import js
from pyodide.ffi import JsException

from flagpca.browser.protocol import View
from flagpca.chapters import WITH_DOWNLOADS
from flagpca.errors import InputError
from flagpca.lesson.lesson import Lesson


async def fetch_genomes(url: str | None) -> bytes:
    """Return the archive of genotypes at `url`."""
    if url is None:
        raise InputError("This site was built without the genomes.")
    try:
        if (response := await js.fetch(url, signal=js.AbortSignal.timeout(300_000))).ok:
            return bytes((await response.arrayBuffer()).to_bytes())
    except JsException:
        pass
    raise InputError("The genomes could not be loaded. Check the connection, then scroll away and back.")


class LazyChapterLoader:
    def __init__(self, lesson: Lesson):
        self._lesson = lesson
        self._failed: set[str] = set()  # chapters to retry only after they have left the viewport

    async def load_visible(self, view: View) -> View:
        """Load the visible chapters, and return `view` without the parts of unloaded ones.

        A failed download adds a notice.
        """
        self._failed &= {self._lesson.get_chapter_name(part) for part in view["visible"]}
        for part in view["parts"]:
            if part in view["visible"] and self._needs_download(part):
                _, name = self._lesson.find(part)
                if name in self._lesson.outline["parts"]:  # a figure or a panel, not the chapter's prose
                    await self._load_chapter(part)
        return view | {
            "parts": [part for part in view["parts"] if not self._needs_download(part)],
            "visible": [part for part in view["visible"] if not self._needs_download(part)],
        }

    def _needs_download(self, part: str) -> bool:
        chapter = self._lesson.get_chapter_name(part)
        return chapter in WITH_DOWNLOADS and chapter not in self._lesson.find(part)[0].session.chapters

    async def _load_chapter(self, part: str) -> None:
        scope, _ = self._lesson.find(part)
        chapter = self._lesson.get_chapter_name(part)
        if chapter in self._failed:
            return
        try:
            await scope.session.load_chapter(chapter)
        except InputError as error:
            self._failed.add(chapter)
            scope.session.state.notices.append(str(error))
