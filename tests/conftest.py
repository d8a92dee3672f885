import asyncio

import pytest

from flagpca.chapters.catalogue import get_built_in_outline
from flagpca.lesson.session import Session
from flagpca.site.assets.stores import create_offline_stores
from flagpca.site.pages.prerender import Prerenderer
from flagpca.site.toolchain.downloads import Downloads
from tests.support.flags import convert_to_flagcdn_png
from tests.support.sites import SiteCache


def pytest_itemcollected(item):
    """Mark every test that needs a built site as slow."""
    if "sites" in item.fixturenames:
        item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def own_flags():
    return Downloads().fetch_flag_images()


@pytest.fixture(scope="session")
def cdn_flags(own_flags):
    return {code: convert_to_flagcdn_png(png) for code, png in own_flags.items()}


@pytest.fixture(scope="session")
def preparer(own_flags):
    return Prerenderer(create_offline_stores(own_flags))


@pytest.fixture(scope="session")
def sites(tmp_path_factory, worker_id):
    base_directory = tmp_path_factory.getbasetemp()
    run_directory = base_directory if worker_id == "master" else base_directory.parent  # common to all xdist workers
    return SiteCache(run_directory / "sites")


@pytest.fixture(scope="session")
def web_root(tmp_path_factory, sites):
    """This worker's document root, with the default site under a sub-path."""
    root = tmp_path_factory.mktemp("web")
    sites.deploy(root / "course/pca")
    return root


class LessonDriver:
    """Synchronous wrapper of a `Session`, whose coroutines are executed by `run`."""

    def __init__(self, session, run):
        self.session, self.state, self.run = session, session.state, run

    def get_scene(self, figure, width=780):
        return self.run(self.session.draw_scene(figure, width))

    def load_chapter(self, name):
        return self.run(self.session.load_chapter(name))

    def get_prose(self, name):
        return self.load_chapter(name).prose(self.state)

    def get_result(self, name):
        return self.run(self.session.compute_result(name))

    def set_texts(self, chapter="flags", **texts):
        self.load_chapter(chapter)
        self.run(self.session.set_texts({name.replace("_", "-"): str(text) for name, text in texts.items()}))

    def run_action(self, chapter, name, value=""):
        self.load_chapter(chapter)
        self.run(self.session.run_action(name, value))


@pytest.fixture
def lesson(cdn_flags):
    with asyncio.Runner() as runner:
        yield LessonDriver(Session(create_offline_stores(cdn_flags), {}, get_built_in_outline()), runner.run)
