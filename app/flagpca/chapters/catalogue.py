"""Lists what Markdown can name, by importing the built-in chapters."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path

from flagpca import chapters
from flagpca.lesson.chapter import FIGURES, PANELS, Outline, get_chapter_name

CHAPTERS_DIRECTORY = Path(chapters.__file__).parent


def get_markdown_path(chapter: str) -> Path:
    return CHAPTERS_DIRECTORY / chapter / f"{chapter}.md"


def list_modules(chapter: str) -> list[str]:
    return sorted(path.stem for path in (CHAPTERS_DIRECTORY / chapter).glob("[!_]*.py"))


def build_outline(names: Sequence[str]) -> Outline:
    """Import the chapters `names`, and return the outline of what they define."""
    outline = Outline(modules={name: list_modules(name) for name in names}, parts={}, variables={}, results={}, own={})
    for name, modules in outline["modules"].items():
        chapter = import_module(f"{chapters.__name__}.{name}").CHAPTER
        for module in modules:
            import_module(f"{chapters.__name__}.{name}.{module}")
        outline["variables"] |= dict.fromkeys(chapter.variables, name)
        outline["results"] |= dict.fromkeys(chapter.results, name)
    functions = {name: part.draw for name, part in FIGURES.items()} | {
        name: part.write for name, part in PANELS.items()
    }
    outline["parts"] = {name: get_chapter_name(functions[name]) for name in sorted(functions)}
    return outline


@cache
def get_built_in_outline() -> Outline:
    """Return the outline of all built-in chapters, with those that need downloads last."""
    return build_outline(sorted(chapters.BUILT_IN, key=lambda name: name in chapters.WITH_DOWNLOADS))
