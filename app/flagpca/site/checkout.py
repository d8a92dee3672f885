"""Writes the two generated files with which a plain checkout runs. scripts/generate runs this."""

from flagpca.chapters import WITH_DOWNLOADS
from flagpca.lesson.lesson import Lesson
from flagpca.site.assets.stores import create_offline_stores
from flagpca.site.config import Config
from flagpca.site.files import PAGE_DIRECTORY, read_browser_sources
from flagpca.site.markdown.plan import plan_lesson
from flagpca.site.output import write_atomically
from flagpca.site.pages.html import Hosting, write_page
from flagpca.site.pages.prerender import Prerenderer
from flagpca.site.toolchain.downloads import CDNS, Downloads

SITE_CONFIG = {
    "interpreter": "static/js/runtime/from-cdn.js",
    "config": "pyscript.toml",
    "flagcdn": CDNS["flags"] + "w160/",
}


def generate_checkout_files() -> dict[str, str]:
    """Return the text of index.html and pyscript.toml, by file name."""
    prerenderer = Prerenderer(create_offline_stores(Downloads().fetch_flag_images()))
    chapters = {name: path for name, path in Config().chapters.items() if name not in WITH_DOWNLOADS}
    plan = plan_lesson(chapters, prerenderer.value_chapters)
    lesson = Lesson(prerenderer.stores, {}, plan.outline)
    hosting = Hosting(SITE_CONFIG, CDNS["pyscript"] + "core.js")
    return {"index.html": write_page(plan, lesson, None, hosting, None), "pyscript.toml": _render_pyscript_toml()}


def _render_pyscript_toml() -> str:
    return (
        "# How the plain checkout starts. scripts/generate writes this file.\n"
        'packages = ["numpy", "pillow"]\n'
        'packages_cache = "passthrough"\n\n[files]\n'
    ) + "".join(f'"app/{name}" = "{name}"\n' for name in read_browser_sources())


if __name__ == "__main__":
    for name, text in generate_checkout_files().items():
        write_atomically(PAGE_DIRECTORY / name, text.encode())
