"""Writes each figure of a lesson as a PDF, SVG or PNG file, for slides."""

import asyncio
from pathlib import Path

from flagpca.datasets import simulation
from flagpca.drawing.matplotlib_painter import paint_slide
from flagpca.drawing.scene import SLIDE_WIDTH
from flagpca.errors import InputError
from flagpca.figures.dataset.current import EXAMPLE
from flagpca.lesson.chapter import FIGURES
from flagpca.lesson.lesson import Lesson
from flagpca.lesson.session import IGNORED_LINK_PREFIX
from flagpca.lesson.settings import SETTINGS, parse_link
from flagpca.reporting.writer import write_output
from flagpca.site.assets.stores import create_offline_stores
from flagpca.site.config import Config
from flagpca.site.markdown.plan import plan_lesson
from flagpca.site.output import log_progress
from flagpca.site.pages.link_settings import use_linked_example
from flagpca.site.pages.prerender import Prerenderer
from flagpca.site.toolchain.downloads import Downloads


def write_figures(output_directory: Path, file_format: str, config: Config, link: str) -> None:
    """Write each figure of the lesson `config` to `output_directory` in `file_format`, with the settings in `link`."""
    prerenderer = Prerenderer(create_offline_stores(Downloads().fetch_flag_images()))
    plan = plan_lesson(config.chapters, prerenderer.value_chapters)
    lesson = Lesson(prerenderer.stores, config.defaults, plan.outline)
    asyncio.run(lesson.open_link({"answer": "1"} | parse_link(link)))
    scenes = {}
    for name in plan.figures:
        (session, _), figure = lesson.find(name)
        if (chapter := plan.outline["parts"][figure]) not in session.chapters:
            asyncio.run(session.load_chapter(chapter))
            if chapter == "data":
                session.state[EXAMPLE] = session.state[EXAMPLE] or simulation.KEY  # for its parallel analysis
                use_linked_example(session.state, config.examples)
        if FIGURES[figure].only in ("", session.get_data_kind()):
            scenes[name] = asyncio.run(session.draw_scene(figure, SLIDE_WIDTH))
    if unknown_names := {name.rpartition(".")[2] for name in lesson.get_link()} - SETTINGS.keys():
        raise InputError(f"There is no setting called “{min(unknown_names)}”.")
    if notices := lesson.pop_notices():
        raise InputError(notices[0].removeprefix(IGNORED_LINK_PREFIX))
    files = {f"{figure}.{file_format}": paint_slide(scene, file_format) for figure, scene in scenes.items()}
    # Figures of an earlier run, such as those in another format, may be in use in slides.
    write_output(files, output_directory, "figures", input_paths=config.example_paths, remove_obsolete=False)
    log_progress(f"Wrote {len(scenes)} figures to {output_directory}")
