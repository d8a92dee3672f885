"""Turns a lesson's Markdown and settings into a self-contained site."""

import asyncio
import json
import re
from pathlib import Path

from flagpca.chapters.flags.selection import list_required_codes
from flagpca.datasets.placeholders import THUMBNAILS_FILE, encode_thumbnails
from flagpca.datasets.thousand_genomes import FILE as GENOMES
from flagpca.lesson.lesson import Lesson
from flagpca.lesson.notebook import fill_notebook
from flagpca.reporting.writer import write_output
from flagpca.samples.vectors import decode_flag
from flagpca.site.assets.bundles import build_static_files
from flagpca.site.assets.examples import Example, collect_examples
from flagpca.site.assets.notices import build_notices
from flagpca.site.assets.service_worker import build_service_worker
from flagpca.site.assets.stores import build_genomes_archive, create_offline_stores
from flagpca.site.config import Config
from flagpca.site.files import Files, compute_fingerprint
from flagpca.site.markdown.plan import Plan, plan_lesson
from flagpca.site.output import log_progress
from flagpca.site.pages.html import Hosting, write_page
from flagpca.site.pages.notebook import build_notebook_template
from flagpca.site.pages.prerender import PrerenderedLesson, Prerenderer, extract_icons, link_icons
from flagpca.site.runtime.packs import build_runtime_files, compute_pack_hashes
from flagpca.site.toolchain.downloads import CDNS, Downloads

PYSCRIPT_MODULE_PATTERN = r"python/(core|error).*\.js"


def build(output_directory: Path, use_flagcdn: bool = True, config: Config | None = None) -> None:
    """Write the site of `config`, or of the built-in lesson, to `output_directory`."""
    Builder(use_flagcdn).write_site(config or Config(), output_directory)
    log_progress(f"Built {output_directory}")


class Builder:
    """Builds sites, and caches everything that does not depend on the lesson's text, so that a rebuild is quick."""

    def __init__(self, use_flagcdn: bool, is_watched: bool = False):
        self._use_flagcdn = use_flagcdn
        self._is_watched = is_watched
        self._downloads = Downloads()
        self._flags = self._downloads.fetch_flag_images()
        self._prerenderer = Prerenderer(create_offline_stores(self._flags))
        self._shared_assets: Files = {}
        self.image_paths: list[Path] = []  # of the last build

    def write_site(self, config: Config, output_directory: Path) -> None:
        """Write the site of `config` to `output_directory`, in one transaction."""
        files = self.build_files(config)
        marker = output_directory / ".nojekyll"
        if marker.is_file():  # only its presence matters, so any existing content is kept
            files[marker.name] = marker.read_bytes()
        input_paths = [*config.chapters.values(), *config.example_paths, *self.image_paths]
        write_output(files, output_directory, "build", input_paths=input_paths)

    def build_files(self, config: Config) -> Files:
        """Return every file of the site of `config`, by path."""
        plan = plan_lesson(config.chapters, self._prerenderer.value_chapters)
        self.image_paths = plan.image_paths
        lesson = Lesson(self._prerenderer.stores, config.defaults, plan.outline)
        log_progress("Drawing the figures")
        prerendered = self._prerenderer.prerender(plan, lesson, config)
        examples = collect_examples(self._downloads, config.examples)
        template = build_notebook_template(plan, config.title)
        notebook = asyncio.run(fill_notebook(template, lesson, {}))

        assets = self._collect_assets(plan, lesson, prerendered, examples)
        host_script = assets.pop("static/js/for-hosts.js")
        worker_script = assets.pop("static/js/service-worker.js")
        # The directory is named after its contents, so no cache can mix two versions of the site.
        asset_directory = f"assets/{compute_fingerprint(assets)}/"
        # The template stays outside that directory, so that a change of text does not rename every asset.
        template_json = json.dumps(template).encode()
        template_name = f"notebook-{compute_fingerprint({'': template_json})}.json"

        site_config = self._build_site_config(asset_directory, assets, lesson, config, examples)
        hosting = Hosting(
            site=site_config | {"notebook": template_name},
            pyscript=f"./{asset_directory}python/core.js",
            asset_directory=asset_directory,
            pyscript_modules=[asset_directory + name for name in assets if re.fullmatch(PYSCRIPT_MODULE_PATTERN, name)],
            examples={key: example.title for key, example in examples.items()},
            is_watched=self._is_watched,
        )
        page = write_page(plan, lesson, config.title, hosting, prerendered)

        files = {asset_directory + name: content for name, content in assets.items()}
        files |= {
            "index.html": link_icons(page, asset_directory).encode(),
            template_name: template_json,
            "lesson.ipynb": notebook,
            "notices.txt": build_notices(self._downloads).encode(),
            "embed.js": host_script,
            ".nojekyll": b"",
        }
        files["service-worker.js"] = build_service_worker(worker_script, files, asset_directory, template_name)
        return files

    def _collect_assets(
        self, plan: Plan, lesson: Lesson, prerendered: PrerenderedLesson, examples: dict[str, Example]
    ) -> Files:
        """Return the files of the asset directory, by path relative to it."""
        assets = self._build_shared_assets() | plan.images
        assets |= {f"examples/{key}": example.content for key, example in examples.items()}
        if any("genes" in scope.session.chapters for scope in lesson.scopes.values()):
            assets[GENOMES] = build_genomes_archive(self._downloads)
        for figure in prerendered.figures.values():
            assets |= figure.files
        for initial_state in prerendered.initial_states.values():
            assets |= extract_icons("".join(initial_state.slots.values()))
        return assets

    def _build_shared_assets(self) -> Files:
        """Return the assets that are the same for every lesson: the runtime, static files and flags."""
        if not self._shared_assets:
            self._shared_assets = build_runtime_files(self._downloads) | build_static_files(self._downloads)
            self._shared_assets |= {f"flags/flag-{code}.png": png for code, png in self._flags.items()}
            if self._use_flagcdn:
                pixels = {code: decode_flag(png) for code, png in self._flags.items()}
                self._shared_assets[f"flags/{THUMBNAILS_FILE}"] = encode_thumbnails(pixels)
        return self._shared_assets

    def _build_site_config(
        self, asset_directory: str, assets: Files, lesson: Lesson, config: Config, examples: dict[str, Example]
    ) -> dict[str, object]:
        """Return the configuration that static/js/site.js reads from the page."""
        flag_url_prefix = CDNS["flags"] + "w160/" if self._use_flagcdn else f"{asset_directory}flags/flag-"
        first_flags = list_required_codes(lesson.main.state) if "flags" in lesson.main.chapters else []
        prefetch_urls = [f"{flag_url_prefix}{code}.png" for code in first_flags]
        if first_flags and self._use_flagcdn:
            prefetch_urls.append(f"{asset_directory}flags/{THUMBNAILS_FILE}")
        return {
            "interpreter": f"{asset_directory}static/js/runtime/packed.js",
            "unpacker": f"{asset_directory}static/js/runtime/unpacker.js",
            "folder": asset_directory,
            "serviceWorker": "service-worker.js",
            "flags": f"{asset_directory}flags/",
            "genomes": asset_directory + GENOMES if GENOMES in assets else None,
            "flagcdn": flag_url_prefix if self._use_flagcdn else None,
            "defaults": config.defaults,
            "examples": {
                key: {
                    "url": f"{asset_directory}examples/{key}",
                    "file": example.file_name,
                    "about": example.description,
                    "preset": str(example.recipe),
                }
                for key, example in examples.items()
            },
            "packs": compute_pack_hashes(assets),
            "firstFlags": prefetch_urls,
        }
