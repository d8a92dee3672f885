"""The state of one page in the lesson's worker. Each request makes one change, and its reply updates the display."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, Literal
from urllib.parse import urlencode

from flagpca.browser.flagcdn import FlagFetcher
from flagpca.browser.lazy_chapters import LazyChapterLoader, fetch_genomes
from flagpca.browser.protocol import LessonReply, Response, Site, View
from flagpca.browser.rendering.renderer import Renderer, Update
from flagpca.datasets.flags import FlagStore
from flagpca.datasets.thousand_genomes import GenomeStore
from flagpca.drawing.scene import Drag
from flagpca.errors import InputError
from flagpca.lesson.lesson import Lesson
from flagpca.lesson.markup import join_html
from flagpca.lesson.state import Watches


@dataclass
class PageContext:
    """What the handler of one `LessonRequest` works with."""

    page: Page
    view: View
    attachments: Sequence[Any]
    update: Update = field(default_factory=Update)
    # Only an idle request sets these, because checking every offscreen part would delay the frame after a change.
    offscreen_parts: list[str] = field(default_factory=list)  # to render, since no visible part is stale
    is_fully_rendered: bool = False


class Page:
    def __init__(self, site: Site):
        self._flag_fetcher, stores = _get_stores(site["flagcdn"], site.get("flags"), site.get("genomes"))
        self.lesson = Lesson(stores, site.get("defaults", {}), site["outline"])
        self.renderer = Renderer(self.lesson)
        self.watches = Watches()
        self.active_drag: Drag | None = None
        self._chapter_loader = LazyChapterLoader(self.lesson)

    async def run_and_render[Value](
        self, handle: Callable[[PageContext], Awaitable[Response[Value]]], view: View, attachments: Sequence[Any]
    ) -> Response[LessonReply[Value]]:
        """Call `handle`, then render the stale parts of `view`. An InputError becomes the reply's `refusal`."""
        view = await self._chapter_loader.load_visible(view)
        context = PageContext(self, view, attachments)
        response: Response[Value] | Response[None]
        try:
            response, refusal = await handle(context), ""
        except InputError as error:
            response, refusal = Response(None), str(error)

        update = context.update
        stale_parts = context.offscreen_parts or self.renderer.find_stale_parts(view["visible"], view)
        await self.renderer.refresh(stale_parts, view, update)
        self.renderer.update_slots({"flag-source": join_html(self._flag_fetcher.describe_fallback())}, update)
        reply: LessonReply[Value] = {
            "value": response.message,
            "refusal": refusal,
            "notices": self.lesson.pop_notices(),
            "figures": update.figures,
            "slots": update.slots,
            "limits": update.limits,
            "controls": self.lesson.get_control_texts(),
            "link": urlencode(self.lesson.get_link(), safe=","),
            "kind": self.lesson.main.get_data_kind(),
            "outdated": self.watches.pop_outdated(),
            "more": self._get_next_paint(context),
        }
        return Response(reply, [*update.images.values(), *response.attachments])

    def _get_next_paint(self, context: PageContext) -> Literal["now", "later"] | None:
        if self.renderer.find_stale_parts(context.view["visible"], context.view, limit=1):
            return "now"
        return None if context.is_fully_rendered else "later"


@cache
def _get_stores(
    flagcdn_url: str | None, flags_url: str | None, genomes_url: str | None
) -> tuple[FlagFetcher, tuple[FlagStore, GenomeStore]]:
    """Return the stores for these URLs. They are cached, so that embeds in one worker download each flag once."""
    fetcher = FlagFetcher(flagcdn_url, flags_url)
    return fetcher, (FlagStore(fetcher), GenomeStore(partial(fetch_genomes, genomes_url)))
